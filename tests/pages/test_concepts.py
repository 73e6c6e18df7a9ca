from dataclasses import replace

import numpy as np
import pytest

from milcore.datasets import make_digits, make_teams
from tests.harness import call_scene, control, facts, with_data


def test_a_team_goes_from_instances_to_counts_to_its_class():
    shown = call_scene("concepts")
    assert shown.facts["counts"].tolist() == [1, 10]
    assert (shown.facts["prediction"], shown.facts["auc"]) == ("team", 1)
    counted, called = (frame["sentence"] for frame in shown.frames[-2:])
    assert "1 × keeper" in counted and "unseen" in called
    shown.check_code()


def test_without_instance_labels_k_means_finds_the_concepts():
    app = with_data("concepts", replace(make_teams(20, random_state=0), instance_labels=None), concepts=2)
    assert "Given" not in control(app, "concepts").options
    assert sorted(facts(app)["counts"]) == [1, 10]


def test_the_strips_show_both_classes_of_a_file_that_is_sorted_by_class():
    data = replace(make_digits(24, random_state=0), labels=["yes"] * 12 + ["no"] * 12, truth=None)
    shapes = call_scene("concepts", data).frames[0]["figures"][0]["shapes"]
    kinds = [
        shape["text"].split()[-1].strip("()") for key, shape in shapes.items() if key.startswith("name ")
    ]
    assert sorted(kinds) == ["no", "no", "yes", "yes", "yes"]


@pytest.mark.parametrize("combiner", ["product", "max", "mean", "vote"])
def test_the_waterfall_ends_at_the_score_that_decides(combiner):
    shown = call_scene("concepts", data="distribution", bags=12, scene="bayes", combiner=combiner)
    shapes, found = shown.frames[-1]["figures"][0]["shapes"], shown.facts
    bars = [shapes[f"bar {bar}"]["attributes"] for bar in range(len(found["terms"]) + 1)]
    rises = np.array([bar["y1"] - bar["y2"] for bar in bars[1:]])
    assert rises == pytest.approx(found["terms"] * abs(rises).max() / abs(found["terms"]).max(), abs=0.3)
    assert float(shapes["total"]["text"].replace("−", "-")) == pytest.approx(found["total"], abs=0.006)
    assert (found["total"] > 0) == (found["prediction"] == "positive")


def test_a_sum_of_evidence_cannot_ask_for_exactly_one_keeper():
    found = call_scene("concepts", data="teams", scene="bayes", bag=20).facts
    assert found["auc"] < 0.8
    assert (found["prediction"], found["right"]) == ("team", False)


def test_three_classes_and_many_features_add_up_too():
    data = replace(make_digits(12, random_state=0), labels=list("abc") * 4, truth=None)
    assert len(call_scene("concepts", data, scene="bayes").frames) == 5
