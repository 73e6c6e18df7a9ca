"""The ideas around the methods, as sketches that need no data."""

from pages.common import Page, Scene, Screen, Settings
from pages.scenes.background.frames import musk_frames, sets_frames, which_frames

PAGE = Page(
    "Background",
    Settings,
    scenes=[
        Scene("sets", "Why sets?", lambda *_: Screen(sets_frames())),
        Scene("musk", "Musk", lambda *_: Screen(musk_frames())),
        Scene("which", "Which method when", lambda *_: Screen(which_frames())),
    ],
)
