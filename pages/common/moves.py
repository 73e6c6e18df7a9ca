"""The student's move: choices in a picture, and what-if edits of its data. Both are part of the link.

A shape with a ``choice`` is switched on and off by a click, a tap or a key. The choices that are on stand in
``settings.moves``, where the scene finds them by name and answers with its verdict. The invitation belongs in
``Frame.hint``, which shows only where Python is there to answer.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from milcore.bags import DataError
from pages.common.data.draft import Draft
from pages.common.data.edit_log import Edit
from pages.common.data.edits import rounded, with_edit
from pages.common.screen import Move, Pointer, Screen
from pages.common.settings import Settings
from pages.drawing import Study
from pages.drawing.cards import axes_name

_TOOLS = {
    "move": ("Move", "Drag an instance."),
    "add": ("Add", "Click to add an instance to the nearest bag, or to a card's own."),
    "delete": ("Delete", "Click an instance to delete it."),
    "flip": ("Flip label", "Click an instance to give its bag the next label."),
}


def choosing(clash: Callable[[str, str], bool] = lambda *_: False) -> Move:
    """Return the move for ``Screen.on_choose``. A new choice ends each earlier one with which it clashes.

    >>> choose = choosing(same_parts(0, 1))
    >>> choose(Settings(moves=("pair.0.0", "pair.1.1")), Pointer(id="pair.0.2")).moves
    ('pair.1.1', 'pair.0.2')
    """

    def choose(settings: Settings, event: Pointer) -> Settings:
        new = str(event.id)
        kept = tuple(old for old in settings.moves if old != new and not clash(old, new))
        return replace(settings, moves=kept if new in settings.moves else (*kept, new))

    return choose


def pairing(clash: Callable[[str, str], bool]) -> Move:
    """Do as ``choosing`` does, and join two ends such as "pair.0.x" and "pair.x.2" into "pair.0.2".

    >>> pairing(same_parts(0))(Settings(moves=("pair.0.x",)), Pointer(id="pair.x.2")).moves
    ('pair.0.2',)
    """

    def choose(settings: Settings, event: Pointer) -> Settings:
        new, ends = str(event.id), [move for move in settings.moves if ".x" in move]
        rest = tuple(move for move in settings.moves if move not in ends)
        for old in ends:
            if new.count(".x") == 1 and same_parts(0)(old, new) and old.endswith(".x") != new.endswith(".x"):
                parts = zip(old.split("."), new.split("."), strict=False)
                new = ".".join(later if earlier == "x" else earlier for earlier, later in parts)
        if ".x" in new:
            return replace(settings, moves=rest if new in ends else (*rest, new))
        return choosing(clash)(replace(settings, moves=rest), replace(event, id=new))

    return choose


def same_parts(*positions: int) -> Callable[[str, str], bool]:
    """Make choices such as "best.3.1" clash if they agree in these parts, counted from 0."""
    return lambda old, new: all(
        old.split(".")[at : at + 1] == new.split(".")[at : at + 1] for at in positions
    )


def chosen(settings: Settings, kind: str, *counts: int) -> list[tuple[int, ...]]:
    """Return the numbers of the choices of one kind, in the order made. Each lies below its count.

    >>> chosen(Settings(moves=("pair.0.2", "row.1", "pair.9.0", "pair.x")), "pair", 3, 3)
    [(0, 2)]
    """
    found = []
    for name, *parts in (move.split(".") for move in dict.fromkeys(settings.moves)):
        if name == kind and len(parts) == len(counts) and all(part.isdecimal() for part in parts):
            found.append(tuple(int(part[:9]) for part in parts))
    return [each for each in found if np.less(each, counts).all()]


def drag_instance(study: Study) -> Move:
    """Return the move that drags the instance whose id is [bag, position in it]."""

    def move(settings: Settings, event: Pointer) -> Settings:
        bag, instance = event.id
        # However far the picture is zoomed in, it shows the whole way that the instance has come.
        way = np.abs((event.x, event.y) - study.points[bag][instance]).max()
        edit = Edit("m", (bag, instance), _point(study, event, way))
        return with_edit(settings, study.unedited, edit, event.continued)

    return move


def what_if(
    screen: Screen, study: Study, settings: Settings, bags: Sequence[int] | None = None, labels: bool = False
) -> Screen:
    """Let the visitor edit the ``bags`` in view, or all, where the picture is the whole space.

    Instances need the id [bag, position] and ``drag``. With ``labels`` a bag's label can be flipped too.
    A click on a card edits that card's bag. The scene shows the earlier result, from ``study.before``.
    """
    if study.data.n_features != 2:
        return screen
    tools = {name: words for name, words in _TOOLS.items() if name != "flip" or (labels and study.classes)}
    screen = replace(screen, tools=tools, on_drag=screen.on_drag or drag_instance(study))
    if settings.edit == "move" or settings.edit not in tools:
        return screen
    in_view = range(len(study.data)) if bags is None else bags

    def edit(settings: Settings, event: Pointer) -> Settings:
        rows = np.flatnonzero(np.isin(study.owners[:, 0], in_view))
        on_card = [bag for bag in in_view if event.id == axes_name(bag)]
        offered = np.flatnonzero(np.isin(study.owners[:, 0], on_card)) if on_card else rows
        nearest = offered[np.linalg.norm(study.xy[offered] - (event.x, event.y), axis=1).argmin()]
        bag, instance = study.owners[nearest].tolist()
        if settings.edit == "add":
            made = Edit("a", (bag,), _point(study, event, np.ptp(study.xy[rows])))
        elif settings.edit == "flip":
            draft = Draft(study.unedited, settings.edits)
            made = Edit("l", (bag, (draft.bags[bag].code + 1) % len(draft.classes)))
        elif study.data.sizes[bag] > 1:
            made = Edit("d", (bag, instance))
        else:
            raise DataError("A bag keeps its last instance.")
        return with_edit(settings, study.unedited, made)

    # With this tool in hand, a click does not do what the hints say.
    frames = [replace(each, hint="") for each in screen.frames]
    return replace(screen, frames=frames, on_click=edit, on_pick=None, on_choose=None)


def _point(study: Study, event: Pointer, span: float) -> tuple[float, ...]:
    """Return the data's point under the pointer. On squared paper it snaps to the grid."""
    point = study.at(event.x, event.y)
    return rounded(point.round() if study.is_on_grid else point, span * study.scaling.spread)
