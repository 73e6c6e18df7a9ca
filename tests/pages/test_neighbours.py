import numpy as np

from milcore.datasets import make_distribution
from pages.parts.neighbours.figures import nearest_two_ways
from tests.harness import check_shown_code, facts, open_page, sentences, stages


def test_citers_settle_the_references_tie():
    app, labels = open_page("neighbours"), make_distribution(alpha=0.75, random_state=0).labels
    found = facts(app)
    assert sorted(labels[found["references"]]) == [0, 1]
    assert found["right"] and found["votes"][0] > found["votes"][1]


def test_a_bag_is_marked_as_a_citer_just_when_its_bar_ends_before_its_reach():
    bars, reaches = stages(open_page("neighbours"))["vote"][0]["figures"][1]["data"]
    assert ["C" in text for text in bars["text"]] == np.less(bars["x"], reaches["x"]).tolist()
    assert ["R" in text for text in bars["text"]][:3] == [True, True, False]


def test_bayes_weighs_a_split_vote():
    app = open_page("neighbours", method="bayes")
    assert facts(app)["votes"].min() > 0
    assert "just this vote were" in sentences(app)[0]
    check_shown_code(app)


def test_minmin_fails_as_a_distance_and_works_as_a_space():
    found = facts(open_page("neighbours", data="distribution", alpha=0.5, metric="minmin"))
    assert max(found["auc"], found["plain_auc"]) < 0.65
    assert found["space_auc"] > 0.85


def test_the_nearest_bag_need_not_have_the_nearest_row():
    matrix = np.array([[0, 1, 2, 9], [1, 0, 5, 1], [2, 5, 0, 9], [9, 1, 9, 0]])
    assert nearest_two_ways(matrix, 0, 1) == ([1], [2])
