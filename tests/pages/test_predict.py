import ast
import html
import re
from dataclasses import replace

import numpy as np
import pytest

from milcore import BagSet
from milcore.classify import CLASSIFIERS
from milcore.datasets import make_concept, make_distribution
from milcore.evaluation import held_out_table, hold_out
from pages.common.compute import Compute
from pages.common.data.sources import Source
from pages.kit.computing import compute
from tests.harness import (
    ROOT,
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

NEW_FILE = ROOT / "sample_data" / "tablet_batches_new.csv"
SMALL = {"data": "concept", "m": 3, "bags": 20}


def said(app):
    return html.unescape(re.sub("<.*?>", "", " ".join(sentences(app))))


def upload(app, name, text):
    return healthy(app.file_uploader(key="new-file").set_value((name, text.encode(), "text/csv")).run())


def test_the_example_blames_rows_that_hold_soft_moist_tablets():
    app = open_page("predict")
    assert "12 new bags in tablet_batches_new.csv" in said(app)
    assert "Auto. " in said(app) and "did best on held-out" in said(app)
    lines = NEW_FILE.read_text().splitlines()
    assert len(facts(app)["deciding_rows"])
    for row in facts(app)["deciding_rows"]:
        batch, _, _, hardness, _, moisture, _ = lines[row - 1].replace(",", ".").split(";")
        assert f"Bag {batch} " in said(app) and float(hardness) < 75 and float(moisture) > 2.7
    assert re.search(r"they have .*Hardness \(N\) [\d.]+ \(usually", said(app)) and "Moisture (%)" in said(
        app
    )
    layout = stages(app)["predictions"][0]["figures"][1]["layout"]
    assert [layout[axis]["title"]["text"] for axis in ("xaxis", "yaxis")] == ["Hardness (N)", "Moisture (%)"]
    check_shown_code(app)


def test_where_no_row_decides_the_bag_stands_beside_both_classes_usual_values():
    rng, names = np.random.default_rng(0), ["noise", "height", "more noise", "pulse"]
    bags = [rng.normal((0, 170 + 9 * (i % 2), 0, 70), (1, 6, 1, 5 + 9 * (i % 2)), (60, 4)) for i in range(31)]
    data = BagSet(bags[:30], ["calm", "tall"] * 15, feature_names=names)
    new = Source(BagSet([bags[30]], feature_names=names), "new.csv", "", "in new.csv")
    shown = call_scene("predict", data, classifier="minimax")
    frame = shown.page.screen(shown.study, replace(shown.settings, new=new), Compute()).frames[0]
    calm, tall = (np.median([bag[:, 1].mean() for bag in bags[start:30:2]]) for start in (0, 1))
    told = html.unescape(re.sub("<.*?>", "", frame.sentence))
    assert f"mean of height is {bags[30][:, 1].mean():.3g}, against a usual {calm:.3g} in class calm" in told
    assert f"{tall:.3g} in class tall" in told and "of pulse" in told and "noise" not in told
    assert "not the cause" in frame.note and "panels" in frame.figures[1]


def test_the_witness_is_found_and_marked_in_the_true_concept():
    app = open_page("predict", data="concept", m=15)
    assert "drawn afresh" in said(app) and facts(app)["accuracy"] >= 0.9
    (label,) = stages(app)["predictions"][0]["figures"][1]["layout"]["annotations"]
    assert 50 <= label["x"] <= 55 and 50 <= label["y"] <= 55
    assert label["text"] == f"<b>row {facts(app)['deciding_rows'][0]}</b>"


def test_means_alone_are_a_coin_toss():
    assert 0.3 <= facts(open_page("predict", data="centroid-fails", classifier="mean"))["accuracy"] <= 0.7


@pytest.mark.parametrize("classifier", list(CLASSIFIERS)[1:])
def test_every_classifier_predicts_and_explains(classifier):
    app = open_page("predict", **SMALL, classifier=classifier)
    assert len(facts(app)["predictions"]) == 20
    # Methods for whole distributions can only guess at a concept, and say so.
    assert all("better than guessing" in warning.value for warning in app.warning)
    check_shown_code(app)


def test_mistakes_are_listed_and_not_their_own_neighbours():
    app = open_page("predict", **SMALL, classifier="mean", show="mistakes")
    wrong = control(app, "bag").options
    assert len(wrong) == facts(app)["mistakes"] > 0
    healthy(control(app, "bag").set_value(wrong[-1]).run())
    assert f"Bag {wrong[-1]} " in said(app) and "but it is" in said(app)
    assert wrong[-1] not in facts(app)["neighbours"]
    check_shown_code(app)


def test_three_classes_with_a_labelled_file():
    rng, places = np.random.default_rng(0), {"left": -9, "middle": 0, "right": 9}
    labels = list(places) * 4
    app = with_data(
        "predict", BagSet([rng.normal(places[c], 1, (3, 1)) for c in labels], labels), classifier="mean"
    )
    assert "none of 12 bags wrong" in said(app)
    upload(app, "new.csv", "bag,x1,label\nA,9,right\nB,-9,left\nC,0,middle\nD,-8,right\n")
    assert facts(app)["predictions"] == ["right", "left", "middle", "left"]
    assert facts(app)["accuracy"] == 0.75


def test_a_bad_file_gets_its_cause_and_the_last_predictions_stay():
    app = upload(open_page("predict", **SMALL, classifier="emdd"), "good.csv", "X2,bag,x1\n52,A,52\n5,B,90\n")
    assert facts(app)["predictions"] == [1, 0]
    upload(app, "bad.csv", "bag,x1,mass\nA,1,2\n")
    assert "lacks the feature" in app.error[0].value and "x2" in app.error[0].value
    assert facts(app)["predictions"] == [1, 0] and "good.csv" in said(app)


def test_an_upload_over_generated_data_stays_out_of_the_shared_cache(monkeypatch):
    app = open_page("predict", **SMALL, classifier="minimax")
    asked, job = [], compute._SHARED.job
    monkeypatch.setattr(compute._SHARED, "job", lambda key, work: asked.append(key) or job(key, work))
    rows = "".join(f"secret {row % 300},{row % 97},{row % 89}\n" for row in range(1200))
    upload(app, "secret.csv", f"bag,x1,x2\n{rows}")
    for button in ("Score all instances", "Make a report"):
        healthy(app.button(key=button).click().run())
    assert len(facts(app)["predictions"]) == 300 and len(app.get("download_button")) == 3
    used = {ast.literal_eval(key)[1] for key in asked if not key.startswith("('study'")}
    assert used == {"make_concept", "_build"}


def test_the_same_bags_under_other_row_numbers_get_their_own():
    rows = "bag,x1,x2\nA,5,5\nA,52,52\n"
    app = with_data("predict", make_concept(20, 3, random_state=0), classifier="emdd")
    assert facts(upload(app, "new.csv", rows))["deciding_rows"].tolist() == [3]
    assert facts(upload(app, "new.csv", f"A title,,\n{rows}"))["deciding_rows"].tolist() == [4]


def test_doubts_about_a_file_show_beside_the_predictions():
    app = upload(open_page("predict", **SMALL, classifier="mean"), "new.csv", "bag,x1,x2\nA,5000,50\n")
    assert "outside the training range" in app.warning[0].value
    assert "Of 1 new bag in new.csv" in said(app)


def test_a_typo_is_flagged_and_its_own_row_is_named():
    text = "bag,x1,x2\nA,52,52\nA,10,900\nA,20,30\n"
    app = upload(open_page("predict", **SMALL, classifier="minimax"), "new.csv", text)
    assert any("far out of range" in warning.value for warning in app.warning)
    assert "Check row 3: x2 is 900" in said(app)
    (label,) = stages(app)["predictions"][0]["figures"][1]["layout"]["annotations"]
    assert label["text"] == "<b>row 3</b>"


@pytest.mark.parametrize("show", ["new", "mistakes"])
def test_the_threshold_moves_the_predictions_and_the_figures(show):
    data = {"data": "distribution", "alpha": 0.85, "bags": 40}
    app = open_page("predict", **data, classifier="minimax", show=show, scene="trust")
    assert "(recall 100%)" not in said(app)
    healthy(control(app, "threshold").set_value(0.01).run())
    assert "threshold of 1%: 20 of 40 are right" in said(app) and "(recall 100%)" in said(app)
    assert facts(app)["accuracy"] == pytest.approx(0.5, abs=0.2)
    shapes = stages(app)["trust"][0]["figures"][0]["shapes"]
    assert [[shapes[f"count {row} {column}"]["text"] for column in "01"] for row in "01"] == [["20", "0"]] * 2
    check_shown_code(app)


def test_partly_labelled_bags_get_their_accuracy():
    text = "bag,x1,x2,label\nA,52,52,1\nB,5,90,\nC,80,10,1\n"
    app = upload(open_page("predict", **SMALL, classifier="emdd"), "new.csv", text)
    assert facts(app)["accuracy"] == 0.5 and "1 of 2 are right" in said(app)


def test_there_is_one_confusion_matrix_and_labelled_new_bags_get_their_own():
    def matrices(show):
        app = open_page(
            "predict",
            data="distribution",
            alpha=0.85,
            bags=40,
            classifier="minimax",
            show=show,
            scene="trust",
        )
        shapes = [frame["figures"][0]["shapes"] for frame in stages(app)["trust"]]
        return [
            [int(each[f"count {row} {column}"]["text"]) for row in "01" for column in "01"] for each in shapes
        ]

    (known, new), (mistakes,) = matrices("new"), matrices("mistakes")
    data = make_distribution(40, 0.85, random_state=0)
    table = held_out_table(hold_out(CLASSIFIERS["minimax"].make().fit(data, data.labels), data), data)
    assert known == mistakes and known[0] + known[3] == table["correct"].sum()
    assert (sum(known), sum(new)) == (40, 20)
