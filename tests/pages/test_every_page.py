"""What holds for every page, on its own examples and on awkward data."""

import re
from dataclasses import replace

import numpy as np
import plotly.graph_objects as go
import pytest

from milcore import BagSet
from milcore.datasets import make_concept
from tests.harness import (
    PAGES,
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

WITHOUT_DATA = {"start", "background", "paper", "lessons", "talk", "exercises", "reference"}
WITH_DATA = [page for page in PAGES if page not in WITHOUT_DATA]
METHODS = [page for page in WITH_DATA if page not in ("compare", "predict", "explore")]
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
CAUSES = {
    "unlabelled": "no labels",
    "one class": "one class",
    "three classes, five features": "two classes|two features",
    "one feature, one instance a bag": "two features|one instance",
    "one bag": "one class|two bags",
    "two bags": "only 1 bag|at least",
    "all instances equal": "equal|the same",
}


def assert_figures_are_valid(app):
    for frames in stages(app).values():
        for frame in frames[:: max(len(frames) // 3, 1)]:
            for figure in frame["figures"]:
                assert "shapes" in figure or go.Figure(figure)


def through_scenes(app):
    """The app in each of its page's scenes."""
    first = state(app).last_run.scene
    yield app
    for scene in [name for name in scenes(app) if name != first]:
        state(app).own[state(app).page] |= {"scene": scene, "frame": "1"}
        yield healthy(app.run())


@pytest.mark.parametrize("page", PAGES)
def test_opens_on_an_example_without_a_warning(page):
    for app in through_scenes(open_page(page)):
        assert app.title
        assert not app.warning and not app.error
        assert_figures_are_valid(app)


@pytest.mark.parametrize("page", METHODS)
def test_a_method_opens_small_and_on_its_first_step(page):
    app = open_page(page)
    assert len(state(app).last_run.study.data) <= 20
    assert app.query_params["scene"] in (scenes(app)[0], scenes(app)[:1])
    assert [stage["position"] for stage in component_data(app, "stage")] == [0]


@pytest.mark.parametrize("page", WITH_DATA)
def test_every_preset_opens_and_its_script_gives_the_same_numbers(page):
    app = open_page(page)
    for name in control(app, "preset").options:
        healthy(control(app, "preset").set_value(name).run())
        assert control(app, "preset").value == name
        assert not app.error
        assert stages(app)
    check_shown_code(app)


@pytest.mark.parametrize("case", AWKWARD)
@pytest.mark.parametrize("page", WITH_DATA)
def test_awkward_data_gets_a_picture_or_names_the_cause(page, case):
    for app in through_scenes(with_data(page, AWKWARD[case], frame=1)):
        messages = " ".join(each.value for each in (*app.info, *app.warning))
        assert stages(app) or app.dataframe or app.file_uploader or re.search(CAUSES[case], messages), (
            messages
        )
        assert not app.error
        assert_figures_are_valid(app)


@pytest.mark.parametrize("page", WITH_DATA)
def test_a_users_text_stays_text(page):
    data = make_concept(12, 3, random_state=0)
    labels = np.array(HOSTILE[1:3])[data.labels]
    ids = [f"{HOSTILE[number % 4]}{number}" for number in range(12)]
    hostile = replace(data, ids=ids, labels=labels, feature_names=HOSTILE[2:], truth=None)
    for app in through_scenes(with_data(page, hostile, frame=1)):
        kinds = ("markdown", "caption", "info", "warning", "header", "subheader")
        markdown = [each.value for kind in kinds for each in app.get(kind)]
        assert not re.search(r"!\[\]|<b>x|<img", "\n".join(markdown))
        html = [element.proto.body for element in app.get("html")]
        for frame in (frame for frames in stages(app).values() for frame in frames):
            # A drawing's words are set as text, and need no escapes.
            html += [
                frame["sentence"],
                frame["note"],
                *(repr(each) for each in frame["figures"] if "data" in each),
            ]
            assert not re.search(r"!\[\]|<b>|<img|=1\+1", frame["formula"])
        assert not re.search(r"<b>x</b>|<img", "\n".join(html))


@pytest.mark.parametrize("page", WITH_DATA)
def test_nonsense_in_a_link_gives_defaults(page):
    names = [
        "m",
        "seed",
        "step",
        "frame",
        "a",
        "b",
        "bag",
        "start",
        "metric",
        "position",
        "penalty",
        "scale",
        "sample",
    ]
    plain = {"data": "concept", "bags": 12, "scene": "no such", "frame": 1}
    expected, found = (
        facts(open_page(page, **plain)),
        facts(open_page(page, **dict.fromkeys(names, "nan") | plain)),
    )
    assert expected and found.keys() == expected.keys()
    for name in expected:
        np.testing.assert_equal(found[name], expected[name], err_msg=name)
