import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment

from milcore import BagSet
from milcore.datasets import load_ink, make_concept
from milcore.distances import GROUNDS, distance, matching_costs
from milcore.matching import hungarian_steps
from tests.harness import (
    call_scene,
    check_shown_code,
    component_data,
    control,
    facts,
    healthy,
    open_page,
    scenes,
    stages,
    state,
    with_data,
)

DATA = make_concept(100, 4, random_state=0)
A, B = DATA[17], DATA[12]
MEAN = np.vstack(DATA.bags).mean(axis=0)


LINKED = {"data": "concept", "m": 4, "a": 18, "b": 13}


def written_cells(frame, n):
    """The matrix as it is printed."""
    shapes = frame["figures"][0]["shapes"]
    return np.array([[float(shapes[f"cell {i} {j}"]["text"]) for j in range(n)] for i in range(n)])


def test_greedy_pays_21_and_one_adjustment_finds_19():
    assert call_scene("matching").facts == {"greedy": 21, "value": 19}
    shown = call_scene("matching", scene="steps")
    assert shown.facts["rounds"] == 1
    assert sorted(shown.frames[-1]["formula"].removesuffix(" = 19").split(" + ")) == list("2449")


@pytest.mark.parametrize("number", range(1, 10))
def test_a_links_step_prints_that_steps_matrix(number):
    app, step = (
        open_page("matching", step=number),
        hungarian_steps(matching_costs(A, B, omega=MEAN))[number - 1],
    )
    cells = written_cells(stages(app)["steps"][component_data(app, "stage")[0]["position"]], 5)
    assert facts(app)["kind"] == step.kind
    assert cells == pytest.approx(step.matrix, abs=0.05)
    assert np.array_equal(cells == 0, step.matrix == 0)


@pytest.mark.parametrize("ground", GROUNDS)
def test_the_penalty_and_the_ground_distance_count(ground):
    app, omega = open_page("matching", **LINKED, ground=ground), None if ground == "cosine" else MEAN
    assert facts(app)["value"] == pytest.approx(distance(A, B, "matching", ground=ground, omega=omega))
    healthy(control(app, "penalty").set_value("7").run())
    assert facts(app)["value"] == pytest.approx(distance(A, B, "matching", ground=ground, penalty=7))
    check_shown_code(app)


def test_size_swamps_position_and_its_penalty_stays_out_of_a_typed_matrix():
    app = healthy(
        control(open_page("matching", scene="steps"), "data").set_value("Fails: size swamps position").run()
    )
    assert facts(app)["penalties"] > 0.9 * facts(app)["value"]
    state(app).own["matching"] |= {"scene": "typed", "matrix": "1 2"}
    assert facts(app.run())["value"] == 1


def test_the_highest_gain_avoids_a_forbidden_pair():
    app = open_page("matching", scene="typed", matrix="x 5 1\n9 8 1", goal="max")
    assert facts(app)["value"] == 5 + 9
    check_shown_code(app)
    assert "No assignment exists" in open_page("matching", scene="typed", matrix="x 1\nx 2").warning[0].value


def test_rounded_costs_add_up_on_paper():
    shown = call_scene("matching", **LINKED, round=1, scene="steps")
    cost = matching_costs(A, B, omega=MEAN).round()
    assert shown.facts["value"] == cost[linear_sum_assignment(cost)].sum()
    assert not any("≈" in step["sentence"] for step in shown.frames)
    shown.check_code()


def test_a_typed_rectangular_matrix_and_a_typing_error():
    app = open_page("matching", costs="typed", matrix="1,5; 2\n3; 9\n4; -1", penalty=10)
    assert facts(app)["value"] == 10.5
    assert "Left over: row 2." in stages(app)["typed"][-1]["sentence"]
    healthy(app.text_area(key="matrix").set_value("1 2\n3 y").run())
    assert "Row 2" in app.warning[0].value
    assert app.text_area(key="matrix").value == "1 2\n3 y"


def test_bags_too_large_for_steps_get_the_result_alone():
    a, b = np.random.default_rng(0).random((2, 60, 2))
    app = with_data("matching", BagSet([a, b[:50]]))
    assert facts(app)["value"] == pytest.approx(
        distance(a, b[:50], "matching", omega=np.vstack([a, b[:50]]).mean(axis=0))
    )
    assert (
        scenes(app) == ["result", "typed"]
        and "10 instances left over" in stages(app)["result"][-1]["sentence"]
    )


@pytest.mark.parametrize("width", [2, 5])
def test_a_plot_that_leaves_features_out_says_that_the_lengths_do_not(width):
    data = BagSet(list(np.random.default_rng(0).normal(size=(4, 3, width))))
    frames = call_scene("matching", data, scene="steps").frames
    assert ("use all 5 features" in frames[0]["footnote"]) == (width == 5)


def test_the_largest_of_negative_gains_is_negative():
    shown = call_scene("matching", scene="typed", matrix="-5 -2\n-3 -9", goal="max")
    assert "The largest gain is −2." in shown.frames[1]["sentence"]
    assert "−5" in shown.frames[-1]["sentence"]
    shown.check_code()


def test_own_bags_open_on_the_pairing_and_the_share_paid_for_leftovers():
    data = load_ink()
    shown = call_scene("matching", data, a=1, b=2)
    cost = matching_costs(data[0], data[1], omega=np.vstack(data.bags).mean(axis=0))
    rows, columns = linear_sum_assignment(cost)
    left_over = cost[rows, columns][(rows >= len(data[0])) | (columns >= len(data[1]))].sum()
    assert shown.settings.scene == "result" and shown.frame is shown.frames[-1]
    assert f"{left_over / cost[rows, columns].sum():.0%}" in shown.frame["sentence"]


def test_a_long_run_moves_by_rounds():
    data = BagSet(list(np.random.default_rng(1).normal(size=(2, 12, 2)) + np.array([[[0]], [[4]]])))
    frames = call_scene("matching", data, scene="steps").frames
    assert len(frames) > 40 and sum(not frame["minor"] for frame in frames) <= 12 + 9


def test_a_pairing_is_compared_with_greedy_and_the_optimum():
    shown = call_scene("matching").choose("pair.0.x", "pair.x.0", "pair.1.1", "pair.2.2")
    assert (
        "<b>27</b>, with 9 for leftovers. Greedy pays 21. <b>The optimum is 19.</b> Let a₁ and a₃ swap"
        in shown.frame["sentence"]
    )
    assert "You found the optimum" in shown.choose("pair.1.2", "pair.2.1", "pair.3.0").frame["sentence"]
    nonsense = call_scene("matching", moves="pair.0.0,pair.1.0,pair.9.9,pair.-1.0,row")
    assert "Make 2 more pairs" in nonsense.frame["sentence"]


def test_the_student_sees_what_leftovers_pay_before_the_last_pair():
    data = BagSet([[[0, 0], [9, 0], [4, 0]], [[1, 0], [6, 0]]])  # Their mean is (4, 0).
    shown = call_scene("matching", data, scene="greedy", frame=1, a=1, b=2).choose("pair.0.0")
    written = shown.frame["figures"][0]["shapes"]
    assert all(f"cell {row} 2" in written for row in range(3)) and "adds its w" in shown.frame["sentence"]
    verdict = shown.choose("pair.2.1").frame["sentence"]
    assert "<b>8</b>, with 5 for leftovers" in verdict and "Give the partner of a₃ to a₂" in verdict


def test_the_run_goes_on_from_the_students_cover():
    shown = call_scene("matching", scene="typed", matrix="0 5 6\n0 7 9\n4 0 0", frame=3)
    at = next(at for at, frame in enumerate(shown.frames, 1) if "Cover all zeros" in frame["hint"])
    shown = call_scene("matching", scene="typed", matrix="0 5 6\n0 7 9\n4 0 0", frame=at).choose("column.3.0")
    assert "2 zeros are</b> still bare" in shown.frame["sentence"]
    assert "fewer will do" in shown.choose("column.3.1", "column.3.2").frame["sentence"]
    shown = shown.choose("row.3.2")
    assert "minimal" in shown.frame["sentence"]
    assert "Not yet" in shown.choose("delta.3.1.1").frame["sentence"]
    assert "δ = 5" in shown.choose("delta.3.0.1").frame["sentence"] and shown.facts["value"] == 5
