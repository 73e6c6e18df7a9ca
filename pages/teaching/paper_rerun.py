"""The paper's page: a row of the table, measured again while the visitor watches."""

from dataclasses import dataclass
from typing import Any

import pandas as pd
import streamlit as st

from milcore.bags import BagSet, Progress
from milcore.classify import CLASSIFIERS
from milcore.evaluation import estimated_seconds
from pages.common import Settings
from pages.common.data.sources import UPLOAD, files, load_source
from pages.kit.computing.compute import compute
from pages.kit.data import uploads
from pages.kit.layout.page import control_row
from pages.kit.settings import controls, view
from pages.scenes.paper import protocol
from pages.scenes.paper.page import EFFORTS, PaperSettings
from pages.scenes.paper.record import ALL_ROWS, Cell, Row, recorded_cells


@dataclass
class _Asked:
    wish: tuple[str, str, bool] | None = None


def show_rerun(settings: PaperSettings) -> None:
    row, ground, full = ALL_ROWS[settings.row], settings.links, settings.effort == "full"
    cells = [cell for cell in recorded_cells(ground) if cell.row is row]
    st.header(f"Rerun {row.title}", anchor="rerun")
    draws, private = _at_hand(row)
    if not draws:
        st.info(
            f"This data set is not at hand. Open it on the Data page, or put it as `{row.name}.csv.gz` in a "
            "folder and start with `milcore --data DIR`. The Concept and Distribution rows need no file.",
            icon=":material/info:",
        )
        return
    asked = view.kept(_Asked)
    with control_row("rerun"):
        controls.select("effort", "Effort", EFFORTS, settings.effort, buttons=True)
        draws, n_repeats = (draws, protocol.N_REPEATS) if full else (draws[:1], 1)
        n_fits = len(draws) * n_repeats * protocol.N_FOLDS
        seconds = sum(estimated_seconds(cell.column, draws[0], n_fits, "auto") for cell in cells)
        wish = (row.name, ground, full)
        forecast = f"{seconds / 60:.0f} minutes" if seconds > 90 else f"{max(5, round(seconds, -1)):.0f} s"
        if st.button(f"Rerun this row (about {forecast})", key="rerun", type="primary"):
            asked.wish = wish
    if asked.wish != wish:
        return
    place, view.run().is_private = st.empty(), private
    live: dict[str, float] = {}
    for cell in cells:
        _show(place, cells, live)
        label = f"{row.title}: {CLASSIFIERS[cell.column].title}"
        live[cell.column] = compute(label, _measure, cell.column, ground, n_repeats, *draws)
    _show(place, cells, live)
    view.run().facts.update(live_aucs=list(live.values()))


def _measure(column: str, ground: str, n_repeats: int, *draws: BagSet, progress: Progress) -> float:
    return protocol.measure_cell(column, draws, ground=ground, n_repeats=n_repeats, progress=progress)["auc"]


def _show(place: Any, cells: list[Cell], live: dict[str, float]) -> None:
    rows = [(CLASSIFIERS[c.column].title, live.get(c.column), c.auc, c.published) for c in cells]
    numbers = ["Just now", "Recorded", "Published"]
    table = pd.DataFrame(rows, columns=["Classifier", *numbers]).astype(dict.fromkeys(numbers, float))
    formats = {name: st.column_config.NumberColumn(format="%.1f") for name in numbers}
    place.dataframe(table, hide_index=True, height="content", column_config=formats, placeholder="")


def _at_hand(row: Row) -> tuple[list[BagSet], bool]:
    """Return the row's data, from its generator, a file or the upload, and whether it is private."""
    if row.is_generated:
        return compute("Generating bags", _draws, row.name), False
    for name in (UPLOAD, *files()):
        if uploads.is_here(name) and (name == UPLOAD or name.lower().startswith(f"file:{row.name}.")):
            source = load_source(Settings(data=name), compute, uploads.upload())
            if source and row.matches(source.data):
                return [source.data], source.private
    return [], False


def _draws(name: str) -> list[BagSet]:
    return protocol.ROWS[name].draws()
