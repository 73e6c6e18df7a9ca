"""The one control that chooses the data: the page's examples, real data, the visitor's own, and upload."""

from collections.abc import Mapping
from typing import Any

import streamlit as st

from pages.common.data.generators import GENERATORS, REAL
from pages.common.data.sources import DRAWN, UPLOAD, files
from pages.common.page import Presets
from pages.common.settings import DATA_SETTINGS, as_texts
from pages.drawing import Study
from pages.kit.data import uploads
from pages.kit.layout.sitemap import ENTRIES
from pages.kit.settings import controls, view

_NEW_FILE, _SHOWN = "new-file", "shown"


def choose_data(presets: Presets, study: Study | None) -> None:
    """Draw the menu. Its closed face says whose data is on screen."""
    state, own = view.current(), uploads.upload()
    options = {UPLOAD: f"Yours: {own.title}"} if own else {}
    options |= {_NEW_FILE: "Upload a file…"} | {name: f"Example: {name}" for name in presets}
    options |= {name: f"Real: {GENERATORS[name].menu}" for name in REAL}
    options |= {DRAWN: "Yours: a drawing"}
    options |= {name: f"{name.partition(':')[0].title()}: {path.name}" for name, path in files().items()}
    options |= {name: f"Made up: {each.menu}" for name, each in GENERATORS.items() if name not in REAL}
    current = _preset_on_screen(presets) or view.get("data")
    is_edited = view.get("edits") not in ("", state.given_edits) and current != DRAWN
    if study and (is_edited or (current not in presets and not view.has_chosen_data())):
        whose = options.get(current, "Example").partition(":")[0] if view.has_chosen_data() else "Example"
        current, options = _SHOWN, {_SHOWN: f"{whose}: {study.title}", **options}
    elif current not in options:
        current, options = _SHOWN, {_SHOWN: "None: it is not here", **options}

    def choose(data: str) -> None:
        if data == _NEW_FILE:
            state.own["data"]["scene"] = "upload"
        elif data == next(iter(presets)):
            view.use_examples()
        elif data in presets:
            view.show(presets[data])
        elif data != _SHOWN:
            drawing = state.drawing if data == DRAWN else ""
            view.change_data(
                data=data, edits=drawing or None, upload=uploads.upload_name() if data == UPLOAD else None
            )
        view.kept(_Wish).is_for_a_file = data == _NEW_FILE

    controls.select("data", "Data", options, current, setter=choose)
    st.html(
        '<button class="mil-data-button" title="Size, seed, scaling, axes and classes">Adjust</button>',
        width="content",
    )
    if view.kept(_Wish).is_for_a_file:
        view.kept(_Wish).is_for_a_file = False
        st.switch_page(ENTRIES["data"].path)


class _Wish:
    """Streamlit turns the page only from a script, and not from a widget's callback."""

    is_for_a_file = False


def _preset_on_screen(presets: Presets) -> str | None:
    """Return the name of the preset whose data is shown. Among several, its other settings decide."""
    shown = view.current().link_settings()

    def data_of(settings: Mapping[str, Any]) -> dict[str, str]:
        return {name: text for name, text in as_texts(settings).items() if text and name in DATA_SETTINGS}

    fitting = [name for name, preset in presets.items() if data_of(preset) == data_of(shown)]
    exact = [name for name in fitting if as_texts(presets[name]).items() - {("frame", "1")} <= shown.items()]
    if not view.has_chosen_data():
        return next(iter(fitting), None)
    return max(exact, key=lambda name: len(presets[name]), default=None)
