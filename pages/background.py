"""The ideas around the methods, as sketches."""

from pages.kit.layout.page import page_title
from pages.kit.layout.scenes import Scene, show_scenes
from pages.kit.stage import player
from pages.scenes.background import musk_frames, sets_frames, which_frames


def show_sets() -> None:
    player(sets_frames(), "sets", pace=4)


def show_musk() -> None:
    player(musk_frames(), "musk", pace=4)


def show_which() -> None:
    player(which_frames(), "which", pace=4)


page_title("Background")
show_scenes(
    Scene("sets", "Why sets?", show_sets),
    Scene("musk", "Musk", show_musk),
    Scene("which", "Which method when", show_which),
)
