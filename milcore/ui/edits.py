"""Edited data is its source plus a log of edits. The log is the setting ``edits``, so links carry it."""

import math
from collections.abc import Callable
from dataclasses import replace

import streamlit as st

from milcore.bags import BagSet, DataError
from milcore.plots.scene import Scene
from milcore.ui import view
from milcore.ui.stage import Pointer

_VERSION = "1"


def _entries(log: str) -> list[str]:
    version, *entries = (log or _VERSION).split("~")
    if version != _VERSION:
        raise DataError("This link's edits are in a format that this version of milcore does not know.")
    return entries


def _store(entries: list[str]) -> None:
    view.keep_example()
    view.update(edits="~".join([_VERSION, *entries]) if entries else None)


def apply_edits(data: BagSet, log: str) -> BagSet:
    bags = list(data.bags)
    for entry in _entries(log):
        try:
            bag, instance, x, y = entry.removeprefix("m").split("_")
            if not math.isfinite(float(x) + float(y)):
                raise ValueError
            bags[int(bag)] = bags[int(bag)].copy()
            bags[int(bag)][int(instance)] = float(x), float(y)
        except (ValueError, IndexError):
            raise DataError("This link's edits do not fit its data set.") from None
    return replace(data, bags=bags)


def dragger(scene: Scene) -> Callable[[Pointer], None] | None:
    """The ``on_drag`` handler that moves an instance, or None where the picture is not the whole space."""

    def move(event: Pointer) -> None:
        bag, instance = event.id
        x, y = scene.at(event.x, event.y)
        entries = _entries(view.get("edits"))
        _store([*(entries[:-1] if event.continued else entries), f"m{bag}_{instance}_{x:.6g}_{y:.6g}"])

    return move if scene.data.n_features == 2 else None


def settled(scene: Scene) -> Scene:
    """While an instance is held, the scene from before it was grabbed. For results too slow to follow a hand."""
    state = view.current()
    if not state.dragging or "settled" not in state.memory:
        state.memory["settled"] = scene
    return state.memory["settled"]


def undo_button() -> None:
    if view.get("edits"):
        st.button(
            "Undo",
            key="undo",
            icon=":material/undo:",
            on_click=lambda: _store(_entries(view.get("edits"))[:-1]),
        )
