"""The widgets that adjust the current data, and the study that comes of them."""

from typing import Any

import streamlit as st

from milcore.classes import plain_positive
from pages.common import Settings
from pages.common.data.generators import GENERATORS
from pages.common.data.sources import Source, classes_on_offer, load_source, load_study
from pages.common.settings import LARGEST_SEED
from pages.drawing import Study
from pages.drawing.text import counted
from pages.kit.computing.compute import compute
from pages.kit.data import uploads
from pages.kit.layout.messages import md
from pages.kit.settings import controls, view

_EITHER = "(automatic)"
_SCALES = {"auto": "Automatic", "standard": "Standardise", "none": "None"}


def choose_study(settings: Settings, with_parameters: bool) -> Study | None:
    """Draw the sidebar and load the data. An empty drawing, or data that is gone, gives None."""
    if not uploads.is_here(settings.data):
        return None
    with st.sidebar:
        if with_parameters:
            choose_parameters(settings)
        _choose_seed(settings)
    source = load_source(settings, compute, uploads.upload())
    study = load_study(source, settings, compute)
    with st.sidebar:
        if study is not None:
            _describe(study)
            with st.expander("Scaling, axes and sample"):
                _choose_view(study, source, settings)
        _ways_back()
    return study


def choose_parameters(settings: Settings) -> None:
    """Draw the sliders of the data's generator, if it has one."""
    for each in GENERATORS[settings.data].settings if settings.data in GENERATORS else ():
        controls.slider(
            each.name,
            each.label,
            each.low,
            each.high,
            each.value(settings),
            each.step,
            setter=view.change_data,
        )


def _choose_seed(settings: Settings) -> None:
    setter: Any = view.change_data if settings.data in GENERATORS or settings.sample else view.update
    about = "Decides the generated bags, the folds and the restarts."
    controls.number("seed", "Seed", 0, LARGEST_SEED, settings.seed, setter=setter, help=about)


def _choose_view(study: Study, source: Source | None, settings: Settings) -> None:
    about = "Automatic standardises, unless the spreads lie within a factor of 3, or the features are counts."
    controls.select("scale", "Scaling", _SCALES, settings.scale, help=about)
    if study.data.n_features > 2:
        features = {str(number): name for number, name in enumerate(study.data.feature_names, 1)}
        x, y = (str(index + 1) for index in study.plane.features) if study.plane.features else ("pc", "")
        controls.select("x", "Horizontal axis", {"pc": "Principal components", **features}, x)
        if features.pop(x, None) is not None:
            controls.select("y", "Vertical axis", features, y)
    if source is not None:
        most = max(len(source.data), 2)
        controls.number("sample", "Bags to use", 2, most, settings.sample or most, setter=view.change_data)
    if len(classes := classes_on_offer(study.unedited, settings.edits)) > 1:
        known = study.data.truth and study.data.truth.class_names
        names = {str(label): known[label] if known else str(label) for label in classes}
        if plain_positive(classes) is None:
            names = {_EITHER: "Automatic", **names}
        controls.select(
            "positive", "Positive class", names, _EITHER if study.is_positive_open else str(study.positive)
        )


def _describe(study: Study) -> None:
    data = study.data
    counts = {"bag": len(data), "instance": len(study.xy), "feature": data.n_features}
    sizes = ", ".join(counted(count, noun) for noun, count in counts.items())
    scaling = "standardised" if study.scale else "not scaled"
    st.caption(f"**{md(study.title)}**: {sizes}, {scaling}.")


def _ways_back() -> None:
    state, own = view.current(), view.kept(uploads.Uploads).by_name
    others = [entry for entry in state.set_aside if not entry.items() <= state.shared.items()]
    with st.container(gap=None, height=200 if len(others) > 5 else "content", border=False):
        for position, entry in enumerate(others):
            upload = own.get(entry.get("upload", ""))
            name = entry.get("data", "")
            title = GENERATORS[name].menu if name in GENERATORS else name.partition(":")[2] or "your drawing"
            title = upload.title if upload else title
            label = md(f"Back to {title}, with {counted(entry['edits'].count('~'), 'edit')}")
            key = f"back-to-edits-{position}" if position else "back-to-edits"
            st.button(label, key=key, type="tertiary", on_click=view.change_data, kwargs=entry)
