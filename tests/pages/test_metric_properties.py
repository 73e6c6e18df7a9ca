import pytest

from milcore.datasets import make_concept
from milcore.distances import DISTANCES, find_violations
from tests.harness import facts, open_page, sentences, stages

SMALL = {"data": "concept", "m": 3, "bags": 12}


@pytest.mark.parametrize("metric", DISTANCES)
def test_each_failing_property_is_drawn(metric):
    app = open_page("distances", **SMALL, check=metric, position=0)
    assert set(facts(app)["fails"]) == set(DISTANCES[metric].fails)
    assert stages(app).keys() & {"symmetry", "reflexivity", "identity", "triangle"} == set(
        facts(app)["fails"]
    )


def test_a_ground_distance_that_is_no_metric_is_named():
    app = open_page("distances", **SMALL, metric="hausdorff", ground="cosine")
    assert facts(app)["fails"] == ["identity", "triangle"]
    assert any("itself no metric" in text for text in sentences(app))


def test_the_worst_violation_in_the_data_is_drawn():
    app = open_page("distances", **SMALL, metric="minmin", case="data")
    found = find_violations(make_concept(12, 3, random_state=0), "minmin")["triangle"]
    assert facts(app)["triangle_violations"] == found.count > 0
    assert any(f"B is bag {found.worst[1] + 1}," in text for text in sentences(app))
    assert len(stages(app)["triangle"][0]["figures"]) == 3
