"""What a visitor can take away from a page: tables, and the code that gives its numbers."""

from collections.abc import Callable
from mimetypes import guess_type
from textwrap import dedent

import pandas as pd
import streamlit as st

from milcore.io import table_to_csv
from pages.drawing.study import Study
from pages.kit.layout.page import details
from pages.kit.settings import view


def download(label: str, file_name: str, content: Callable[[], bytes | str]) -> None:
    """``content`` runs on the click, in another thread, so it calls no Streamlit."""
    if not view.run().is_rehearsal:
        key, icon = f"download-{file_name}", ":material/download:"
        st.download_button(
            label, content, file_name, guess_type(file_name)[0], key, on_click="ignore", icon=icon
        )


def download_csv(label: str, file_name: str, table: Callable[[], pd.DataFrame]) -> None:
    download(label, file_name, lambda: table_to_csv(table()))


def show_code(study: Study | None, body: str) -> None:
    """A script that reproduces the page's numbers. ``body`` may use ``data``, and ``bags`` for it scaled.

    Its variables carry the names of the facts that the page publishes, and tests compare the two.
    """
    with details("Show the code"):
        st.code(script(study, body), "python", wrap_lines=True)


def script(study: Study | None, body: str) -> str:
    parts = [dedent(body).strip()]
    if study is not None:
        if "bags" in _names(parts[0]):
            parts.insert(0, _STANDARDISE if study.scale else "bags = data.bags")
        parts.insert(0, study.code)
    lines = "\n".join(parts).splitlines()
    imports = [line for line in lines if line.startswith(("import ", "from "))]
    rest = "\n".join(line for line in lines if line not in imports).strip().replace("\n\n\n", "\n\n")
    ordered = sorted(set(imports), key=lambda line: ("milcore" in line, line.split()[1]))
    return "\n".join([*ordered, "", rest])


def _names(code: str) -> tuple[str, ...]:
    return compile(code, "<page>", "exec").co_names


_STANDARDISE = """import numpy as np
from sklearn.preprocessing import StandardScaler
scaler = StandardScaler().fit(np.vstack(data.bags))
bags = [scaler.transform(bag) for bag in data.bags]"""
