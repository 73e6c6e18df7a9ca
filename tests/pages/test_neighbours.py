import numpy as np

from pages.scenes.neighbours.spaces import nearest_two_ways
from tests.harness import call_scene


def test_citers_settle_the_references_tie():
    shown = call_scene("neighbours")
    found, labels = shown.facts, shown.study.data.labels
    assert sorted(labels[found["references"]]) == [0, 1]
    assert found["right"] and found["votes"][0] != found["votes"][1]


def test_the_bars_count_every_vote_and_name_those_without_a_card():
    shown = call_scene("neighbours", data="distribution", alpha=0.75, metric="meanmin", bag=51)
    shapes, votes = shown.frames[-1]["figures"][0]["shapes"], shown.facts["votes"]
    assert [int(shapes[f"votes value {row}"]["text"]) for row in (0, 1)] == [votes[1], votes[0]] == [23, 8]
    with_cards = sum(key.startswith("role") and not key.endswith("letter") for key in shapes)
    assert shapes["note 1"]["text"] == f"and cast {votes.sum() - with_cards} of these votes."


def test_bayes_weighs_a_split_vote():
    shown = call_scene("neighbours", data="distribution", alpha=0.75, bag=8, method="bayes")
    assert shown.facts["votes"].min() > 0
    assert "just this vote were" in shown.frames[-1]["sentence"]
    shown.check_code()


def test_minmin_fails_as_a_distance_and_works_as_a_space():
    found = call_scene("neighbours", data="distribution", alpha=0.5, metric="minmin").every_fact()
    assert max(found["auc"], found["plain_auc"]) < 0.65
    assert found["space_auc"] > 0.85


def test_the_nearest_bag_need_not_have_the_nearest_row():
    matrix = np.array([[0, 1, 2, 9], [1, 0, 5, 1], [2, 5, 0, 9], [9, 1, 9, 0]])
    assert nearest_two_ways(matrix, 0, 1) == ([1], [2])
