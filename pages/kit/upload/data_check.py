"""The Data page's data check, and what was done to a file on its way in."""

from dataclasses import replace

import streamlit as st

from milcore.io import check_data, listing
from pages.common.data.generators import GENERATORS
from pages.common.doubts import MISLEADING
from pages.drawing import Study
from pages.kit.computing.compute import compute
from pages.kit.data import uploads
from pages.kit.layout.messages import md
from pages.kit.layout.page import details, prose
from pages.kit.settings import view
from pages.kit.upload.files import show_notes

_MISLEADING = (*MISLEADING, "duplicate bags")
_REMOVABLE = ("label copy", "id copy", "constant")


def data_check_panel(study: Study) -> None:
    findings = compute("Checking the data", check_data, study.data)
    with prose("data-check"):
        st.header("Data check", anchor=False)
        if not findings:
            st.caption(
                "Nothing found. The check looks for what would make a classifier seem better than it is, "
                "such as a feature that copies the label or bags that occur twice, and for odd features."
            )
        for finding in findings:
            message = md(finding.message)
            if finding.kind == "scales":
                message += " They are standardised here." if study.scale else " They are not scaled here."
            # Generated bags are what they are meant to be, so nothing about them is a fault to mend.
            if finding.kind in _MISLEADING and view.get("data") not in GENERATORS:
                st.warning(message, icon=":material/warning:")
            else:
                st.info(message, icon=":material/info:")
        useless = {name for finding in findings if finding.kind in _REMOVABLE for name in finding.columns}
        # Only a visitor's own data is replaced: for any other, that would push their upload out.
        if study.private and 0 < len(useless) < study.data.n_features:
            label = (
                "Leave that feature out" if len(useless) == 1 else f"Leave those {len(useless)} features out"
            )
            st.button(label, key="leave-out", on_click=_leave_out, args=(study, useless))
    if study.data.notes:
        with details("How the file was read"):
            show_notes(study.data.notes)


def _leave_out(study: Study, names: set[str]) -> None:
    source = study if view.get("edits") else uploads.upload() or study
    data = source.data
    kept = [j for j, name in enumerate(data.feature_names) if name not in names]
    narrower = replace(
        data,
        bags=[bag[:, kept] for bag in data],
        feature_names=[data.feature_names[j] for j in kept],
        notes=(*data.notes, f"Left out after the data check: {listing(sorted(names))}."),
    )
    code = (
        f"from dataclasses import replace\n{source.code}\n"
        f"kept = [j for j, name in enumerate(data.feature_names) if name not in {sorted(names)!r}]\n"
        "names = [data.feature_names[j] for j in kept]\n"
        "data = replace(data, bags=[bag[:, kept] for bag in data], feature_names=names)"
    )
    uploads.use_data(narrower, source.title, code)
