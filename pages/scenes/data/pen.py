"""What clicks, drags and commands do to a drawing. The pen is ``tool``, ``bag`` and ``label``."""

from milcore.bags import Array
from pages.kit.data import edits
from pages.kit.data.draft import Draft
from pages.kit.data.edit_log import Edit
from pages.kit.settings import controls, view
from pages.kit.stage import Pointer

TOOLS = ("add", "select", "delete")


def tool() -> str:
    return view.get("tool") if view.get("tool") in TOOLS else TOOLS[0]


def current_bag(draft: Draft) -> int:
    """Its position. One past the last is a new bag, which joins the data with its first instance."""
    return controls.read_number("bag", 1, 1, len(draft.bags) + 1) - 1


def current_code(draft: Draft) -> int | None:
    """The position of the current bag's label among the draft's classes, or None if it has none."""
    if (bag := current_bag(draft)) < len(draft.bags):
        return draft.bags[bag].code if draft.labelled else None
    if not draft.labelled and not view.get("label"):
        return None
    return controls.read_number("label", 2, 1, len(draft.classes)) - 1


def click(event: Pointer, spans: Array) -> None:
    draft = edits.current_draft()
    if tool() == "add":
        _add(draft, edits.rounded((event.x, event.y), spans))
    elif event.id and (place := draft.find(*event.id)):
        if tool() == "select":
            controls.choose_bag(bag=place[0])
        else:
            _delete(draft, Edit("d", place))


def drag(event: Pointer, spans: Array) -> None:
    if place := edits.current_draft().find(*event.id):
        edits.record(Edit("m", place, edits.rounded((event.x, event.y), spans)), event.continued)


def command(event: Pointer) -> None:
    draft = edits.current_draft()
    bag, code = current_bag(draft), current_code(draft)
    match event.id:
        case ["tool", name]:
            view.update(tool=name)
        case ["bag", position] if position < len(draft.bags):
            controls.choose_bag(bag=position)
        case ["bag", _] | ["new-bag"]:
            controls.choose_bag(bag=len(draft.bags))
            view.update(label=None if code is None else code + 1, tool=None)
        case ["label", chosen] if chosen < len(draft.classes) and chosen != code:
            view.update(label=chosen + 1)
            if bag < len(draft.bags):
                edits.record(Edit("l", (bag, chosen)))
        case ["add", x, y]:
            _add(draft, (x, y))
        case ["set", key, axis, value] if place := draft.find(*key):
            point = draft.bags[place[0]].points[place[1]].tolist()
            point[axis] = value
            edits.record(Edit("m", place, tuple(point)))
        case ["delete", key] if place := draft.find(*key):
            _delete(draft, Edit("d", place))
        case ["delete-bag"] if bag < len(draft.bags):
            _delete(draft, Edit("b", (bag,)))
        case ["undo"] if draft.edits:
            edits.undo()
            undone = draft.edits[-1]
            # The bag that changed becomes current, so that the change is seen.
            controls.choose_bag(bag=len(draft.bags) - 1 if undone.kind == "n" else undone.positions[0])
            if undone.kind == "n" and draft.labelled:
                view.update(label=undone.positions[0] + 1)


def _add(draft: Draft, point: tuple[float, ...]) -> None:
    bag, code = current_bag(draft), current_code(draft)
    if bag < len(draft.bags):
        edits.record(Edit("a", (bag,), point))
    elif edits.record(Edit("n", (code or 0,), point)) and code is not None and not draft.labelled:
        edits.record(Edit("l", (bag, code)))


def _delete(draft: Draft, edit: Edit) -> None:
    bag, gone = current_bag(draft), edit.positions[0]
    whole = edit.kind == "b" or len(draft.bags[gone].keys) == 1
    if edits.record(edit) and whole and gone <= bag:
        controls.choose_bag(bag=max(bag - 1, 0))
