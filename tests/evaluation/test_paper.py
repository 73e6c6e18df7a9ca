"""Each claim about the paper holds in the record, and on a small case that is computed here."""

from functools import cache

import numpy as np
import pytest

from benchmarks.results_doc import DOCUMENT, refreshed
from milcore import read_bags
from milcore.classify import CLASSIFIERS
from milcore.datasets import make_concept
from milcore.evaluation import cross_validate, shuffled
from pages.scenes.paper import protocol
from pages.scenes.paper.account import reason, summary
from pages.scenes.paper.record import ALL_ROWS, COLUMNS, TABLE_ROWS, recorded, recorded_cells

RECORD = recorded()
CELLS = recorded_cells()


@cache
def fresh(row, column, **params):
    """AUC × 100 from three folds of a draw that is not among the recorded ones."""
    data = protocol.ROWS[row].generate(random_state=99)
    return 100 * cross_validate(CLASSIFIERS[column].make(**params), data, n_folds=3).auc


def test_the_table_is_whole():
    assert len(CELLS) == 8 * 9
    assert all(len(cell.draws) == (5 if cell.row.is_generated else 1) for cell in CELLS)
    cell = protocol.measure_cell("meanmin-knn", protocol.ROWS["concept_7"].draws(2), n_repeats=1)
    assert cell.keys() == RECORD["euclidean"]["concept_7"]["meanmin-knn"].keys() and len(cell["draws"]) == 2


def test_the_record_is_at_most_five_points_below_each_strong_result():
    totals = summary(CELLS)
    assert totals.n_reached == totals.n_strong == 36


@pytest.mark.parametrize("row", ["concept_7", "distribution_0.5"])
def test_a_fresh_draw_is_at_most_five_points_below_each_strong_result(row):
    for column, published in zip(COLUMNS, ALL_ROWS[row].published, strict=True):
        assert published < 80 or fresh(row, column) >= published - 5, column


@pytest.mark.parametrize("ground", ["euclidean", "sqeuclidean"])
def test_every_far_cell_has_a_reason_that_fits_its_side(ground):
    far = [cell for cell in recorded_cells(ground) if cell.is_far_off]
    assert all(reason(cell) and cell.difference > 0 for cell in far)
    assert (
        fresh("concept_7", "meanmin-parzen") > fresh("concept_7", "meanmin-parzen", ground="sqeuclidean") + 3
    )


@pytest.mark.parametrize(
    "row", [row for row in TABLE_ROWS if "musk" not in row.name], ids=lambda row: row.name
)
def test_the_papers_pattern_holds(row):
    local = ("minmin-knn", "minmin-parzen", "diverse-density", "miles")
    whole = ("meanmin-knn", "meanmin-parzen", "minimax", "citation-knn")
    leading, trailing = (local, whole) if row.name.startswith("concept") else (whole, local)
    tables = [{cell.column: cell.auc for cell in CELLS if cell.row is row}]
    if row.name in ("concept_7", "distribution_0.5"):
        tables.append({column: fresh(row.name, column) for column in COLUMNS})
    for aucs in tables:
        assert np.mean([aucs[name] for name in leading]) > np.mean([aucs[name] for name in trailing]) + 3


def test_auto_is_good_on_every_row():
    assert all(cell.difference >= -2 for cell in CELLS if cell.column == "auto" and cell.row.published)
    assert summary(CELLS).auto_mean >= summary(CELLS).best_mean
    targets = {"comp_graphics": 87, "rotten_apples": 97, "elephant": 90, "brown_creeper": 98}
    assert all(RECORD["euclidean"][row]["auto"]["auc"] >= least for row, least in targets.items())
    assert all(fresh(row, "auto") >= 95 for row in ("concept_15", "distribution_0.5", "rotten_apples"))


@pytest.mark.parametrize("name", CLASSIFIERS)
def test_shuffled_labels_give_chance(name):
    data, model = make_concept(120, 3, random_state=99), CLASSIFIERS[name].make()
    aucs = [cross_validate(model, shuffled(data, seed), n_folds=2).auc for seed in range(2)]
    assert np.mean(aucs) == pytest.approx(0.5, abs=0.13)
    recorded = [row[name]["auc"] for row in RECORD["shuffled"].values() if name in row]
    assert recorded and np.mean(recorded) == pytest.approx(50, abs=7)


@pytest.mark.parametrize("column", ["minmin-knn", "meanmin-parzen", "citation-knn"])
def test_a_recorded_draw_is_what_the_code_gives(column):
    result = cross_validate(CLASSIFIERS[column].make(), protocol.ROWS["concept_15"].draws()[3], n_repeats=5)
    assert 100 * result.auc == pytest.approx(RECORD["euclidean"]["concept_15"][column]["draws"][3], abs=0.1)


def test_the_public_rows_know_their_data(public_data):
    musk1 = read_bags(public_data / "musk1.csv.gz")
    assert [name for name, row in ALL_ROWS.items() if row.matches(musk1)] == ["musk1"]


def test_the_docs_show_the_recorded_figures():
    text = DOCUMENT.read_text(encoding="utf-8")
    assert text == refreshed(text), "run python benchmarks/results_doc.py"
