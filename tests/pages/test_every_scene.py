"""What holds for every scene, on its own examples and on awkward data. The scenes are called directly."""

import re
from dataclasses import replace

import numpy as np
import plotly.graph_objects as go
import pytest

from milcore import BagSet, DataError
from milcore.datasets import make_concept
from pages.common.settings import LAST_FRAME, rules_of
from pages.scenes import PAGE_NAMES, page_named
from pages.scenes.distances.separation import SIDES
from tests.harness import call_scene

SCENES = [
    (name, scene.name) for name in PAGE_NAMES for scene in page_named(name).scenes if scene.name != "upload"
]
WITH_DATA = [(name, scene) for name, scene in SCENES if page_named(name).presets]
PRESETS = [(name, title) for name in PAGE_NAMES for title in page_named(name).presets]
# All classifiers have tests of their own, and two quick ones fill these pages as well.
QUICK = {"compare": {"classifiers": "mean,minmin-parzen"}}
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


def assert_shows_something(shown):
    """Each frame says something, and each figure is a valid plot, or has marks inside its panels."""
    assert shown.frames and (shown.screen.has_picture or shown.screen.tables)
    for frame in shown.screen.frames:
        assert frame.sentence.strip() and not re.search(r"\bnan\b|\bNone\b(?! of| changes)", frame.sentence)
        for figure in frame.figures:
            if "panels" in figure:
                assert any(shape["tag"] != "text" for panel in figure["panels"] for shape in panel.shapes)
    for frame in shown.frames[:: max(len(shown.frames) // 3, 1)]:
        for figure in frame["figures"]:
            if "data" in figure:
                assert go.Figure(figure).data or figure["layout"].get("annotations")


@pytest.mark.parametrize(("page", "scene"), SCENES)
def test_its_example_shows_something_without_a_caution(page, scene):
    shown = call_scene(page, scene=scene)
    assert_shows_something(shown)
    assert not shown.screen.caution and shown.screen.position(shown.settings) == 0


@pytest.mark.parametrize("page", sorted({page for page, _ in WITH_DATA} - {"compare", "predict", "explore"}))
def test_a_method_opens_on_few_bags(page):
    assert len(call_scene(page).study.data) <= 20


@pytest.mark.parametrize(("page", "title"), PRESETS)
def test_a_preset_shows_something(page, title):
    assert_shows_something(call_scene(page, **page_named(page).presets[title] | QUICK.get(page, {})))


@pytest.mark.parametrize(("page", "scene"), WITH_DATA)
def test_its_code_gives_its_numbers(page, scene):
    shown = call_scene(
        page, scene=scene, data="concept", m=3, bags=14, scale="standard", **QUICK.get(page, {})
    )
    if shown.screen.code:
        shown.check_code()
    else:
        assert page == "data"


@pytest.mark.parametrize("case", AWKWARD)
@pytest.mark.parametrize(("page", "scene"), WITH_DATA)
def test_awkward_data_gets_a_picture_or_names_the_cause(page, scene, case):
    try:
        assert_shows_something(call_scene(page, AWKWARD[case], scene=scene, **QUICK.get(page, {})))
    except DataError as error:
        assert re.search(CAUSES[case], str(error))


@pytest.mark.parametrize("rare", ["a", "b"])
@pytest.mark.parametrize(
    ("page", "scene", "key"),
    [
        ("data", "look", r"class \d"),
        ("distances", "alike", rf"{SIDES[0]} \d+"),
        ("neighbours", "spaces", r"bag 0 \d+"),
        ("explore", "bags", r"map \d+"),
    ],
)
def test_a_rare_class_is_drawn_on_top(page, scene, key, rare):
    labels = [rare] * 4 + ["b" if rare == "a" else "a"] * 36
    shown = call_scene(page, BagSet(random_bags([6] * 40, 2), labels), scene=scene)
    panels = [panel for figure in shown.screen.frames[-1].figures for panel in figure.get("panels", [])]
    marks = [shape for panel in panels for shape in panel.shapes if re.fullmatch(key, shape["key"])]
    is_rare = [shown.study.style_of(0).colour in mark["attributes"].values() for mark in marks]
    assert not is_rare[0] and is_rare[-1] and is_rare == sorted(is_rare)


def hostile_data():
    data = make_concept(12, 3, random_state=0)
    ids = [f"{HOSTILE[number % 4]}{number}" for number in range(12)]
    labels = np.array(HOSTILE[1:3])[data.labels]
    return replace(data, ids=ids, labels=labels, feature_names=HOSTILE[2:], truth=None)


@pytest.mark.parametrize(("page", "scene"), WITH_DATA)
def test_a_users_text_stays_text(page, scene):
    for frame in call_scene(page, hostile_data(), scene=scene, **QUICK.get(page, {})).frames:
        # A drawing's words are set as text, and need no escapes.
        html = [
            frame["sentence"],
            frame["note"],
            *(repr(each) for each in frame["figures"] if "data" in each),
        ]
        assert not re.search(r"<b>x</b>|<img", "\n".join(html))
        assert not re.search(r"!\[\]|<b>|<img|=1\+1", frame["formula"])


@pytest.mark.parametrize("name", PAGE_NAMES)
def test_nonsense_in_a_link_gives_the_defaults(name):
    page = page_named(name)
    free_texts = {
        each
        for each, rule in rules_of(page.settings).items()
        if rule.kind in (str, tuple[str, ...]) and not rule.one_of
    }
    nonsense = dict.fromkeys(rules_of(page.settings).keys() - free_texts, "nan")
    assert page.read(nonsense | {"data": "concept", "scene": "no such"}) == page.read({"data": "concept"})


@pytest.mark.parametrize(("page", "scene"), WITH_DATA)
def test_positions_beyond_the_data_are_brought_within_it(page, scene):
    rules = rules_of(page_named(page).settings)
    far = {name: 10**6 for name in ("a", "b", "bag", "x", "y", "k", "feature", "population") if name in rules}
    shown = call_scene(
        page, scene=scene, data="concept", m=3, bags=14, frame=LAST_FRAME, **far, **QUICK.get(page, {})
    )
    assert shown.frame is shown.frames[-1]
