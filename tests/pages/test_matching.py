import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment

from milcore import BagSet
from milcore.datasets import make_concept
from milcore.distances import GROUNDS, distance, explain, matching_costs
from milcore.matching import hungarian_steps
from tests.harness import check_shown_code, control, facts, healthy, open_page, stages, with_data

DATA = make_concept(100, 4, random_state=0)
A, B = DATA[17], DATA[12]


def written_cells(figure, n):
    """The matrix as it is printed."""
    cells = np.full((n, n), np.nan)
    for trace in figure["data"]:
        if trace.get("mode") == "text":
            for x, y, text in zip(trace["x"], trace["y"], trace["text"], strict=False):
                if x in range(n) and y in range(n):
                    cells[int(y), int(x)] = float(text.strip("<b/>").replace("−", "-"))
    return cells


def test_the_example_has_unequal_bags_and_two_rounds():
    found = facts(open_page("matching"))
    assert len(A) != len(B)
    assert found["rounds"] >= 2
    assert found["value"] == pytest.approx(distance(A, B, "matching"))


def test_every_step_prints_the_computed_matrix_and_ends_with_the_pairing():
    drawn, steps = stages(open_page("matching"))["matching"], hungarian_steps(matching_costs(A, B))
    for shown, step in zip(drawn, steps, strict=True):
        cells = written_cells(shown["figures"][0], 5)
        expected = step.matrix[:, step.assignment] if step.kind == "permute" else step.matrix
        assert cells == pytest.approx(expected, abs=0.05)
        assert np.array_equal(cells == 0, expected == 0)
        assert f"{step.lower_bound:.1f}".removesuffix(".0") in shown["note"]
    assert not cells.diagonal().any()
    assert drawn[-1]["sentence"].endswith("Left over: b<sub>1</sub>.")
    links = drawn[-1]["figures"][1]["data"][0]
    pairs = [link for link in explain(A, B, "matching").links if link.direction == "both"]
    assert links["x"][::3] == [A[link.a, 0] for link in pairs]
    assert links["y"][1::3] == [B[link.b, 1] for link in pairs]


@pytest.mark.parametrize("ground", GROUNDS)
def test_the_penalty_and_the_ground_distance_count(ground):
    app = open_page("matching", ground=ground)
    assert facts(app)["value"] == pytest.approx(distance(A, B, "matching", ground=ground))
    healthy(control(app, "penalty").set_value(7.0).run())
    assert facts(app)["value"] == pytest.approx(distance(A, B, "matching", ground=ground, penalty=7))
    check_shown_code(app)


def test_size_swamps_position():
    found = facts(
        healthy(open_page("matching").button_group(key="preset").set_value("Size swamps position").run())
    )
    assert found["penalties"] > 0.9 * found["value"]


def test_rounded_costs_add_up_on_paper():
    app = open_page("matching", round=1)
    cost = matching_costs(A, B).round()
    assert facts(app)["value"] == cost[linear_sum_assignment(cost)].sum()
    assert not any("≈" in step["sentence"] for step in stages(app)["matching"])
    check_shown_code(app)


def test_a_typed_rectangular_matrix_and_a_typing_error():
    app = open_page("matching", costs="typed", matrix="1,5; 2\n3; 9\n4; -1", penalty=10)
    assert facts(app)["value"] == 10.5
    assert "Left over: row 2." in stages(app)["matching"][-1]["sentence"]
    healthy(app.text_area(key="matrix").set_value("1 2\n3 x").run())
    assert "Row 2" in app.warning[0].value
    assert app.text_area(key="matrix").value == "1 2\n3 x"


def test_bags_too_large_for_steps_get_the_result_and_an_offer():
    a, b = np.random.default_rng(0).random((2, 60, 2))
    app = with_data("matching", BagSet([a, b[:50]]))
    assert facts(app)["value"] == pytest.approx(distance(a, b[:50], "matching"))
    assert facts(healthy(app.button(key="offer").click().run()))["rounds"] >= 2
