"""The Data page's upload panel: a file, its columns' roles over a preview, and then the bags."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import streamlit as st

from milcore.bags import BagSet, DataError
from milcore.io.assemble import assemble
from milcore.io.labels import clean_labels, is_natural_pair, suggested_positive
from milcore.io.roles import LABEL_COPY, Roles, guess_roles
from milcore.io.table import Table, listing
from pages.kit.data import sources
from pages.kit.data.file_input import (
    Upload,
    bags_with_remedies,
    call_text,
    choose_file,
    open_table,
    show_notes,
)
from pages.kit.drawing.text import counted
from pages.kit.layout.messages import md, say
from pages.kit.layout.page import control_row
from pages.kit.settings import view

_NONE = "(none)"
_ALL_CLASSES = "(keep all classes)"
_MOST_LISTED_FEATURES = 24


def upload_panel() -> None:
    upload = choose_file(
        "data-file",
        "One row an instance, with a column that names its bag. CSV, Excel, Parquet, ARFF, MATLAB or zip.",
    )
    if upload is None:
        return
    main, options_place = st.container(), st.container()
    with main:
        row = control_row("roles")
        table = open_table(upload, row, options_place)
        if table is None:
            return
        roles = _confirm_roles(upload, table, row)
        if roles and roles.label:
            upload.options["positive"] = _choose_positive(upload, table, roles.label, row)
        outcome = st.container()
        _preview(table, roles)
        if roles is None:
            return
        settled: dict[str, Any] = {name: upload.options.get(name) for name in ("positive", "decimal")}
        with outcome:
            data = bags_with_remedies(upload, partial(assemble, table, roles, **settled))
            if data is not None:
                _offer(upload, data)
        show_notes(() if data is None else data.notes)


def _confirm_roles(upload: Upload, table: Table, row: Any) -> Roles | None:
    """Each choice is guessed anew from those before it. None while a question is open."""
    source = (upload.options["part"], upload.options["encoding"])
    given: dict[str, Any] = {}

    def guess() -> Roles:
        roles = upload.remembered(
            f"roles {len(given)}", repr((source, given)), lambda: guess_roles(table, **given)
        )
        if isinstance(roles, DataError):
            raise roles
        return roles

    for role in ("bag", "label", "concept"):
        roles = guess()
        candidates = roles.candidates.get(role, ())
        free = [name for name in dict.fromkeys([*candidates, *table.names]) if name not in given.values()]
        options = free if role == "bag" else [_NONE, *free]
        default = getattr(roles, role) or (None if candidates else _NONE)
        chosen = row.selectbox(
            f"{role.title()} column",
            options,
            options.index(default) if default in options else None,
            help="Optional: a label for each instance." if role == "concept" else None,
            **upload.widget(role, *source, *given.values()),
        )
        if chosen is None:
            among = f" It could be {listing(candidates)}." if candidates else ""
            st.info(md(f"Which column is the {role}?{among}"), icon=":material/help:")
            return None
        given[role] = False if chosen == _NONE else chosen
    roles = guess()
    features = _confirm_features(table, roles, upload.widget("features", *source, *given.values()))
    upload.options |= given | {"features": None if features == roles.features else list(features)}
    if copies := [name for name, why in roles.left_out.items() if why == LABEL_COPY]:
        fate = "As a feature it gives the answer away." if set(copies) & set(features) else "It is left out."
        st.warning(md(f"{listing(copies)} copies the label. {fate}"), icon=":material/warning:")
    unused = [name for name in table.names if name not in {*features, *given.values()}]
    left_out = {name: roles.left_out.get(name, "you chose") for name in unused}
    return replace(roles, features=features, left_out=left_out)


def _confirm_features(table: Table, roles: Roles, widget: dict[str, Any]) -> tuple[str, ...]:
    free = [name for name in table.names if name not in (roles.bag, roles.label, roles.concept)]
    if len(free) <= _MOST_LISTED_FEATURES:
        chosen = set(st.multiselect("Features", free, roles.features, **widget))
    else:
        label = "Features: all other columns, except"
        chosen = set(free) - set(st.multiselect(label, free, list(roles.left_out), **widget))
    return tuple(name for name in free if name in chosen)


def _choose_positive(upload: Upload, table: Table, label: str, row: Any) -> Any:
    source = (upload.options["part"], upload.options["encoding"], label)
    classes = upload.remembered("classes", source, lambda: clean_labels(*table.codes(label))[1])
    if isinstance(classes, DataError) or not 2 <= len(classes) <= 100:
        return None
    options = classes.tolist() if len(classes) == 2 else [_ALL_CLASSES, *classes.tolist()]
    default = options.index(suggested_positive(classes)) if len(classes) == 2 else 0
    chosen = row.selectbox("Positive class", options, default, **upload.widget("positive", *source))
    return None if chosen == _ALL_CLASSES or (is_natural_pair(classes) and chosen == classes[1]) else chosen


def _preview(table: Table, roles: Roles | None) -> None:
    marks = {}
    if roles:
        marks = dict.fromkeys(roles.left_out, "left out")
        marks |= {name: role for role in ("bag", "label", "concept") if (name := getattr(roles, role))}
    frame = table.preview(6).rename(columns={name: f"{name} [{mark}]" for name, mark in marks.items()})
    st.dataframe(frame, row_height=28, placeholder="")


def _offer(upload: Upload, data: BagSet) -> None:
    code = f"from milcore import read_bags\n\ndata = {call_text('read_bags', upload)}"

    def use() -> None:
        sources.use_data(data, upload.name, code)
        view.update(tab=None)
        upload.results.clear()

    with st.container(horizontal=True, vertical_alignment="center"):
        st.button("Use this data", key="use-upload", type="primary", on_click=use)
        sizes = (counted(len(data), "bag"), counted(int(data.sizes.sum()), "instance"))
        say(
            "<b>{}</b> ({}), {} and {}.",
            sizes[0],
            _class_counts(data),
            sizes[1],
            counted(data.n_features, "feature"),
        )


def _class_counts(data: BagSet) -> str:
    if data.labels is None:
        return "no labels"
    classes, counts = np.unique(data.labels, return_counts=True)
    if len(classes) > 4:
        return f"{len(classes):,} classes"
    names = data.truth and data.truth.class_names
    return ", ".join(f"{n:,} “{names[c] if names else c}”" for c, n in zip(classes, counts, strict=True))
