from dataclasses import replace
from itertools import product

import numpy as np
import pytest

from milcore.classify import APR
from milcore.datasets import make_concept
from pages.common.data.examples import letters
from pages.drawing.concept.plot import Plot
from tests.harness import (
    ROOT,
    call_scene,
    control,
    every_fact,
    facts,
    healthy,
    open_page,
    open_step,
    panel,
    state,
)
from tests.pages.test_every_scene import AWKWARD

METHODS = ["diverse-density", "apr", "miles", "mitree"]


def shapes(shown):
    return shown.frames[-1]["figures"][0]["shapes"]


def test_the_candidates_are_counted_as_by_brute_force():
    data, shown = letters(), call_scene("regions")
    negatives = np.concatenate(data.bags[4:])
    clean = [
        not ((np.min(pick, axis=0) <= negatives) & (negatives <= np.max(pick, axis=0))).all(axis=1).any()
        for pick in product(*data.bags[:4])
    ]
    assert shown.facts["clean_boxes"] == sum(clean) > 0
    assert "4^{4} = 256" in shown.frames[-1]["formula"]
    assert shapes(shown)["tally"]["text"] == "7 of 7 bags right"


def test_too_many_candidates_are_sampled_and_the_page_says_so():
    told = call_scene("regions", data="concept", scene="idea").frames[-2]["sentence"]
    assert "over 10⁶¹" in told and "400" in told


def test_every_method_finds_the_concept_side_by_side():
    aucs = [value for name, value in call_scene("regions", scene="beside").facts.items() if "_auc" in name]
    assert len(aucs) == 5 and min(aucs) > 0.8


def test_the_presets_keep_their_word():
    app = open_page("regions", scene="beside")
    healthy(control(app, "data").set_value("One concept: all find it").run())
    assert min(value for name, value in facts(app).items() if name.endswith("_auc")) > 0.85
    healthy(control(app, "data").set_value("An irrelevant feature").run())
    assert [bounds.split()[0] for bounds in app.dataframe[0].value.iloc[:, 0]] == ["x1"]
    found = every_fact(healthy(control(app, "data").set_value("No single region decides").run()))
    assert max(found["emdd_auc"], found["apr_auc"]) < 0.75
    assert found["caught"] - found["false_alarms"] > 40  # The tree fits its training bags,
    assert found["mitree_auc"] < 0.7  # and has learned next to nothing.


@pytest.mark.parametrize("scene", ["", "beside"])
@pytest.mark.parametrize("method", METHODS)
def test_each_method_has_its_script(method, scene):
    call_scene("regions", data="concept", bags=12, m=3, method=method, scene=scene or method).check_code()


@pytest.mark.parametrize(
    "case", ["three classes, five features", "one feature, one instance a bag", "all instances equal"]
)
@pytest.mark.parametrize("method", METHODS[1:])
def test_each_method_draws_awkward_data(method, case):
    assert "bags right" in shapes(call_scene("regions", AWKWARD[case], scene=method))["tally"]["text"]


def test_the_box_is_drawn_where_the_scaled_instances_are():
    data = make_concept(20, 3, random_state=0)
    shown = call_scene("regions", data, scene="apr", scale="standard")
    instances = np.concatenate(data.bags)
    box = (APR(scale="standard").fit(data, data.labels).box_ - instances.mean(axis=0)) / instances.std(axis=0)
    (left, bottom), (right, top) = Plot.of(shown.study).axes(box)
    drawn = shapes(shown)["plot box 0"]["attributes"]
    expected = pytest.approx([left, top, right - left, bottom - top], abs=0.1)
    assert [drawn[name] for name in ("x", "y", "width", "height")] == expected


def test_on_wide_data_the_instances_in_the_region_stand_out():
    data = make_concept(20, 3, random_state=0)
    data = replace(data, bags=[bag[:, [0, 1, 0]] for bag in data], feature_names=[], truth=None)
    low, high = APR().fit(data, data.labels).box_
    drawn = shapes(call_scene("regions", data, scene="apr"))
    for bag, points in enumerate(data):
        strong = [drawn[f"plotinstance {bag} {at}"]["opacity"] == 1 for at in range(len(points))]
        assert strong == ((low < points) & (points < high)).all(axis=1).tolist()


def test_opening_a_methods_scene_does_what_an_older_lesson_asks(monkeypatch):
    monkeypatch.setenv("MILCORE_DATA", str(ROOT / "tests/released/lessons"))
    app = open_step("file:08-neighbours.1")
    assert not panel(app, "explain")
    state(app).own["regions"] |= {"scene": "apr", "frame": "1"}
    assert panel(healthy(app.run()), "explain")
