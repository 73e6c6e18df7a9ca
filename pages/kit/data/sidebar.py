"""The controls that choose the current data, and the study that comes of them."""

from dataclasses import replace
from typing import Any

import numpy as np
import streamlit as st

from milcore.bags import BagSet
from milcore.classes import plain_positive, positive_class
from milcore.evaluation import stratified_sample
from milcore.scaling import Scale, fit_scaling
from pages.drawing.bags import MOST_POINTS
from pages.drawing.study import Study, make_study
from pages.drawing.text import counted
from pages.kit.computing.compute import results_for
from pages.kit.data import edits, sources
from pages.kit.data.draft import Draft
from pages.kit.data.generators import GENERATORS
from pages.kit.data.sources import Source
from pages.kit.layout.messages import md
from pages.kit.settings import controls, view

_SCALES = {"auto": "Automatic", "standard": "Standardise", "none": "None"}
_EITHER = "(automatic)"


def choose_study(row: Any = None) -> Study | None:
    """Give None for an empty drawing, or data that is gone. A ``row`` takes the picker from the sidebar."""
    with row or st.sidebar:
        name = _choose_source(220 if row else "stretch")
    if view.run().lacks_data:
        return None
    with st.sidebar:
        _choose_seed(name)
    source = None if name == view.DRAWN else sources.load(name)
    with st.sidebar:
        summary = st.container()
        with st.expander("Scaling, axes and sample"):
            study = _prepare(source)
        if study is not None:
            _describe(study, summary)
        _ways_back()
    return study


def _choose_source(width: Any) -> str:
    options = sources.options()
    view.run().lacks_data = view.get("data") not in options
    if view.run().lacks_data:
        options = {view.get("data"): "Choose data", **options}
    name = controls.select("data", "Data set", options, setter=_change_source, width=width)
    for setting in GENERATORS[name].settings if name in GENERATORS else ():
        bounds = (setting.low, setting.high, setting.default, setting.step)
        controls.slider(setting.name, setting.label, *bounds, setter=view.change_data)
    return name


def _choose_seed(name: str) -> None:
    controls.number(
        "seed",
        "Seed",
        0,
        sources.LARGEST_SEED,
        0,
        setter=view.change_data if name in GENERATORS or view.get("sample") else view.adjust_data,
        help="Decides the generated bags, the folds and the restarts.",
    )


def _change_source(data: str) -> None:
    drawing = view.current().drawing if data == view.DRAWN else ""
    view.change_data(
        data=data, edits=drawing or None, upload=sources.upload_name() if data == "upload" else None
    )


def _prepare(source: Source | None) -> Study | None:
    scale = controls.select(
        "scale",
        "Scaling",
        _SCALES,
        setter=view.adjust_data,
        help="Automatic standardises, unless the features plainly share one unit.",
    )
    axes = None
    if source is not None:
        axes, source = _choose_axes(source.data), _choose_sample(source)
    unedited = view.kept(edits.Editing).unedited = None if source is None else source.data
    classes = [] if unedited is None or unedited.labels is None else np.unique(unedited.labels).tolist()
    if source is None or view.get("edits"):
        draft = edits.current_draft()
        if not draft.bags:
            return None
        source, classes = _edited(source, draft), draft.classes_to_choose_from()
    settings = (scale, axes, sources.seed(), _choose_positive(source.data, classes))
    key = repr(("study", source.data.fingerprint, source.title, source.code, settings))
    return results_for(source.private).job(key, lambda _: _build(source, unedited, *settings)).future.result()


def _choose_sample(source: Source) -> Source:
    data, seed = source.data, sources.seed()
    size = controls.number("sample", "Bags to use", 2, max(len(data), 2), len(data), setter=view.change_data)
    if size >= len(data):
        return source
    code = f"{source.code}\ndata = stratified_sample(data, {size}, {seed})"
    key = repr(("sample", data.fingerprint, code))
    job = results_for(source.private).job(key, lambda _: stratified_sample(data, size, seed))
    code = f"from milcore.evaluation import stratified_sample\n{code}"
    return replace(source, data=job.future.result(), title=f"{source.title}, a sample", code=code)


def _edited(source: Source | None, draft: Draft) -> Source:
    data = draft.to_data()
    if source is None:
        return Source(data, "Your drawing", draft.code(data, ""))
    return Source(data, f"{source.title}, edited", draft.code(data, source.code), private=source.private)


def _build(
    source: Source,
    unedited: BagSet | None,
    scale: str,
    axes: tuple[int, int] | None,
    seed: int,
    positive: Any,
) -> Study:
    kind: Scale = "standard" if scale == "standard" else None
    # Decided before the edits, so that dragging an instance far away does not switch scaling on.
    if scale == "auto" and unedited is not None:
        kind = fit_scaling(unedited.bags).kind
    labels = source.data.labels
    is_open = positive is None and labels is not None and len(np.unique(labels)) == 2
    return make_study(
        source.data,
        kind,
        axes,
        positive_class(np.asarray(labels)) if is_open else positive,
        is_positive_open=is_open,
        title=source.title,
        seed=seed,
        code=source.code,
        private=source.private,
    )


def _choose_axes(data: BagSet) -> tuple[int, int] | None:
    if data.n_features <= 2:
        return None
    features = {str(number): name for number, name in enumerate(data.feature_names, 1)}
    x = controls.select(
        "x", "Horizontal axis", {"pc": "Principal components", **features}, setter=view.adjust_data
    )
    if x == "pc":
        return None
    del features[x]
    return int(x) - 1, int(controls.select("y", "Vertical axis", features, setter=view.adjust_data)) - 1


def _choose_positive(data: BagSet, classes: list[Any]) -> Any:
    if len(classes) < 2:
        return classes[0] if classes and classes[0] == 1 else None
    known = data.truth and data.truth.class_names
    titles = {str(label): known[label] if known else str(label) for label in classes}
    is_open = len(classes) == 2 and plain_positive(classes) is None
    options, default = (
        ({_EITHER: "Automatic", **titles}, _EITHER) if is_open else (titles, str(positive_class(classes)))
    )
    chosen = controls.select("positive", "Positive class", options, default, setter=view.adjust_data)
    return classes[list(titles).index(chosen)] if chosen in titles else None


def _describe(study: Study, place: Any) -> None:
    data = study.data
    counts = {"bag": len(data), "instance": len(study.xy), "feature": data.n_features}
    sizes = ", ".join(counted(count, noun) for noun, count in counts.items())
    thinned = f"Pictures show a random {MOST_POINTS:,} instances." if len(study.xy) > MOST_POINTS else ""
    scaling = "standardised" if study.scale else "not scaled"
    place.caption(f"**{md(study.title)}**: {sizes}, {scaling}. {study.plane.note} {thinned}")


def _ways_back() -> None:
    state = view.current()
    titles = sources.options()
    uploads = view.kept(sources.Uploads).by_name
    others = [entry for entry in state.set_aside if not entry.items() <= state.shared.items()]
    with st.container(gap=None, height=200 if len(others) > 5 else "content", border=False):
        for position, entry in enumerate(others):
            upload = uploads.get(entry.get("upload", ""))
            title = upload.title if upload else titles.get(entry.get("data", ""), "")
            label = md(f"Back to {title}, with {counted(entry['edits'].count('~'), 'edit')}")
            key = "back-to-edits" + f"-{position}" * bool(position)
            st.button(label, key=key, type="tertiary", on_click=view.change_data, kwargs=entry)
    if "data" in state.shared:
        st.button("Use each page's own example", key="examples", type="tertiary", on_click=view.use_examples)
