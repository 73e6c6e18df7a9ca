"""The Data page's upload panel: files, their plan for correction over a preview, and then the bags."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from milcore.bags import BagSet, DataError
from milcore.classes import plain_positive
from milcore.io import listing
from milcore.io.dates import last_date
from milcore.io.features import skewed
from milcore.io.proposal import Proposal
from milcore.io.roles import LABEL_COPY, WHOLE_BAGS
from milcore.io.table import Table
from milcore.plan import DAYS_IN_BAG, NUMBER, Plan
from pages.drawing.text import counted
from pages.kit.data import uploads
from pages.kit.layout.messages import md, say
from pages.kit.layout.page import control_row
from pages.kit.layout.sitemap import ENTRIES
from pages.kit.settings import view
from pages.kit.settings.sharing import open_view_file
from pages.kit.upload.answers import ask, control, cut_off_box, menu, offer, option_menus, part_menu
from pages.kit.upload.files import Upload, as_list, choose_file, show_notes

_MOST_LISTED_FEATURES, _MOST_CLASSES = 24, 20
_ROLE_HELP = {
    "label": None,
    "group": "Bags with the same value, such as one patient's samples, stay together in every fold.",
    "concept": "Optional: a label for each instance.",
}


def upload_panel() -> None:
    left, right = st.columns(2)
    with left:
        upload = choose_file("data-file", "Tables, one file per bag, a zip, or a view file")
    with right:
        sheet = choose_file("sheet-file", "Optional: a sheet of labels, one row per bag", False)
    if upload is None:
        return
    if (newest := list(upload.files)[-1]).lower().endswith(".json"):
        open_view_file(upload.files[newest], newest, upload.id)
        return
    outcome = upload.read(sheet)
    proposal, data = outcome.proposal, outcome.result
    with control_row("roles"):
        part_menu(upload, outcome.parts)
        if proposal:
            _role_menus(upload, proposal)
    if proposal and proposal.ids:
        _feature_menu(upload, proposal)
    if isinstance(data, DataError):
        ask(upload, data)
    elif proposal:
        _offer_data(upload, data, sheet)
        _propose(upload, proposal.table, proposal.plan, data)
    _further_controls(upload, proposal)
    if proposal:
        _preview(proposal.table, proposal.plan)
    show_notes(data.notes if isinstance(data, BagSet) else ())


def _role_menus(upload: Upload, proposal: Proposal) -> None:
    table, plan, asked = proposal.table, proposal.plan, [question.option for question in proposal.questions]
    columns: dict[str, Any] = {name: name for name in table.names}
    bag = [name for name in as_list(upload.answers.get("bag")) or plan.bag if name in table.names]
    shown = proposal.ids or next(iter(bag), None)
    menu(upload, "Bag column", "bag", columns, shown, placeholder="", width=140)
    if not columns.pop(proposal.ids, None):
        return
    for role, tip in _ROLE_HELP.items():
        value = None if role in asked else getattr(plan, role) or False
        menu(upload, f"{role.title()} column", role, {"(none)": False} | columns, value, help=tip, width=140)
    classes = table[plan.label].class_values if plan.label else np.array([])
    if classes.dtype.kind in "if" and len(classes) > 5:
        looks = {"value": None, "format": "%g", "width": 140}
        control(upload, st.number_input, "Positive above", plan.split, "split", **looks)
    elif 2 <= len(classes) <= 100:
        plain, names = plain_positive(classes), {str(each): str(each) for each in classes.tolist()}
        default = {"(keep all classes)" if len(classes) > 2 else "(automatic)": None} if plain is None else {}
        value = plan.positive if plan.positive in names else None if default else str(plain)
        tip = "The class that you look for. Scores, probabilities and precision refer to it."
        menu(upload, "Positive class", "positive", default | names, value, help=tip, width=140)


def _feature_menu(upload: Upload, proposal: Proposal) -> None:
    table, plan = proposal.table, proposal.plan
    taken, used = (proposal.ids, plan.label, plan.group, plan.concept), set(plan.columns)
    free = [name for name in table.names if name not in taken]
    is_listed = len(free) <= _MOST_LISTED_FEATURES

    def answers(chosen: list[str]) -> dict[str, Any]:
        return {"features": [name for name in free if (name in chosen) == is_listed]}

    label = "Features" if is_listed else "Features: all other columns, except"
    listed = [name for name in free if (name in used) == is_listed]
    control(upload, st.multiselect, label, listed, answers, options=free)
    if copies := [name for name, why in plan.left_out if why == LABEL_COPY]:
        st.warning(md(f"{listing(copies)} copies the label. It is left out."), icon=":material/warning:")


def _further_controls(upload: Upload, proposal: Proposal | None) -> None:
    """Show the rest of the plan. It stays in reach when an answer has led to an error."""
    plan, names = (proposal.plan, proposal.table.names) if proposal else (Plan(), [])
    answers = upload.answers
    rest = [line for line in str(plan).splitlines() if not line.startswith(("Label", "Group", "Instance"))]
    with st.expander(md(" · ".join(["Change the plan", *rest])), key=f"plan-{upload.id}"):
        with st.container(horizontal=True):
            bag = [name for name in as_list(answers.get("bag")) or plan.bag if name in names]
            control(upload, st.multiselect, "Columns that name a bag together", bag, "bag", options=names)
            tip = "A regular expression for the part of the name that is the bag, such as `S\\d+`."
            value, more = answers.get("bag_pattern", ""), {"help": tip, "placeholder": r"S\d+", "width": 210}
            box = partial(control, upload, st.text_input, "Part of the name", **more)
            box(value, lambda text: {"bag": bag, "bag_pattern": text})
        with st.container(horizontal=True):
            numbers = [each.column for each in plan.features if each.kind == NUMBER]
            for how in ("log", "arcsinh"):
                _transform_menu(upload, how, numbers)
        with st.container(horizontal=True):
            cut_off_box(upload, answers.get("as_of"))
            option_menus(upload, "dayfirst", "missing", "encode", "mixed_labels", "decimal", "encoding")


def _transform_menu(upload: Upload, how: str, numbers: list[str]) -> None:
    given = upload.answers.get("transform", {})
    own = {name: each for name, each in given.items() if each.startswith(how)}

    def answers(chosen: list[str]) -> dict[str, Any]:
        others = {name: each for name, each in given.items() if name not in own}
        return {"transform": others | {name: own.get(name, how) for name in chosen}}

    options = list(dict.fromkeys([*numbers, *own]))
    control(upload, st.multiselect, f"Take the {how} of", list(own), answers, options=options)


def _propose(upload: Upload, table: Table, plan: Plan, data: BagSet) -> None:
    """Offer what may help, and is never done unasked."""

    def tell(text: str, choices: dict[str, Any]) -> None:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(f":material/lightbulb: {md(text)}", width="content")
            offer(upload, choices)

    labels = np.array([]) if data.labels is None else data.labels
    if len(labels) and labels.dtype.kind in ("if" if len(set(labels)) > _MOST_CLASSES else "f"):
        middle = float(f"{np.median(labels):.4g}")
        split = {f"Split it at the median, {middle:g}": {"split": middle}}
        tell(f"{plan.label!r} is a quantity, and classifiers need classes.", split)
    if proposed := skewed(data):
        how = " and ".join(sorted({each.partition("/")[0] for each in proposed.values()}))
        both = upload.answers.get("transform", {}) | proposed
        tell(f"Very skewed: {listing(proposed, 3)}.", {f"Take the {how}": {"transform": both}})
    if any(each.kind == DAYS_IN_BAG for each in plan.features):
        last = upload.remembered("last date", plan, lambda: last_date(table, plan))
        tell("Does it matter how recent a row is?", {f"Count the days before {last}": {"as_of": last}})
    about = pd.DataFrame(data.bag_table)
    if whole := [each.column for each in plan.features if each.name in about]:
        rest = [name for name in plan.columns if name not in whole]
        choices: dict[str, Any] = {"Only keep in the bag table": {"features": rest}}
        choices |= {f"Make {name} the label": {"label": name} for name in whole[:3]}
        tell(f"The same throughout each bag, and used as a feature: {listing(whole)}.", choices)


def _preview(table: Table, plan: Plan) -> None:
    """Show the first rows under their row numbers. Of a wide table, show the first and last columns."""
    marks = {name: "bag table" if why == WHOLE_BAGS else "left out" for name, why in plan.left_out}
    marks |= dict.fromkeys(plan.bag, "bag") | {getattr(plan, role): role for role in _ROLE_HELP}
    shown = table.names if len(table.names) <= 30 else table.names[:27] + table.names[-3:]
    frame = table.cells.select(shown).slice(0, 6).to_pandas().set_axis(pd.Index(table.rows[:6], name="row"))
    frame = frame.rename(columns={name: f"{name} [{mark}]" for name, mark in marks.items()})
    st.dataframe(frame, row_height=28, placeholder="")


def explore(data: BagSet, title: str, code: str) -> None:
    """Make the visitor's own data current, and go where they can see what it holds."""
    uploads.use_data(data, title, code)
    view.update(scene="look")
    st.switch_page(ENTRIES["explore"].path)


def _offer_data(upload: Upload, data: BagSet, sheet: Upload | None) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        if st.button("Use this data", key="use-upload", type="primary"):
            upload.results.clear()
            call = upload.call("read_bags", *([f"bag_table={sheet.name!r}"] if sheet else []))
            explore(data, upload.name, f"from milcore import read_bags\n\ndata = {call}")
        groups = "" if data.groups is None else f" in {counted(len(set(data.groups)), 'group')}"
        amounts = counted(int(data.sizes.sum()), "instance"), counted(data.n_features, "feature")
        say("<b>{}</b> ({}){}, {} and {}.", counted(len(data), "bag"), _class_counts(data), groups, *amounts)


def _class_counts(data: BagSet) -> str:
    if data.labels is None:
        return "no labels"
    classes, counts = np.unique(data.labels, return_counts=True)
    if len(classes) > 4:
        return f"{len(classes):,} different labels"
    names = data.truth and data.truth.class_names
    return ", ".join(f"{n:,} “{names[c] if names else c}”" for c, n in zip(classes, counts, strict=True))
