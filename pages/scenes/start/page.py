"""What a bag is, as a short story with data of its own."""

from pages.common import Page, Scene, Screen, Settings
from pages.scenes.start.story import story

PAGE = Page(
    "milcore: objects that are bags of points",
    Settings,
    scenes=[Scene("story", "What is a bag?", lambda *_: Screen(story()))],
)
