import numpy as np
import pytest

from milcore.bags import BagSet
from milcore.classify import EMDD
from milcore.datasets import make_concept
from pages.common import models
from pages.common.data.examples import letters
from pages.drawing.concept.landscape import landscape
from pages.drawing.concept.plot import Plot
from pages.drawing.study import make_study
from tests.harness import (
    call_scene,
    control,
    every_fact,
    facts,
    healthy,
    open_page,
    stages,
    with_data,
)

SCENES = ["question", "steps", "landscape", "restarts", "test"]


def preset(name):
    return healthy(control(open_page("emdd", scene="steps"), "data").set_value(name).run())


def shapes(frame):
    return frame["figures"][0]["shapes"]


def in_data(data, places):
    axes = Plot.of(make_study(data)).axes
    return (np.array(places, dtype=float) - axes.offset) / axes.scale


def test_the_lettered_bags_take_five_rounds_to_the_concept():
    shown = call_scene("emdd", scene="steps")
    *steps, last = shown.frames
    assert shown.facts["rounds"] == 5
    assert shown.facts["concept"].round(1).tolist() == [7.0, 7.2]
    assert [shapes(steps[at])["nldd"]["text"] for at in (0, -1)] == ["5.11", "1.57"]
    assert "B, C, F and G" in steps[3]["sentence"]
    assert "plot truth" in shapes(last) and not any("plot truth" in shapes(step) for step in steps)


def test_the_best_restart_on_the_lettered_bags_is_the_true_concept():
    assert call_scene("emdd", scene="steps", restart="best").facts["in_concept"]


def test_each_picture_is_of_its_step():
    data = letters()
    run = EMDD(start=[2, 4]).fit(data, data.labels).history_
    frames = call_scene("emdd", scene="steps", start="2,4").frames
    for step, drawn in zip(run, map(shapes, frames[:-1]), strict=True):
        assert in_data(data, drawn["plot star h"]["at"]) == pytest.approx(step.h, abs=0.01)
        outline = drawn["plot ellipse h"]["attributes"]["d"].strip("MZ").split("L")
        ring = in_data(data, [point.split() for point in outline])
        np.testing.assert_allclose(np.exp(-((ring - step.h) ** 2) @ step.s**2), 0.5, atol=0.01)
        total = 0
        for bag, points in enumerate(data):
            fits = np.exp(-((points - step.h) ** 2) @ step.s**2)
            p = fits[step.chosen[bag]] if step.kind == "M" else fits.max()
            total += (penalty := -np.log(p if data.labels[bag] else 1 - p))
            assert float(drawn[f"p {bag}"]["text"]) == pytest.approx(p, abs=0.0051)
            assert float(drawn[f"penalty {bag}"]["text"]) == pytest.approx(penalty, abs=0.0051)
            if step.chosen is not None:
                line = drawn[f"choice {bag}"]["attributes"]
                end = in_data(data, [line["x2"], line["y2"]])
                assert end == pytest.approx(points[step.chosen[bag]], abs=0.01)
        assert float(drawn["nldd"]["text"]) == pytest.approx(total, abs=0.0051)
        assert step.kind == "M" or total == pytest.approx(step.nldd)


def test_the_landscape_peaks_on_the_concept():
    data = make_concept(30, 5, random_state=0)
    study, end = make_study(data), EMDD().fit(data, data.labels).history_[-1]
    heights, axes = landscape(study, EMDD, end, lambda share: None), Plot.of(study).axes
    row, column = np.unravel_index(heights.argmax(), heights.shape)
    shares = np.array([column + 0.5, len(heights) - row - 0.5]) / len(heights)
    assert axes.low + shares * (axes.high - axes.low) == pytest.approx(end.h, abs=2)


def test_the_scenes_own_examples_keep_their_word():
    assert "stuck" in call_scene("emdd", scene="landscape").frames[-1]["sentence"]
    shown = call_scene("emdd", scene="test", start="1,1")
    assert len(shown.study.data) == 100
    assert shown.facts["auc"] > 0.95


def test_an_irrelevant_feature_is_scaled_away():
    app = preset("An irrelevant feature")
    assert "<b>x2</b> is scaled away" in stages(app)["steps"][-1]["sentence"]
    assert facts(app)["in_concept"]
    assert facts(app)["scales"][1] < facts(app)["scales"][0] / 20


def test_a_bad_start_misses_the_concept():
    found = every_fact(preset("A bad start"))
    assert not found["in_concept"]
    assert found["nldd"] > 5 * found["best_nldd"]
    assert found["auc"] < 0.7 < 0.95 < found["restarts_auc"]


def test_without_a_concept_the_auc_is_near_chance():
    assert every_fact(preset("No concept at all"))["auc"] == pytest.approx(0.5, abs=0.12)


def test_any_restart_can_be_shown():
    found = call_scene("emdd", data="concept", m=15, bags=30, restart=3, scene="steps").every_fact()
    assert found["nldd"] == found["restart_nldds"][2]


@pytest.mark.parametrize("scene", SCENES)
def test_each_scene_has_its_script(scene):
    call_scene("emdd", data="concept", bags=12, m=3, start="60,45", scene=scene).check_code()


@pytest.mark.parametrize(("name", "value"), [("scale", "standard"), ("x", "3")])
def test_a_start_ends_with_the_picture_that_it_was_clicked_on(name, value):
    data = make_concept(12, 3, random_state=0)
    app = with_data("emdd", BagSet([bag[:, [0, 1, 0]] for bag in data], data.labels), start="1,2", x=1, y=2)
    assert "start" in app.query_params
    assert "start" not in healthy(control(app, name).set_value(value).run()).query_params


def test_a_chosen_start_waits_for_its_own_run_alone(monkeypatch):
    fits, fit = [], models.fit
    monkeypatch.setattr(models, "held_out", None)
    monkeypatch.setattr(EMDD, "landscape", None)
    monkeypatch.setattr(models, "fit", lambda *args, **more: fits.append(args[3]) or fit(*args, **more))
    open_page("emdd", data="concept", bags=14, start="33,44")
    assert [model.start for model in fits] == [[33, 44]]


def test_the_page_asks_before_a_long_cross_validation():
    bags = np.random.default_rng(0).normal(size=(100, 5000, 2))
    app = with_data("emdd", BagSet(list(bags), np.arange(100) % 2), scene="test", restarts=12)
    assert "would take" in app.warning[0].value and not stages(app)
