"""What each page shows, as plain functions. The module ``NAME/page.py`` defines that page's ``PAGE``."""

from importlib import import_module
from pathlib import Path
from typing import Any

from pages.common import Page

PAGE_NAMES = sorted(path.parent.name for path in Path(__file__).parent.glob("*/page.py"))


def page_named(name: str) -> Page[Any]:
    """Return one of ``PAGE_NAMES``. Its code is loaded only now, so that no page waits for the others'."""
    return import_module(f"pages.scenes.{name}.page").PAGE
