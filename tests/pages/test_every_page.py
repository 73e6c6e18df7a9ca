"""What holds for every page, on its own examples and on awkward data."""

import re
from dataclasses import replace

import numpy as np
import plotly.graph_objects as go
import pytest

from milcore import BagSet
from milcore.datasets import make_concept
from tests.harness import PAGES, check_shown_code, control, facts, healthy, open_page, stages, with_data

WITHOUT_DATA = {"paper", "lessons", "exercises", "reference"}
WITH_DATA = [page for page in PAGES if page not in WITHOUT_DATA]
HOSTILE = ["=1+1", "<b>x</b>", "![](x)", "<img src=x>"]


def random_bags(sizes, n_features):
    rng = np.random.default_rng(0)
    return [rng.normal(size=(size, n_features)) for size in sizes]


AWKWARD = {
    "unlabelled": BagSet(random_bags([4] * 12, 2)),
    "one class": BagSet(random_bags([4] * 12, 2), ["a"] * 12),
    "three classes, five features": BagSet(random_bags([3, 5] * 9, 5), ["a", "b", "c"] * 6),
    "one feature, one instance a bag": BagSet(random_bags([1] * 12, 1), [0, 1] * 6),
    "one bag": BagSet(random_bags([3], 2), [1]),
    "two bags": BagSet(random_bags([1, 3], 2), [1, 0]),
    "all instances equal": BagSet([np.ones((3, 2))] * 12, [0, 1] * 6),
}


def assert_figures_are_valid(app):
    for steps in stages(app).values():
        for step in steps[:: max(len(steps) // 3, 1)]:
            for figure in step["figures"]:
                assert "shapes" in figure or go.Figure(figure)


@pytest.mark.parametrize("page", PAGES)
def test_opens_on_an_example_without_a_warning(page):
    app = open_page(page)
    assert app.title
    assert not app.warning and not app.error
    assert_figures_are_valid(app)


@pytest.mark.parametrize("page", WITH_DATA)
def test_every_preset_opens_and_its_script_gives_the_same_numbers(page):
    app = open_page(page)
    for name in control(app, "preset").options if control(app, "preset") else []:
        healthy(control(app, "preset").set_value(name).run())
        assert control(app, "preset").value == name
        assert not app.error
        assert stages(app)
    if page != "start":
        check_shown_code(app)


@pytest.mark.parametrize("case", AWKWARD)
@pytest.mark.parametrize("page", WITH_DATA)
def test_awkward_data_gets_a_picture_or_a_reason(page, case):
    app = with_data(page, AWKWARD[case])
    assert stages(app) or app.info or app.warning
    assert_figures_are_valid(app)


@pytest.mark.parametrize("page", WITH_DATA)
def test_a_users_text_stays_text(page):
    data = make_concept(12, 3, random_state=0)
    labels = np.array(HOSTILE[1:3])[data.labels]
    ids = [f"{HOSTILE[number % 4]}{number}" for number in range(12)]
    app = with_data(page, replace(data, ids=ids, labels=labels, feature_names=HOSTILE[2:], truth=None))
    markdown = [
        each.value
        for kind in ("markdown", "caption", "info", "warning", "header", "subheader")
        for each in app.get(kind)
    ]
    assert not re.search(r"!\[\]|<b>x|<img", "\n".join(markdown))
    html = [element.proto.body for element in app.get("html")] + [repr(stages(app))]
    assert not re.search(r"<b>x</b>|<img", "\n".join(html))


@pytest.mark.parametrize("page", WITH_DATA)
def test_nonsense_in_a_link_gives_defaults(page):
    names = (
        "m",
        "seed",
        "step",
        "a",
        "b",
        "bag",
        "start",
        "metric",
        "position",
        "penalty",
        "scale",
        "sample",
    )
    assert facts(open_page(page, **dict.fromkeys(names, "nan"))).keys() == facts(open_page(page)).keys()
