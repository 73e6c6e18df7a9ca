"""The Data page's upload panel: files, their columns' roles over a preview, and then the bags."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from milcore.bags import BagSet, DataError, Truth
from milcore.io import (
    LABEL_COPY,
    POSITIVE_COLUMN,
    WHOLE_BAGS,
    Roles,
    Table,
    assemble,
    clean_labels,
    guess_roles,
    is_natural_pair,
    listing,
    positive_class,
    recorded_positive,
    with_sheet,
)
from pages.drawing.text import counted
from pages.kit.data import sources
from pages.kit.data.file_input import (
    Upload,
    bags_with_remedies,
    call_text,
    choose_file,
    complain,
    open_table,
    show_notes,
)
from pages.kit.layout.messages import md, say
from pages.kit.layout.page import control_row
from pages.kit.layout.sitemap import ENTRIES
from pages.kit.settings import view
from pages.kit.settings.sharing import open_view_file

_NONE = "(none)"
_ALL_CLASSES = "(keep all classes)"
_MOST_LISTED_FEATURES = 24
_MOST_CLASSES = 20
_ROLE_HELP = {
    "group": "Bags with the same value, such as one patient's samples, stay together in every fold.",
    "concept": "Optional: a label for each instance.",
}


def upload_panel() -> None:
    left, right = st.columns(2)
    with left:
        upload = choose_file("data-file", "A table, one file per bag, a zip, or a view file")
    with right:
        sheet = choose_file("sheet-file", "Optional: a sheet of labels, one row per bag", False)
    if upload is None:
        return
    if (newest := list(upload.files)[-1]).lower().endswith(".json"):
        open_view_file(upload.files[newest], newest, upload.id)
    else:
        main, options_place = st.container(), st.container()
        with main:
            row = control_row("roles")
            if table := open_table(upload, row, options_place, sheet):
                _read(
                    upload,
                    table,
                    row,
                    (upload.options["part"], upload.options["encoding"], sheet and sheet.id),
                )


def _read(upload: Upload, alone: Table, row: Any, source: tuple[Any, ...]) -> None:
    table, roles = _confirm_roles(upload, alone, row, source)
    if roles and roles.label:
        upload.options["positive"] = _choose_positive(upload, table, roles.label, row, source)
    outcome = st.container()
    _preview(table, roles)
    if roles is None:
        return
    settled: dict[str, Any] = {name: upload.options.get(name) for name in ("positive", "decimal", "encode")}
    with outcome:
        data = bags_with_remedies(upload, partial(assemble, table, roles, **settled), repr(source))
        if data is not None:
            _offer_other_roles(upload, table, roles, data, source)
            _offer(upload, *_split_quantity(upload, data, str(roles.label), row))
    show_notes(() if data is None else data.notes)


def _confirm_roles(
    upload: Upload, alone: Table, row: Any, source: tuple[Any, ...]
) -> tuple[Table, Roles | None]:
    """Each choice is guessed anew from those before it. There are no roles while a question is open."""
    given: dict[str, Any] = {}

    def guess(**more: Any) -> tuple[Table, Roles] | DataError:
        def work() -> tuple[Table, Roles]:
            table = with_sheet(alone, given.get("bag"))
            return table, guess_roles(table, **given, **more)

        return upload.remembered(f"roles {len(given)}", repr((source, given, more)), work)

    for role in ("bag", "label", "group", "concept"):
        guessed = guess()
        if isinstance(guessed, DataError) and given:
            complain(upload, guessed)
            return alone, None
        table, roles = (alone, guess_roles(alone)) if isinstance(guessed, DataError) else guessed
        candidates = roles.candidates.get(role, ())
        names = [*candidates, *(table if given else alone).names]
        free = [name for name in dict.fromkeys(names) if name not in given.values()]
        options = free if role == "bag" else [_NONE, *free]
        default = getattr(roles, role) or (None if candidates else _NONE)
        chosen = row.selectbox(
            f"{role.title()} column",
            options,
            options.index(default) if default in options else None,
            help=_ROLE_HELP.get(role),
            width=170,
            **upload.widget(role, *source, *given.values()),
        )
        if chosen is None:
            among = f"It could be {listing(candidates)}." if candidates[1:] else "No column plainly says."
            st.info(md(f"Which column is the {role}? {among}"), icon=":material/help:")
            return table, None
        given[role] = False if chosen == _NONE else chosen
    listed = st.container()
    encode = st.checkbox("Turn categories, dates and gaps into features", True, **upload.widget("encode"))
    if isinstance(guessed := guess(encode=encode), DataError):
        raise guessed
    table, roles = guessed
    with listed:
        features = _confirm_features(table, roles, _features_widget(upload, roles, encode, source))
    upload.options |= given | {"features": None if features == roles.features else list(features)}
    upload.options["encode"] = encode or None
    if copies := [name for name, why in roles.left_out.items() if why == LABEL_COPY]:
        fate = "As a feature it gives the answer away." if set(copies) & set(features) else "It is left out."
        st.warning(md(f"{listing(copies)} copies the label. {fate}"), icon=":material/warning:")
    unused = [name for name in table.names if name not in {*features, *given.values(), POSITIVE_COLUMN}]
    left_out = {name: roles.left_out.get(name, "you chose") for name in unused}
    return table, replace(roles, features=features, left_out=left_out)


def _features_widget(upload: Upload, roles: Roles, encode: Any, source: tuple[Any, ...]) -> dict[str, Any]:
    return upload.widget(
        "features", *source, roles.bag, roles.label, roles.group, roles.concept, bool(encode)
    )


def _free_columns(table: Table, roles: Roles) -> list[str]:
    taken = (roles.bag, roles.label, roles.group, roles.concept, POSITIVE_COLUMN)
    return [name for name in table.names if name not in taken]


def _confirm_features(table: Table, roles: Roles, widget: dict[str, Any]) -> tuple[str, ...]:
    free = _free_columns(table, roles)
    if len(free) <= _MOST_LISTED_FEATURES:
        chosen = set(st.multiselect("Features", free, roles.features, **widget))
    else:
        label = "Features: all other columns, except"
        chosen = set(free) - set(st.multiselect(label, free, list(roles.left_out), **widget))
    return tuple(name for name in free if name in chosen)


def _offer_other_roles(
    upload: Upload, table: Table, roles: Roles, data: BagSet, source: tuple[Any, ...]
) -> None:
    """For a feature that is the same throughout each bag. The buttons set the menus above."""
    whole = [name for name in roles.features if data.bag_table is not None and name in data.bag_table]
    if not whole:
        return
    free, rest = _free_columns(table, roles), [name for name in roles.features if name not in whole]
    listed = rest if len(free) <= _MOST_LISTED_FEATURES else [name for name in free if name not in rest]
    choices: dict[str, dict[str, Any]] = {
        "Only keep in the bag table": {
            _features_widget(upload, roles, upload.options["encode"], source)["key"]: listed
        }
    }
    for name in whole[:3]:
        choices[f"Make {name} the label"] = {upload.widget("label", *source, roles.bag)["key"]: name}
    st.info(
        md(f"The same throughout each bag, and used as a feature: {listing(whole)}."), icon=":material/help:"
    )
    with st.container(horizontal=True):
        for label, state in choices.items():
            st.button(md(label), on_click=st.session_state.update, args=(state,))


def _choose_positive(upload: Upload, table: Table, label: str, row: Any, source: tuple[Any, ...]) -> Any:
    classes = upload.remembered("classes", (source, label), lambda: clean_labels(*table.codes(label))[1])
    if isinstance(classes, DataError) or not 2 <= len(classes) <= 100 or _is_quantity(classes):
        return None
    options = classes.tolist() if len(classes) == 2 else [_ALL_CLASSES, *classes.tolist()]
    default = recorded_positive(table)
    if default not in options:
        default = positive_class(classes) if len(classes) == 2 else _ALL_CLASSES
    chosen = row.selectbox(
        "Positive class",
        options,
        options.index(default),
        help="The class that you look for. Scores, probabilities and precision refer to it.",
        width=170,
        **upload.widget("positive", *source, label),
    )
    return None if chosen == _ALL_CLASSES or (is_natural_pair(classes) and chosen == classes[1]) else chosen


def _is_quantity(classes: Any) -> bool:
    return classes.dtype.kind == "f" or (classes.dtype.kind == "i" and len(classes) > _MOST_CLASSES)


def _split_quantity(upload: Upload, data: BagSet, label: str, row: Any) -> tuple[BagSet, str]:
    """The data with two classes in place of a numeric label, and the code for that step."""
    if data.labels is None or not _is_quantity(np.unique(data.labels)):
        return data, ""
    middle = float(f"{np.median(data.labels):.4g}")
    at = row.number_input(
        "Positive above", value=middle, format="%g", width=170, **upload.widget("split", label)
    )
    span = f"from {data.labels.min():g} to {data.labels.max():g}"
    question = f"{label!r} is a quantity, {span}. Split it into two classes"
    if not st.checkbox(md(question), True, **upload.widget("to-split", label)):
        return data, ""
    names = (f"{label} ≤ {at:g}", f"{label} > {at:g}")
    code = (
        "\n\nfrom dataclasses import replace\nfrom milcore.bags import Truth\n\n"
        f"data = replace(data, labels=(data.labels > {at!r}) * 1, truth=Truth(class_names={names!r}))"
    )
    return replace(data, labels=(data.labels > at) * 1, truth=Truth(class_names=names)), code


def _preview(table: Table, roles: Roles | None) -> None:
    marks = {}
    if roles:
        marks = {
            name: "bag table" if why == WHOLE_BAGS else "left out" for name, why in roles.left_out.items()
        }
        marks |= {
            name: role for role in ("bag", "label", "group", "concept") if (name := getattr(roles, role))
        }
    frame = _first_rows(table).rename(columns={name: f"{name} [{mark}]" for name, mark in marks.items()})
    st.dataframe(frame, row_height=28, placeholder="")


def explore(data: BagSet, title: str, code: str) -> None:
    """Make the visitor's own data current, and go where they can see what it holds."""
    sources.use_data(data, title, code)
    view.update(tab=None, scene="look")
    st.switch_page(ENTRIES["explore"].path)


def _offer(upload: Upload, data: BagSet, more_code: str) -> None:
    code = f"from milcore import read_bags\n\ndata = {call_text('read_bags', upload)}{more_code}"

    with st.container(horizontal=True, vertical_alignment="center"):
        if st.button("Use this data", key="use-upload", type="primary"):
            upload.results.clear()
            explore(data, upload.name, code)
        sizes = (counted(len(data), "bag"), counted(int(data.sizes.sum()), "instance"))
        say(
            "<b>{}</b> ({}){}, {} and {}.",
            sizes[0],
            _class_counts(data),
            "" if data.groups is None else f" in {counted(len(set(data.groups)), 'group')}",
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


def _first_rows(table: Table) -> pd.DataFrame:
    """The first rows under their row numbers. Of a wide table, the first and last columns."""
    shown = table.names if len(table.names) <= 30 else table.names[:27] + table.names[-3:]
    frame = table.cells.select(shown).slice(0, 6).to_pandas()
    return frame.set_axis(pd.Index(table.rows[:6], name="row"))
