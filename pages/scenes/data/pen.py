"""What clicks, drags and commands do to a drawing."""

from dataclasses import dataclass, replace
from typing import Annotated

from milcore.bags import Array, BagSet
from pages.common import BagSettings, Pointer
from pages.common.data.draft import Draft
from pages.common.data.edit_log import Edit
from pages.common.data.edits import rounded, with_edit, without_last_edit
from pages.common.settings import Between, OneOf, index_of

TOOLS = ("add", "select", "delete")


@dataclass(frozen=True)
class PenSettings(BagSettings):
    """The settings of the Data page. ``bag`` may be one past the last, which is a new and empty bag."""

    tool: Annotated[str, OneOf(TOOLS)] = "add"
    label: Annotated[int | None, Between(1)] = None
    """The class that a new bag gets, from 1."""

    def current_bag(self, draft: Draft) -> int:
        """Return the index of the bag that clicks add to."""
        return index_of(self.bag, len(draft.bags) + 1)

    def current_code(self, draft: Draft) -> int | None:
        """Return the index of the current bag's label among the draft's classes, or None if it has none."""
        if (bag := self.current_bag(draft)) < len(draft.bags):
            return draft.bags[bag].code if draft.labelled else None
        if not draft.labelled and self.label is None:
            return None
        return index_of(self.label, len(draft.classes), 1)


@dataclass(frozen=True)
class Pen:
    """The moves on a drawing. Each replays the log, since quick clicks outrun the picture."""

    unedited: BagSet | None
    spans: Array
    """The extent of the picture, which decides how finely a click is rounded."""

    def click(self, settings: PenSettings, event: Pointer) -> PenSettings:
        draft = Draft(self.unedited, settings.edits)
        if settings.tool == "add":
            return self._add(settings, draft, rounded((event.x, event.y), self.spans))
        if not (place := event.id and draft.find(*event.id)):
            return settings
        if settings.tool == "select":
            return replace(settings, bag=place[0] + 1)
        return self._delete(settings, draft, Edit("d", place))

    def drag(self, settings: PenSettings, event: Pointer) -> PenSettings:
        if place := Draft(self.unedited, settings.edits).find(*event.id):
            edit = Edit("m", place, rounded((event.x, event.y), self.spans))
            return with_edit(settings, self.unedited, edit, event.continued)
        return settings

    def command(self, settings: PenSettings, event: Pointer) -> PenSettings:
        draft = Draft(self.unedited, settings.edits)
        bag, code = settings.current_bag(draft), settings.current_code(draft)
        match event.id:
            case ["tool", name]:
                return replace(settings, tool=name)
            case ["bag", position] if position < len(draft.bags):
                return replace(settings, bag=position + 1)
            case ["bag", _] | ["new-bag"]:
                return replace(
                    settings, bag=len(draft.bags) + 1, label=None if code is None else code + 1, tool="add"
                )
            case ["label", chosen] if chosen < len(draft.classes) and chosen != code:
                settings = replace(settings, label=chosen + 1)
                if bag < len(draft.bags):
                    return with_edit(settings, self.unedited, Edit("l", (bag, chosen)))
            case ["add", x, y]:
                return self._add(settings, draft, (x, y))
            case ["set", key, axis, value] if place := draft.find(*key):
                point = draft.bags[place[0]].points[place[1]].tolist()
                point[axis] = value
                return with_edit(settings, self.unedited, Edit("m", place, tuple(point)))
            case ["delete", key] if place := draft.find(*key):
                return self._delete(settings, draft, Edit("d", place))
            case ["delete-bag"] if bag < len(draft.bags):
                return self._delete(settings, draft, Edit("b", (bag,)))
            case ["undo"] if draft.edits:
                return _undo(settings, draft)
        return settings

    def _add(self, settings: PenSettings, draft: Draft, point: tuple[float, ...]) -> PenSettings:
        bag, code = settings.current_bag(draft), settings.current_code(draft)
        if bag < len(draft.bags):
            return with_edit(settings, self.unedited, Edit("a", (bag,), point))
        settings = with_edit(settings, self.unedited, Edit("n", (code or 0,), point))
        if code is not None and not draft.labelled:
            return with_edit(settings, self.unedited, Edit("l", (bag, code)))
        return settings

    def _delete(self, settings: PenSettings, draft: Draft, edit: Edit) -> PenSettings:
        bag, gone = settings.current_bag(draft), edit.positions[0]
        settings = with_edit(settings, self.unedited, edit)
        if (edit.kind == "b" or len(draft.bags[gone].keys) == 1) and gone <= bag:
            return replace(settings, bag=max(bag, 1))
        return settings


def _undo(settings: PenSettings, draft: Draft) -> PenSettings:
    """Undo the last edit, and make the bag that it changed current, so that the change is seen."""
    undone, settings = draft.edits[-1], without_last_edit(settings)
    if undone.kind != "n":
        return replace(settings, bag=undone.positions[0] + 1)
    return replace(
        settings, bag=len(draft.bags), label=undone.positions[0] + 1 if draft.labelled else settings.label
    )
