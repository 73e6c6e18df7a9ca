"""Keeping a talk's data and the visitor's own apart."""

from copy import deepcopy
from dataclasses import dataclass
from typing import Any

from pages.common.data.sources import Source
from pages.common.settings import DATA_SETTINGS
from pages.kit.data.uploads import Uploads
from pages.kit.settings import view
from pages.teaching.lessons.file import Lesson
from pages.teaching.lessons.views import carried_data

_PARTS = ("shared", "own", "set_aside", "drawing", "given_edits", "borrowed")


@dataclass(frozen=True)
class SavedVisitorState:
    """The visitor's settings, edits and uploads, as they were before a talk."""

    parts: dict[str, Any]
    uploads: dict[str, Source]

    @classmethod
    def take(cls, with_view: bool) -> "SavedVisitorState":
        """Copy the visitor's state, and their view too unless a link into a talk has replaced it already."""
        state = view.current()
        parts = deepcopy({name: getattr(state, name) for name in _PARTS})
        if not with_view:
            parts["shared"] = {}
            parts["own"].pop(state.page, None)
        return cls(parts, dict(view.kept(Uploads).by_name))

    def give_back(self, keep_view: bool) -> None:
        """Restore the state. Keep the view if a link or the Back button has led out of the talk."""
        state = view.current()
        shared, own = state.shared, state.own[state.page]
        for name, value in self.parts.items():
            setattr(state, name, value)
        if keep_view:
            state.shared, state.own[state.page] = shared, own
        view.kept(Uploads).by_name = self.uploads


def _visitors_own(saved: SavedVisitorState | None) -> dict[str, Any]:
    return saved.parts if saved else vars(view.current())


def edited_data(saved: SavedVisitorState | None) -> dict[str, Any]:
    """Return the edits that the URL does not hold, but for an upload's, which would outlast their data."""
    own = _visitors_own(saved)
    shown = {name: value for name, value in own["shared"].items() if saved and name in DATA_SETTINGS}
    return {
        "shown": {} if shown.get("data") == "upload" else shown,
        "set_aside": [entry for entry in own["set_aside"] if entry.get("data") != "upload"],
        "drawing": own["drawing"],
    }


def take_back(kept: dict[str, Any], saved: SavedVisitorState | None) -> None:
    """Restore the edits that ``edited_data`` gave before a reload."""

    def settings(entry: dict[str, Any]) -> dict[str, str]:
        return {name: str(entry[name]) for name in DATA_SETTINGS if name in entry}

    own = _visitors_own(saved)
    earlier = [settings(entry) for entry in kept["set_aside"] if "edits" in entry]
    own["set_aside"] += [entry for entry in earlier if entry not in own["set_aside"]]
    own["drawing"] = own["drawing"] or str(kept["drawing"])
    if saved:
        own["shared"] = own["shared"] or settings(kept["shown"])


def lend_uploads(lesson: Lesson) -> None:
    uploads = view.kept(Uploads)
    uploads.by_name = carried_data(lesson) | uploads.by_name
