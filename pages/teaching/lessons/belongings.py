"""Keeping a talk's data and the visitor's own apart."""

from copy import deepcopy
from dataclasses import dataclass
from typing import Any

from pages.kit.data.sources import Source, Uploads
from pages.kit.settings import view
from pages.kit.settings.view import View
from pages.teaching.lessons.file import Lesson, Setup

_PARTS = ("shared", "own", "placeless", "bases", "set_aside", "drawing", "given_edits", "borrowed")
_CODE = "# This data came with a talk. Read its original file as `data`."


@dataclass(frozen=True)
class Belongings:
    """The visitor's settings, edits and uploads, as they were before a talk."""

    parts: dict[str, Any]
    uploads: dict[str, Source]

    @classmethod
    def take(cls, with_view: bool) -> "Belongings":
        """A link into a talk has replaced the view already, so that is not the visitor's."""
        state = view.current()
        parts = deepcopy({name: getattr(state, name) for name in _PARTS})
        if not with_view:
            parts["shared"] = {}
            parts["own"].pop(state.page, None)
        return cls(parts, dict(view.kept(Uploads).by_name))

    def give_back(self, keep_view: bool) -> None:
        """``keep_view`` is for a visitor whom a link or the Back button has taken out of the talk."""
        state = view.current()
        shared, own = state.shared, state.own[state.page]
        for name, value in self.parts.items():
            setattr(state, name, value)
        state.place = {}
        if keep_view:
            state.shared, state.own[state.page] = shared, own
        view.kept(Uploads).by_name = self.uploads


def _visitors_own(belongings: Belongings | None) -> dict[str, Any]:
    return belongings.parts if belongings else vars(view.current())


def edited_data(belongings: Belongings | None) -> dict[str, Any]:
    """The visitor's edits that the URL does not hold. Those of an upload would outlast their data."""
    own = _visitors_own(belongings)
    shown = {
        name: value for name, value in own["shared"].items() if belongings and name in view.DATA_SETTINGS
    }
    return {
        "shown": {} if shown.get("data") == "upload" else shown,
        "set_aside": [entry for entry in own["set_aside"] if entry.get("data") != "upload"],
        "drawing": own["drawing"],
    }


def take_back(kept: dict[str, Any], belongings: Belongings | None) -> None:
    """``kept`` is what ``edited_data`` gave before a reload."""

    def settings(entry: dict[str, Any]) -> dict[str, str]:
        return {name: str(entry[name]) for name in view.DATA_SETTINGS if name in entry}

    own = _visitors_own(belongings)
    earlier = [settings(entry) for entry in kept["set_aside"] if "edits" in entry]
    own["set_aside"] += [entry for entry in earlier if entry not in own["set_aside"]]
    own["drawing"] = own["drawing"] or str(kept["drawing"])
    if belongings:
        own["shared"] = own["shared"] or settings(kept["shown"])


def lend_uploads(lesson: Lesson) -> None:
    uploads = view.kept(Uploads)
    uploads.by_name = _sources(lesson) | uploads.by_name


def view_of(lesson: Lesson, setup: Setup, **settings: Any) -> View:
    """A step's view, as a visitor who has nothing else would get it."""
    texts = setup.link_settings | {name: view.as_text(value) for name, value in settings.items()}
    state = View(setup.page, kept={Uploads: Uploads(_sources(lesson))})
    for name, text in texts.items():
        state.holder(name)[name] = text
    if not {"scene", "frame"} & texts.keys():
        state.placeless.add(setup.page)
    return state


def _sources(lesson: Lesson) -> dict[str, Source]:
    return {name: Source(each.data, each.title, _CODE, private=True) for name, each in lesson.uploads.items()}
