from dataclasses import replace

import numpy as np
import pytest

from milcore.classify import APR
from milcore.datasets import make_concept
from tests.harness import check_shown_code, control, facts, healthy, open_page, stages, with_data
from tests.pages.test_every_page import AWKWARD, assert_figures_are_valid

METHODS = ["diverse-density", "apr", "miles", "mitree"]


def aucs(app):
    return [value for name, value in facts(app).items() if name.endswith("_auc")]


def trace_named(app, name):
    return next(t for t in stages(app)["region"][0]["figures"][0]["data"] if t.get("name") == name)


def test_the_presets_keep_their_word():
    app = open_page("regions")
    assert len(aucs(app)) == 5
    assert min(aucs(app)) > 0.85
    healthy(control(app, "preset").set_value("An irrelevant feature").run())
    (table,) = (each.proto.body for each in app.get("html") if "<table" in each.proto.body)
    assert "<th>x1</th>" in table
    assert "x2" not in table
    healthy(control(app, "preset").set_value("No single region decides").run())
    assert max(facts(app)["emdd_auc"], facts(app)["apr_auc"]) < 0.75
    assert facts(app)["caught"] - facts(app)["false_alarms"] > 40  # The tree fits its training bags,
    assert facts(app)["mitree_auc"] < 0.7  # and has learned next to nothing.


@pytest.mark.parametrize("method", METHODS)
def test_each_method_has_its_script(method):
    check_shown_code(open_page("regions", data="concept", bags=12, m=3, method=method))


@pytest.mark.parametrize(
    "case", ["three classes, five features", "one feature, one instance a bag", "all instances equal"]
)
@pytest.mark.parametrize("method", METHODS[1:])
def test_each_method_draws_awkward_data(method, case):
    app = with_data("regions", AWKWARD[case], method=method)
    assert "region" in stages(app)
    assert_figures_are_valid(app)


def test_the_box_is_drawn_where_the_scaled_instances_are():
    data = make_concept(20, 3, random_state=0)
    box = APR(scale="standard").fit(data, data.labels).box_
    drawn = trace_named(with_data("regions", data, method="apr", scale="standard"), "box")
    instances = np.concatenate(data.bags)
    expected = (box - instances.mean(axis=0)) / instances.std(axis=0)
    assert pytest.approx(expected) == np.array([drawn["x"][1:4:2], drawn["y"][1:4:2]]).T


def test_wide_data_rings_the_instances_in_the_region():
    data = make_concept(20, 3, random_state=0)
    data = replace(data, bags=[bag[:, [0, 1, 0]] for bag in data], feature_names=[], truth=None)
    low, high = APR().fit(data, data.labels).box_
    inside = sum(((low < bag) & (bag < high)).all(axis=1).sum() for bag in data)
    assert len(trace_named(with_data("regions", data, method="apr"), "in the region")["x"]) == inside
