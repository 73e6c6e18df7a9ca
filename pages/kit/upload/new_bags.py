"""The Predict page's panel for a file of new bags."""

from dataclasses import dataclass
from typing import Any

import streamlit as st

from milcore.bags import BagSet, DataError
from milcore.io import cautions
from milcore.io.table import FILE
from milcore.plan import DAYS_BEFORE, Plan
from pages.common.data.sources import Source
from pages.drawing import Study
from pages.kit.computing.compute import compute
from pages.kit.layout.messages import md
from pages.kit.settings import view
from pages.kit.upload.answers import ask, cut_off_box, menu, option_menus, part_menu
from pages.kit.upload.files import OpenFiles, choose_file

_ONE_BAG = "(each file is one bag)"


@dataclass
class _NewBags:
    training: str = ""
    source: Source | None = None


def choose_new_bags(study: Study, notices: Any) -> Source | None:
    """Return the visitor's new bags, if they have brought any.

    The code defines ``new``, and its ``about`` completes "the 12 new bags ...".
    """
    with st.container(key="prose-upload", width="content"):
        popover = st.popover("Upload new bags", type="primary", icon=":material/upload:")
    with popover.container(width=520):
        panel = _panel(study.data)
    kept, training = view.kept(_NewBags), study.data.fingerprint
    last = kept.source if kept.training == training else None
    if panel:
        if last is None or last.data is not panel.data:
            view.update(show=None, bag=None)
        last = panel
    elif upload := view.kept(OpenFiles).by_key.get("new-file"):
        # Whatever was predicted before stays.
        reason = md(f"{upload.name} is not used. {upload.obstacle}")
        notices.warning(f"{reason} See **Upload new bags**.", icon=":material/warning:")
    else:
        last = None
    kept.training, kept.source = training, last
    if last:
        view.run().is_private = True
        _show_notes(study, last.data, notices)
    return last


def _panel(like: BagSet) -> Source | None:
    """Take a file, and read it by the training data's plan. There is nothing until it can be used."""
    upload = choose_file("new-file", "New bags: a table, or one file per bag. Labels are not needed.")
    if upload is None:
        return None
    reading = upload.read(like=like)
    plan = reading.proposal.plan if reading.proposal else Plan()
    with st.container(horizontal=True):
        part_menu(upload, reading.parts)
        if proposal := reading.proposal:
            taken = {*plan.columns, FILE}
            values = {name: name for name in proposal.table.names if name not in taken} | {_ONE_BAG: False}
            value = False if proposal.ids == FILE else proposal.ids
            menu(upload, "Bag column", "bag", values, value, width=210)
        if any(each.kind == DAYS_BEFORE for each in plan.features):
            cut_off_box(upload, upload.answers.get("as_of"))
    if isinstance(reading.result, DataError):
        ask(upload, reading.result)
    with st.expander("Where the file differs from the training data"), st.container(horizontal=True):
        option_menus(upload, "missing", "dayfirst", "decimal", "encoding")
    if isinstance(reading.result, DataError):
        return None
    code = f"from milcore.io import read_new_bags\nnew = {upload.call('read_new_bags', 'like=data')}"
    return Source(reading.result, upload.name, code, f"in {upload.name}", private=True)


def _show_notes(study: Study, new: BagSet, notices: Any) -> None:
    """Show the notes outside the panel, since a bag that was dropped or misread must not pass unseen."""
    doubts = compute("Checking the new bags", cautions, new, study.data)
    if doubts:
        notices.warning(md(" ".join(doubts)), icon=":material/warning:")
    if others := [note for note in new.notes if note not in doubts]:
        notices.caption(md(" ".join(others)))
