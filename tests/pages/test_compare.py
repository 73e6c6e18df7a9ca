import io
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from benchmarks.trust import patients
from milcore import BagSet
from milcore.classify import CLASSIFIERS
from milcore.datasets import make_concept
from milcore.evaluation import compare
from milcore.io import table_to_csv
from pages.scenes.compare import page, words
from tests.harness import (
    call_scene,
    check_shown_code,
    control,
    facts,
    healthy,
    open_page,
    sentences,
    stages,
    with_data,
)

QUICK = {"classifiers": "minmin-parzen,meanmin-parzen"}


@pytest.mark.parametrize(
    ("preset", "kind"),
    [
        ("A concept", "concept"),
        ("A distribution", "distribution"),
        ("In between", "between"),
        ("Shuffled labels: nothing to find", "nothing"),
    ],
)
def test_each_preset_gets_the_verdict_that_it_is_named_for(preset, kind):
    app = open_page("compare", **QUICK)
    healthy(control(app, "data").set_value(preset).run())
    assert facts(app)["kind"] == kind
    assert ("Found nothing" in sentences(app)[1]) == (kind == "nothing")
    assert ("does best: expect AUC" in sentences(app)[0]) == (kind != "nothing")


def test_the_picture_and_the_table_show_the_cross_validated_aucs():
    settings = {"data": "concept", "m": 7, "folds": 5, "repeats": 2, **QUICK}
    app = open_page("compare", **settings)
    names, data = QUICK["classifiers"].split(","), make_concept(100, 7, random_state=0)
    expected = [100 * result.auc for _, result in compare(names, data, n_folds=5, n_repeats=2)]
    table = open_page("compare", **settings, scene="table").dataframe[0].value
    assert table["Classifier"].tolist() == ["minmin + Parzen", "meanmin + Parzen"]
    assert table["AUC"].tolist() == [round(auc, 1) for auc in expected]
    assert table["Clearly worse than the best"].tolist() == ["no", "yes"]
    dots, curves = stages(app)["answer"][0]["figures"]
    drawn = [(trace["x"][0], trace["marker"]["symbol"]) for trace in dots["data"] if "hovertext" in trace]
    assert drawn == [(pytest.approx(expected[0]), "circle"), (pytest.approx(expected[1]), "circle-open")]
    assert len(curves["data"]) == 3
    check_shown_code(app)


def test_results_are_drawn_as_they_finish(monkeypatch):
    drawn, draw = [], page.auc_figure
    monkeypatch.setattr(page, "auc_figure", lambda *given: drawn.append(len(given[0])) or draw(*given))
    open_page("compare", data="concept", m=3, bags=30, seed=77, **QUICK)
    assert drawn == [0, 1, 2, 2]


def test_a_direct_call_waits_for_the_whole_answer():
    assert {"expected_auc", "kind"} <= call_scene(
        "compare", data="concept", m=3, bags=30, **QUICK
    ).facts.keys()


def test_long_work_asks_first_and_offers_a_sample(monkeypatch):
    monkeypatch.setattr("pages.scenes.compare.results.estimated_seconds", lambda *_: 600.0)
    app = open_page("compare", data="concept", m=7, bags=300, folds=20, repeats=10, classifiers="auto")
    assert "minutes" in app.warning[0].value
    assert "stratified sample" in app.button(key="use-sample").label
    assert "aucs" not in facts(app)


def test_no_classifiers_leaves_the_verdict():
    app = open_page("compare", classifiers="")
    assert facts(app)["kind"] == "concept" and "Choose" in sentences(app)[0]


def test_the_download_holds_every_column():
    results = dict(compare(["minmin-knn", "mean"], make_concept(20, 3, random_state=0), n_folds=2))
    table = pd.read_csv(io.BytesIO(table_to_csv(words.titled_table(results))))
    assert set(table["classifier"]) == {CLASSIFIERS[name].title for name in results}
    assert {"auc", "standard_error", "accuracy", "seconds", "p_value"} < set(table.columns)


def test_patients_stay_together_and_a_run_that_tracks_the_label_is_named():
    data = patients(0, n_instances=10)
    data = replace(
        data, bag_table=pd.DataFrame({"run": ["A" if c == "disease" else "B" for c in data.labels]})
    )
    app = with_data("compare", data, classifiers="meanmin-parzen")
    assert facts(app)["kind"] == "too few" and "clearly better than guessing" in sentences(app)[0]
    assert "may be too good" in app.warning[0].value and "run" in app.warning[0].value
    assert "kept together" in sentences(app)[1]


def test_each_warning_is_given_once_and_with_its_figure():
    data = make_concept(60, 7, random_state=0)
    sizes = 4 + data.labels + np.random.default_rng(0).integers(0, 3, 60)
    table = pd.DataFrame({name: data.labels + np.arange(60) / 40 for name in ("dose", "age", "day")})
    data = BagSet([bag[:size] for bag, size in zip(data, sizes, strict=True)], data.labels, bag_table=table)
    shown = call_scene("compare", data, classifiers="baseline")
    assert (
        f"size alone gives an AUC of {100 * roc_auc_score(data.labels, data.sizes):.0f}"
        in shown.screen.caution
    )
    everything = shown.screen.caution + shown.frame["sentence"] + shown.frame["note"]
    assert everything.count("predicts the label") == 1 and all(name in everything for name in table)


def test_large_bags_get_a_stated_sample():
    app = with_data("compare", patients(0, n_instances=510), classifiers="minmin-ridge,mean", folds=2)
    assert control(app, "thin").value and "saw 500 instances of each bag" in sentences(app)[1]
