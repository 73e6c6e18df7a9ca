"""The ideas around the methods, as sketches."""

from pages.kit.layout.page import open_page_without_data
from pages.kit.stage import play
from pages.scenes.background.page import PAGE

play(PAGE, None, open_page_without_data(PAGE))
