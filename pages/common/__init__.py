"""What scenes stand on. The names that every page needs are offered here."""

from pages.common.compute import Compute
from pages.common.page import Page, Scene, Unsuited
from pages.common.screen import Pointer, Screen, csv_download
from pages.common.settings import BagSettings, Settings

__all__ = [
    "BagSettings",
    "Compute",
    "Page",
    "Pointer",
    "Scene",
    "Screen",
    "Settings",
    "Unsuited",
    "csv_download",
]
