"""The controls in every page's corner: a link to this view, and presenting."""

from milcore.ui import controls


def share_controls() -> None:
    controls.toggle("present", "Present")
