"""The recorded results reach their targets, and are still what the code gives."""

import numpy as np
import pytest

from benchmarks.results_doc import DOCUMENT, refreshed
from milcore import read_bags
from milcore.classify import CLASSIFIERS
from milcore.evaluation import cross_validate, paper
from milcore.evaluation.paper_report import reason, summary

RECORD = paper.recorded()
CELLS = paper.recorded_cells()


def test_the_table_is_whole():
    assert len(CELLS) == 8 * 9
    assert all(len(cell.draws) == (5 if cell.row.generate else 1) for cell in CELLS)


def test_we_are_at_most_five_points_below_each_strong_result():
    totals = summary(CELLS)
    assert totals.n_reached == totals.n_strong == 36


@pytest.mark.parametrize("ground", ["euclidean", "sqeuclidean"])
def test_every_far_cell_has_a_reason_that_fits_its_side(ground):
    far = [cell for cell in paper.recorded_cells(ground) if cell.is_far_off]
    assert all(reason(cell) and cell.difference > 0 for cell in far)


@pytest.mark.parametrize(
    "row", [row for row in paper.TABLE_ROWS if "musk" not in row.name], ids=lambda row: row.name
)
def test_the_papers_pattern_holds(row):
    aucs = {cell.column: cell.auc for cell in CELLS if cell.row is row}
    local = [aucs[name] for name in ("minmin-knn", "minmin-parzen", "diverse-density", "miles")]
    whole = [aucs[name] for name in ("meanmin-knn", "meanmin-parzen", "minimax", "citation-knn")]
    leading, trailing = (local, whole) if row.name.startswith("concept") else (whole, local)
    assert np.mean(leading) > np.mean(trailing) + 3


def test_auto_is_good_on_every_row():
    assert all(cell.difference >= -2 for cell in CELLS if cell.column == "auto" and cell.row.published)
    assert summary(CELLS).auto_mean >= summary(CELLS).best_mean
    targets = {"comp_graphics": 87, "rotten_apples": 97, "elephant": 90, "brown_creeper": 98}
    assert all(RECORD["euclidean"][row]["auto"]["auc"] >= least for row, least in targets.items())


def test_shuffled_labels_give_chance():
    for name in CLASSIFIERS:
        assert np.mean([row[name]["auc"] for row in RECORD["shuffled"].values()]) == pytest.approx(50, abs=7)


@pytest.mark.parametrize("column", ["minmin-knn", "meanmin-parzen", "citation-knn"])
def test_a_recorded_draw_is_what_the_code_gives(column):
    result = cross_validate(CLASSIFIERS[column].make(), paper.ROWS["concept_15"].draws()[3], n_repeats=5)
    assert 100 * result.auc == pytest.approx(RECORD["euclidean"]["concept_15"][column]["draws"][3], abs=0.1)


def test_the_public_rows_know_their_data(public_data):
    musk1 = read_bags(public_data / "musk1.csv.gz")
    assert [name for name, row in paper.ROWS.items() if row.matches(musk1)] == ["musk1"]


def test_the_docs_show_the_recorded_figures():
    text = DOCUMENT.read_text(encoding="utf-8")
    assert text == refreshed(text), "run python benchmarks/results_doc.py"
