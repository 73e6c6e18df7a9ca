import re
from itertools import cycle

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.metrics import balanced_accuracy_score

from milcore import BagSet, show
from milcore.datasets import load_countries, make_concept
from milcore.distances import DISTANCES, GROUNDS, distance, find_violations, pairwise
from pages.common.data.examples import all_decide, one_decides, two_bags
from pages.scenes.distances.page import PAGE
from tests.harness import (
    call_scene,
    control,
    every_fact,
    healthy,
    open_page,
    scenes,
    state,
    with_data,
)
from tests.zoo import tracks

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
    assert "A sample: 300 of the 700 bags" in shown.frame["footnote"]
    assert any("unseen bags: AUC" in each for each in shown.frame["figures"][0]["words"])


def with_a_rare_population():
    """Three of a positive bag's 3,000 instances lie together, far from all others."""
    rng, labels = np.random.default_rng(0), np.arange(40) % 2
    bags = rng.normal(size=(40, 3000, 8))
    bags[labels == 1, :3] = rng.normal(6, 0.02, (20, 3, 8))
    return BagSet(list(bags), labels)


def test_minmin_finds_a_rare_population_in_bags_that_are_too_large_to_measure_whole():
    data = with_a_rare_population()
    shown = call_scene("distances", data)
    assert shown.facts["right"][0][0] == len(data)
    assert "distances see up to 750 instances of each bag" in shown.frame["footnote"]
    for bag in (2, 4, 6):
        nearest = call_scene("distances", data, scene="alike", a=bag).facts["nearest"][0]
        assert data.labels[data.ids.index(nearest)] == 1
    assert (
        "The shortest link differs most" in call_scene("distances", data, scene="why").frames[-1]["sentence"]
    )


def test_why_does_not_blame_a_distance_that_tells_the_pairs_well_apart():
    # The mixed pair's shortest link is 10 times as long as the positive pair's, and its mean link 3 times.
    first, second, other = [[0], [100]], [[1], [107]], [[10], [114]]
    data = BagSet([first, second, other, np.add(other, 0.01)], [1, 1, 0, 0])
    told = call_scene("distances", data, scene="why", scale="none").frames[-1]["sentence"]
    assert "Both tell these pairs apart" in told


def test_unlabelled_bags_open_on_their_neighbours_and_get_no_tab_about_classes():
    data = tracks()[:40]
    app = with_data("distances", data, scene="separation")
    assert scenes(app) == ["alike", "pair", "dial", "metric"]
    shown = call_scene("distances", data, scale="none", a=5)
    nearest = min(set(range(40)) - {4}, key=lambda other: distance(data[4], data[other], "meanmin"))
    assert shown.facts["nearest"][1] == data.ids[nearest] and shown.facts["trend"].startswith("mean l")


def test_a_rare_class_cannot_fool_the_separation():
    noise = BagSet(list(np.random.default_rng(0).normal(size=(100, 5, 2))), np.arange(100) < 5)
    shown = call_scene("distances", noise)
    assert max(shown.facts["balanced"][0]) < 0.85 and "bags right" not in shown.frame["sentence"]


def test_the_classes_to_set_apart_are_chosen():
    data = load_countries()
    assert "Oceania" not in call_scene("distances", data).frame["sentence"]
    shown = call_scene("distances", data, apart="Africa", against="Europe", scale="none")
    both = data[np.isin(data.labels, ["Africa", "Europe"])]
    is_african, matrix = both.labels == "Africa", pairwise(both, metric="meanmin")
    places = matrix[:, is_african].sum(axis=1) / (is_african.sum() - is_african)
    best = max(balanced_accuracy_score(is_african, places <= cut) for cut in places)
    assert shown.facts["balanced"][0][1] == pytest.approx(best)
    call_scene("distances", data="countries", apart="Asia", against="Americas").check_code()


def test_minmin_fails_on_ink_and_all_its_bags_stay_visible():
    shown = call_scene("distances", data="ink")
    assert shown.facts["right"][0][0] == 10 < 15 < shown.facts["right"][0][1]
    dots = [
        shape for key, shape in shown.frame["figures"][0]["shapes"].items() if key.startswith("cell 0 0 dot")
    ]
    assert len({tuple(dot["at"]) for dot in dots}) == 20 and "share points" in shown.frame["sentence"]


def test_the_first_gesture_reveals_the_result():
    app = open_page("distances", data="countries", frame=1)
    healthy(control(app, "apart").set_value("Africa").run())
    assert state(app).own["distances"]["frame"] == "5"


def test_the_students_links_become_the_formula():
    shown = call_scene("distances", scene="pair", frame=2)
    assert "Not yet" in shown.choose("least.0.0").frame["sentence"]
    assert "Right" in shown.choose("least.0.0", "least.1.x", "least.x.2").frame["sentence"]
    shown = call_scene("distances", scene="pair", frame=3).choose("near.0.2", "near.1.0")
    assert "a₂ has a nearer" in shown.frame["sentence"] and "3 + 5 + {?} + {?}" in shown.frame["formula"]
    shown = shown.choose("near.1.2", "near.2.1", "near.3.1")
    assert "Right:" in shown.frame["sentence"] and "3 + 2 + 4 + 3" in shown.frame["formula"]


@pytest.mark.parametrize(("metric", "verdict"), [("meanmin", "You broke"), ("hausdorff", "always will")])
def test_dragged_bags_break_the_triangle_inequality_unless_it_holds(metric, verdict):
    shown = call_scene("distances", scene="metric", check=metric)
    assert verdict in shown.move("drag", 2.2, 3.9, (1, 0)).move("drag", 8, 2, (1, 1)).frame["sentence"]


@pytest.mark.parametrize(
    ("page", "scene"), [("distances", "pair"), ("matching", "greedy"), ("emdd", "question")]
)
def test_a_tool_that_takes_the_clicks_withdraws_the_invitations(page, scene):
    assert any(frame["hint"] for frame in call_scene(page, scene=scene).frames)
    assert not any(frame["hint"] for frame in call_scene(page, scene=scene, edit="add").frames)


def test_what_if_edits_snap_to_the_grid_and_keep_the_earlier_numbers():
    shown = call_scene("distances", scene="pair", edit="add").move("click", 4.8, 8.9)
    a, b = two_bags()
    assert shown.facts["hausdorff"] == distance(a, [*b, (5, 9)], "hausdorff", ground="manhattan") == 6
    assert "was 4" in shown.frame["figures"][0]["words"]
    shown = call_scene("distances", scene="pair", edit="delete").move("click", 1.2, 4.1)
    assert len(shown.study.bags[0]) == 3 and "ghost 0 2" in shown.frame["figures"][0]["shapes"]


@pytest.mark.parametrize("scene", ["separation", "alike", "pair", "matrices", "metric"])
def test_a_students_own_function_stands_in_for_a_distance(scene):
    data = make_concept(40, 3, random_state=0)
    own = show("distances", data, scene=scene, metric=lambda a, b: cdist(a, b).min()).facts
    known = show("distances", data, scene=scene, metric="minmin").facts
    for name in own.keys() & {"right", "nearest", "value", "left_auc", "triangle_violations"}:
        assert own.pop(name) == (pytest.approx(known[name]) if name in ("value", "left_auc") else known[name])
    assert own.keys() < known.keys()


def test_two_bags_give_the_numbers_of_the_squared_paper():
    shown = call_scene("distances", scene="pair")
    assert [shown.facts[name] for name in ("minmin", "meanmin", "hausdorff")] == [2, 3, 4]
    assert "3 + 2 + 4 + 3" in shown.frames[3]["formula"]
    assert "stays at 2" in shown.frames[-2]["sentence"]


@pytest.mark.parametrize(("metric", "ground"), list(zip(DISTANCES, cycle(GROUNDS))))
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
    params = {"dial": {"position": -0.5}, "matching": {"omega": np.vstack(data.bags).mean(axis=0)}}
    value = distance(data[1], data[4], metric, ground=ground, **params.get(metric, {}))
    frame = shown.frame
    assert shown.facts["value"] == pytest.approx(value)
    assert f"{value:.4g}" in frame["sentence"].replace(",", "") and f"{value:.4g}" in frame["formula"]


def test_why_names_the_reason_for_each_problem():
    frames = call_scene("distances", scene="why").frames
    assert "the mean drowns it" in frames[4]["sentence"] and "Most links differ" in frames[-1]["sentence"]


@pytest.mark.parametrize(("n_moved", "words"), [(10, "The long links differ"), (200, "Most links differ")])
def test_why_tells_a_rare_population_from_a_change_in_most_instances(n_moved, words):
    bags = np.random.default_rng(0).normal(size=(12, 200, 2))
    bags[:, 0] = [[0.001 * (bag % 6) + 0.0005 * (bag // 6), 0] for bag in range(12)]
    bags[:6, 1:n_moved] += 12
    assert (
        words
        in call_scene("distances", BagSet(list(bags), [0] * 6 + [1] * 6), scene="why").frames[4]["sentence"]
    )


def test_two_presets_flip_the_winner_and_the_third_peaks_in_between():
    app = open_page("distances")
    concept, distribution, apples = (
        every_fact(healthy(control(app, "data").set_value(name).run())) for name in list(PAGE.presets)[-3:]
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


def test_a_click_on_a_hidden_value_shows_it():
    shown = call_scene("distances", scene="pair")
    tiles = shown.screen.frames[0].figures[0]["panels"][2].shapes
    ids = [shape["id"] for shape in tiles if "id" in shape]
    for name, value, each in zip(("minmin", "meanmin", "Hausdorff"), "234", ids, strict=True):
        after = shown.move("pick", id=each)
        told = after.screen.frames[after.screen.position(after.settings)].sentence.striptags()
        assert told.startswith(name) and f": {value}." in told


def test_the_map_says_that_a_far_bag_is_out_of_view():
    bags = np.random.default_rng(0).normal(size=(70, 5, 2))
    bags[0] += 1000
    frames = call_scene("distances", BagSet(list(bags), [0, 1] * 35), scene="matrices").screen.frames
    assert any(re.search(r"Up to \d+ bags? further out", frame.footnote) for frame in frames)
