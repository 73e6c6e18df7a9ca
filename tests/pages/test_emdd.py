import numpy as np
import pytest

from milcore.classify import EMDD
from milcore.datasets import make_concept
from tests.harness import check_shown_code, facts, healthy, open_page, stages, with_data


def preset(name):
    return healthy(open_page("emdd").button_group(key="preset").set_value(name).run())


def test_it_works_and_other_restarts_end_in_local_optima():
    found = facts(open_page("emdd"))
    assert found["in_concept"]
    assert found["rounds"] >= 3
    assert found["auc"] > 0.9
    assert found["restarts_auc"] > 0.95
    assert found["restart_nldds"].max() > 5 * found["nldd"]


def test_an_irrelevant_feature_is_scaled_away():
    app = preset("An irrelevant feature")
    found = facts(app)
    assert "<b>x2</b> is scaled away" in stages(app)["emdd"][-1]["sentence"]
    assert found["in_concept"]
    assert found["scales"][1] < found["scales"][0] / 20


def test_a_bad_start_misses_the_concept():
    app = preset("A bad start")
    assert not facts(app)["in_concept"]
    assert facts(app)["nldd"] > 5 * facts(app)["best_nldd"]
    assert facts(app)["auc"] < 0.7
    check_shown_code(app)


def test_without_a_concept_the_auc_is_near_chance():
    assert facts(preset("No concept at all"))["auc"] == pytest.approx(0.5, abs=0.12)


def test_each_picture_is_of_its_step():
    data = make_concept(30, 5, random_state=0)
    run = EMDD(start=[40, 60]).fit(data, data.labels).history_
    steps = stages(with_data("emdd", data, start="40,60"))["emdd"]
    for model, step in zip(run, steps, strict=True):
        shade, *traces, trail, outline, star = step["figures"][0]["data"]
        assert [*star["x"], *star["y"]] == [trail["x"][-1], trail["y"][-1]] == pytest.approx(model.h)
        gaps = ((np.column_stack([outline["x"], outline["y"]]) - model.h) ** 2) @ model.s**2
        np.testing.assert_allclose(np.exp(-gaps), 0.5, atol=1e-3)
        row, column = np.unravel_index(np.argmax(shade["z"]), np.shape(shade["z"]))
        peak = [shade["x0"] + column * shade["dx"], shade["y0"] + row * shade["dy"]]
        at_peak, in_a_corner = EMDD.landscape(data, data.labels == 1, [peak, [0, 0]], model.s)
        assert at_peak < in_a_corner
        if model.chosen is not None:
            marked = {x for trace in traces[2:4] for x in trace["x"]}
            assert marked == {bag[i, 0] for bag, i in zip(data, model.chosen, strict=True)}


def test_any_restart_can_be_shown():
    app = open_page("emdd", bags=30, restart=3)
    assert facts(app)["nldd"] == facts(app)["restart_nldds"][2]
    check_shown_code(app)
