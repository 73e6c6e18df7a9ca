"""The controls that choose the current data, and the scene that comes of them."""

from typing import Any

import numpy as np
import streamlit as st

from milcore.bags import BagSet
from milcore.evaluation import stratified_sample
from milcore.io import positive_class
from milcore.plots.bags import MOST_POINTS
from milcore.plots.scene import Scene, make_scene
from milcore.plots.text import counted
from milcore.scaling import Scale, fit_scaling
from milcore.ui import controls, edits, sources, view
from milcore.ui.compute import results_for
from milcore.ui.generators import GENERATORS
from milcore.ui.messages import md
from milcore.ui.sources import Source

_SCALES = {"auto": "Automatic", "standard": "Standardise", "none": "None"}


def choose_scene() -> Scene:
    with st.sidebar:
        name = _choose_source()
    source = sources.load(name)
    with st.sidebar:
        summary = st.container()
        with st.expander("Scaling, axes and sample"):
            scene = _prepare(source)
        _describe(scene, summary)
        _ways_back()
    return scene


def _choose_source() -> str:
    options = sources.options()
    if view.get("data") not in options:
        view.current().memory["notice"] = (
            "This link's data is not here: it was an upload, or too large for a link. "
            "Open its file on the Data page. Meanwhile, this is the page's example."
        )
        view.update(**dict.fromkeys(view.DATA_SETTINGS + view.TIED_TO_DATA))
    name = controls.select("data", "Data set", options, setter=view.change_data)
    for setting in GENERATORS[name].settings if name in GENERATORS else ():
        bounds = (setting.low, setting.high, setting.default, setting.step)
        controls.slider(setting.name, setting.label, *bounds, setter=view.change_data)
    controls.number(
        "seed",
        "Seed",
        0,
        sources.LARGEST_SEED,
        0,
        setter=view.change_data if name in GENERATORS else _keeping_data,
        help="Decides the generated bags, the folds and the restarts.",
    )
    return name


def _keeping_data(**settings: Any) -> None:
    view.keep_example()
    view.update(**settings)


def _prepare(source: Source) -> Scene:
    data = source.data
    scale = controls.select(
        "scale",
        "Scaling",
        _SCALES,
        setter=_keeping_data,
        help="Automatic standardises, unless the features plainly share one unit.",
    )
    axes = _choose_axes(data)
    sample = controls.number(
        "sample", "Bags to use", 2, max(len(data), 2), len(data), setter=view.change_data
    )
    positive = _choose_positive(data)
    settings = (source.title, source.code, scale, axes, sample, sources.seed(), view.get("edits"), positive)
    job = results_for(source.private).job(
        repr(("scene", data.fingerprint, settings)), lambda _: _build(source, *settings[2:])
    )
    return job.future.result()


def _build(
    source: Source, scale: str, axes: tuple[int, int] | None, sample: int, seed: int, log: str, positive: Any
) -> Scene:
    data, code, title = source.data, source.code, source.title
    if sample < len(data):
        data, title = stratified_sample(data, sample, seed), f"{title}, a sample"
        code = f"from milcore.evaluation import stratified_sample\n{code}\ndata = stratified_sample(data, {sample}, {seed})"
    # Decided before the edits, so that dragging an instance far away does not switch scaling on.
    kind: Scale = (
        fit_scaling(data.bags).kind if scale == "auto" else "standard" if scale == "standard" else None
    )
    if log:
        data, title = edits.apply_edits(data, log), f"{title}, edited"
        labels = None if data.labels is None else data.labels.tolist()
        code = f"from milcore import BagSet\n\ndata = BagSet({[bag.tolist() for bag in data.bags]}, {labels})"
    return make_scene(data, kind, axes, positive, title=title, seed=seed, code=code, private=source.private)


def _choose_axes(data: BagSet) -> tuple[int, int] | None:
    if data.n_features <= 2:
        return None
    features = {str(number): name for number, name in enumerate(data.feature_names, 1)}
    x = controls.select(
        "x", "Horizontal axis", {"pc": "Principal components", **features}, setter=_keeping_data
    )
    if x == "pc":
        return None
    del features[x]
    return int(x) - 1, int(controls.select("y", "Vertical axis", features, setter=_keeping_data)) - 1


def _choose_positive(data: BagSet) -> Any:
    classes = [] if data.labels is None else np.unique(data.labels).tolist()
    if len(classes) < 2:
        return classes[0] if classes and classes[0] == 1 else None
    known = data.truth and data.truth.class_names
    titles = {str(label): known[label] if known else str(label) for label in classes}
    chosen = controls.select(
        "positive", "Positive class", titles, str(positive_class(data.labels)), setter=_keeping_data
    )
    return classes[list(titles).index(chosen)]


def _describe(scene: Scene, place: Any) -> None:
    data = scene.data
    sizes = f"{counted(len(data), 'bag')}, {counted(len(scene.xy), 'instance')}, {counted(data.n_features, 'feature')}"
    thinned = f"Pictures show a random {MOST_POINTS:,} instances." if len(scene.xy) > MOST_POINTS else ""
    scaling = "standardised" if scene.scale else "not scaled"
    place.caption(f"**{md(scene.title)}**: {sizes}, {scaling}. {scene.plane.note} {thinned}")


def _ways_back() -> None:
    state = view.current()
    if "edited" in state.memory and "edits" not in state.shared:
        st.button("Back to your edited data", key="back-to-edits", type="tertiary", on_click=_restore_edits)
    if "data" in state.shared:
        st.button("Use each page's own example", key="examples", type="tertiary", on_click=view.use_examples)


def _restore_edits() -> None:
    view.change_data(**view.current().memory["edited"])
