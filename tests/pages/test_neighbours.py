import re

import numpy as np
import pytest
from markupsafe import Markup

from pages.scenes.neighbours.spaces import nearest_two_ways
from tests.harness import call_scene


def test_citers_settle_the_references_tie():
    shown = call_scene("neighbours")
    found, labels = shown.facts, shown.study.data.labels
    assert sorted(labels[found["references"]]) == [0, 1]
    assert found["right"] and found["votes"][0] != found["votes"][1]


@pytest.mark.parametrize("metric", ["hausdorff", "meanmin"])
def test_every_voter_has_a_card_and_the_bars_count_them(metric):
    for bag in range(1, 101, 10):
        shown = call_scene("neighbours", data="distribution", alpha=0.75, metric=metric, bag=bag)
        shapes, votes = shown.frames[-1]["figures"][0]["shapes"], shown.facts["votes"]
        assert [int(shapes[f"votes value {row}"]["text"]) for row in (0, 1)] == [votes[1], votes[0]]
        for letter, voters in (("R", shown.facts["references"]), ("C", shown.facts["citers"])):
            assert all(f"role {letter} {voter}" in shapes and f"card {voter}" in shapes for voter in voters)


def test_bayes_calls_the_class_that_leads_in_its_sentence():
    for bag in range(1, 101, 3):
        shown = call_scene("neighbours", data="distribution", alpha=0.75, bag=bag, method="bayes")
        words = Markup(shown.frames[-1]["sentence"]).striptags()
        told = re.search(r"count ([\d.]+) for “positive”, ([\d.]+) for “negative”\. So .* “(\w+)", words)
        assert told[3] == ("positive" if float(told[1]) > float(told[2]) else "negative"), words
    shown.check_code()


def test_minmin_fails_as_a_distance_and_works_as_a_space():
    found = call_scene("neighbours", data="distribution", alpha=0.5, metric="minmin").every_fact()
    assert max(found["auc"], found["plain_auc"]) < 0.65
    assert found["space_auc"] > 0.85


def test_the_nearest_bag_need_not_have_the_nearest_row():
    matrix = np.array([[0, 1, 2, 9], [1, 0, 5, 1], [2, 5, 0, 9], [9, 1, 9, 0]])
    assert nearest_two_ways(matrix, 0, 1) == ([1], [2])
