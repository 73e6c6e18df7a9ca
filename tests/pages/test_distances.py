import numpy as np
import pytest

from milcore import BagSet
from milcore.datasets import make_concept
from milcore.distances import DISTANCES, GROUNDS, distance, find_violations
from pages.common.data.examples import all_decide, one_decides
from tests.harness import (
    call_scene,
    control,
    every_fact,
    facts,
    healthy,
    open_page,
    state,
    with_data,
)

SMALL = {"data": "concept", "m": 3, "bags": 12}


def most_right(data, metric):
    positives = np.flatnonzero(data.labels)
    places = [
        np.mean([distance(bag, data[other], metric) for other in positives if other != own])
        for own, bag in enumerate(data)
    ]
    return max(((np.array(places) <= cut) == data.labels).sum() for cut in places)


def test_separation_counts_what_the_best_cut_gets_right_and_the_winner_flips():
    shown = call_scene("distances")
    counts = [
        [most_right(make(), metric) for metric in ("minmin", "meanmin")] for make in (one_decides, all_decide)
    ]
    assert shown.facts["right"] == counts
    assert counts[0][0] > counts[0][1] and counts[1][0] < counts[1][1]
    first, *_, last = shown.frames
    assert not [words for words in first["figures"][0]["words"] if "right" in words]
    assert f"{counts[1][0]} of 20 right" in last["figures"][0]["words"] and "flips" in last["sentence"]


def test_many_bags_are_sampled_and_the_picture_says_so():
    shown = call_scene("distances", make_concept(700, 2, random_state=0))
    words = shown.frames[-1]["figures"][0]["words"]
    assert "A random sample: 300 of the 700 bags" in words and any(
        "unseen bags: AUC" in each for each in words
    )


def test_unlabelled_bags_get_the_pages_own_problems_and_the_reason():
    app = with_data("distances", BagSet([[[0, 0]], [[1, 1]]]), scene="separation")
    assert len(facts(app)["right"]) == 2
    assert any("no labels" in each.proto.body for each in app.get("html"))


def test_two_bags_give_the_numbers_of_the_squared_paper():
    shown = call_scene("distances", scene="pair")
    assert [shown.facts[name] for name in ("minmin", "meanmin", "hausdorff")] == [2, 3, 4]
    assert "3 + 2 + 4 + 3" in shown.frames[3]["formula"]
    assert "stays at 2" in shown.frames[-2]["sentence"]


@pytest.mark.parametrize(("metric", "ground"), list(zip(DISTANCES, [*GROUNDS] * 2, strict=True)))
def test_a_link_that_names_a_distance_opens_on_its_value(metric, ground):
    shown = call_scene(
        "distances",
        data="concept",
        m=4,
        bags=20,
        seed=3,
        a=2,
        b=5,
        metric=metric,
        ground=ground,
        scene="pair",
        frame=99,
    )
    data = make_concept(20, 4, random_state=3)
    value = distance(
        data[1], data[4], metric, ground=ground, **({"position": -0.5} if metric == "dial" else {})
    )
    frame = shown.frame
    assert shown.facts["value"] == pytest.approx(value)
    assert f"{value:.4g}" in frame["sentence"].replace(",", "") and f"{value:.4g}" in frame["formula"]


def test_why_names_the_reason_for_each_problem():
    frames = call_scene("distances", scene="why").frames
    assert "the mean drowns it" in frames[4]["sentence"] and "the shortest misses" in frames[-1]["sentence"]


def test_two_presets_flip_the_winner_and_the_third_peaks_in_between():
    app = open_page("distances")
    concept, distribution, apples = (
        every_fact(healthy(control(app, "data").set_value(name).run()))
        for name in control(app, "data").options[1:]
    )
    assert concept["left_auc"] - concept["right_auc"] >= 0.15
    assert distribution["right_auc"] - distribution["left_auc"] >= 0.15
    assert -1 < apples["best_position"] < 0
    assert apples["dial_aucs"][[0, 10]] == pytest.approx([apples["left_auc"], apples["right_auc"]])


def test_chosen_data_and_distance_follow_the_visitor_but_the_examples_ground_distance_does_not():
    app = open_page("distances", scene="pair")
    for name, value in (("seed", 7), ("metric", "emd"), ("data", "teams")):
        control(app, name).set_value(value).run()
    assert state(app).shared == {"data": "teams", "metric": "emd"}
    assert state(healthy(app.switch_page("pages/data.py").run())).last_run.study.title == "Teams"


@pytest.mark.parametrize("metric", DISTANCES)
def test_each_failing_property_is_shown_to_fail(metric):
    shown = call_scene("distances", **SMALL, check=metric, position=0, scene="metric")
    assert set(shown.facts["fails"]) == set(DISTANCES[metric].fails)
    assert sum(" fails." in frame["sentence"] for frame in shown.frames) == len(shown.facts["fails"])


def test_a_ground_distance_that_is_no_metric_is_named():
    shown = call_scene("distances", **SMALL, scene="metric", metric="hausdorff", ground="cosine")
    assert shown.facts["fails"] == ["identity", "triangle"]
    assert "itself no metric" in shown.frames[0]["sentence"]


def test_the_worst_violation_in_the_data_is_drawn():
    shown = call_scene("distances", **SMALL, check="minmin", case="data", scene="metric")
    found = find_violations(make_concept(12, 3, random_state=0), "minmin")["triangle"]
    assert shown.facts["triangle_violations"] == found.count > 0
    assert f"B is bag {found.worst[1] + 1}," in shown.frames[-1]["sentence"]
