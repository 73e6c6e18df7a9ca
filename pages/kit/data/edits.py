"""Edited data is its source plus a log of edits. The log is the setting ``edits``, so links carry it."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np
import streamlit as st

from milcore.bags import Array, BagSet, DataError
from pages.drawing.study import Study
from pages.kit.data.draft import Draft
from pages.kit.data.edit_log import Edit, read_log, write_log
from pages.kit.settings import view
from pages.kit.stage import Pointer


@dataclass
class Editing:
    unedited: BagSet | None = None
    grabbed: Study | None = None
    """As it was when the drag began."""
    settled: Study | None = None


def current_draft() -> Draft:
    """The data after every edit so far. Handlers need this, since their study is older than a quick click."""
    return Draft(view.kept(Editing).unedited, view.get("edits"))


def record(edit: Edit, continued: bool = False) -> bool:
    """Add an edit, or say why not. A continued drag replaces its earlier position, and is undone as one."""
    edits = read_log(view.get("edits"))
    if continued and edits and (edits[-1].kind, edits[-1].positions) == (edit.kind, edit.positions):
        edits.pop()
    try:
        Draft(view.kept(Editing).unedited, write_log([*edits, edit]))
    except DataError as error:
        view.current().notice = f"The last edit was left out. {error}"
        return False
    _store([*edits, edit])
    return True


def undo() -> None:
    _store(read_log(view.get("edits"))[:-1])


def _store(edits: list[Edit]) -> None:
    view.adjust_data(edits=write_log(edits) or None)


def rounded(point: Iterable[float], spans: Array) -> tuple[float, ...]:
    """A pointer's place, to about a thousandth of the spans shown. More digits would only lengthen the link.

    >>> rounded([1e9 + 1 / 3, 2 / 3], np.array([10, 0.5]))
    (1000000000.33, 0.6667)
    """
    pairs = zip(point, spans, strict=True)
    return tuple(round(float(value), 3 - math.floor(math.log10(span or 1))) + 0.0 for value, span in pairs)


def dragger(study: Study) -> Callable[[Pointer], None] | None:
    """The ``on_drag`` handler that moves an instance, or None where the picture is not the whole space."""

    def move(event: Pointer) -> None:
        editing = view.kept(Editing)
        # Moving an instance changes the standardisation. One drag keeps to the units that it began in.
        if not event.continued or editing.grabbed is None:
            editing.grabbed = study
        start = editing.grabbed
        bag, instance = event.id
        place = np.array([event.x, event.y])
        # However far the picture is zoomed in, it shows the whole way that the instance has come.
        way = np.abs(place - start.points[bag][instance]).max()
        point = rounded(start.at(*place), way * start.scaling.spread)
        record(Edit("m", (bag, instance), point), event.continued)

    return move if study.data.n_features == 2 else None


def settled(study: Study) -> Study:
    """While an instance is held, the study from before it was grabbed. For results too slow to follow."""
    editing = view.kept(Editing)
    if not view.current().dragging or editing.settled is None:
        editing.settled = study
    return editing.settled


def undo_button() -> None:
    # It holds its place from the start: a row that wrapped at the first drag would move the picture.
    study = view.run().study
    if study is not None and study.data.n_features == 2:
        st.button("Undo", key="undo", icon=":material/undo:", disabled=not view.get("edits"), on_click=undo)
