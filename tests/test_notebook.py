"""``milcore.show``, and the lab notebook that uses it."""

import html
import json
import re
import runpy
import sys
import types

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from scipy.stats import binom

import milcore
from milcore.classify import EMDD
from milcore.datasets import load_countries, make_concept
from tests.harness import ROOT

CELLS = json.loads((ROOT / "docs" / "lab.ipynb").read_text("utf-8"))["cells"]
SOLUTIONS = runpy.run_path(str(ROOT / "docs" / "lab_solutions.py"))
right = types.SimpleNamespace(**SOLUTIONS)
MISTAKES = {
    "one way": {"meanmin": lambda a, b: cdist(a, b).min(axis=1).mean()},
    "pooled": {"meanmin": lambda a, b: np.r_[cdist(a, b).min(axis=1), cdist(a, b).min(axis=0)].mean()},
    "squared": {"minmin": lambda a, b: cdist(a, b, "sqeuclidean").min()},
    "columns first": {"reduce": lambda cost: (right.reduce(cost.T)[0].T, right.reduce(cost.T)[1])},
    "rows' bound": {"reduce": lambda cost: (right.reduce(cost)[0], cost.min(axis=1).sum())},
    "no scales": {"e_step": lambda bags, h, s: right.e_step(bags, h, 1)},
    "s unsquared": {"e_step": lambda bags, h, s: right.e_step(bags, h, s**0.5)},
    "no prior": {"posterior": lambda n, size, W, *rest: right.posterior(n, size, 1, *rest)},
    "no size": {"posterior": lambda n, size, W, p, L, _: right.posterior(n, size, W, p, L, 0.5)},
    "no sum": {"posterior": lambda n, size, W, p, L, at: W * binom.pmf(size, L, at) * (p**n).prod(axis=1)},
}


def run_lab(answers, show):
    names = {}
    for cell in (cell for cell in CELLS if cell["cell_type"] == "code"):
        source = "".join(cell["source"])
        if show or "milcore.show" not in source:
            exec(source, names)
        if "exercise" in cell["metadata"].get("tags", ()):
            name = re.match(r"def (\w+)", source)[1]
            names[name] = answers[name]


def test_the_lab_runs_with_its_solutions(capsys):
    run_lab(SOLUTIONS, show=True)
    assert capsys.readouterr().out.count("with the library") == 4


@pytest.mark.parametrize("mistake", MISTAKES)
def test_the_labs_checks_catch_mistakes(mistake):
    with pytest.raises(AssertionError):
        run_lab(SOLUTIONS | MISTAKES[mistake], show=False)


def test_a_scene_shows_the_users_bags():
    data = make_concept(30, random_state=1)
    start = data[0][0]
    shown = milcore.show("emdd", data, scene="steps", start=start, frame=None)
    assert shown.facts["concept"] == pytest.approx(EMDD(start=start).fit(data, data.labels).concept_)


@pytest.mark.parametrize("page", ["distances", "matching", "emdd", "miem"])
def test_a_cell_is_small_and_whole(page, tmp_path):
    bags = np.random.default_rng(0).normal(size=(200, 50, 2))
    shown = milcore.show(page, milcore.BagSet(bags, np.arange(200) % 2))
    cell = shown._repr_html_()
    has_plotly = len(re.search(r'id="plotly">([^<]*)', shown.html)[1]) > 100
    assert len(cell.encode()) < (4e6 if has_plotly else 1.5e6)
    assert html.unescape(re.search(r'srcdoc="([^"]*)"', cell)[1]) == shown.html
    shown.save(tmp_path / "scene.html")
    assert (tmp_path / "scene.html").read_text("utf-8") == shown.html


@pytest.mark.parametrize(
    ("arguments", "listed"),
    [
        ({"page": "em-dd"}, "Unknown page 'em-dd'.*emdd"),
        ({"scene": "step"}, "Unknown scene 'step'.*steps"),
        ({"data": "country"}, "Unknown data set 'country'.*countries"),
        ({"begin": (3, 6)}, "Unknown setting 'begin'.*start"),
        ({"metric": len}, "Unknown setting 'metric'.*start"),
        ({"seed": len}, "takes a number"),
        ({"page": "miem", "data": load_countries().bags, "scene": "agreement"}, "not apply.*clusters"),
        ({"scale": "large"}, "auto, standard, none"),
    ],
)
def test_a_wrong_name_lists_the_right_ones(arguments, listed):
    with pytest.raises(ValueError, match=listed):
        milcore.show(**{"page": "emdd"} | arguments)


def test_a_users_own_module_called_pages_is_left_alone(monkeypatch):
    own = types.ModuleType("pages")
    own.__file__ = None
    monkeypatch.setitem(sys.modules, "pages", own)
    with pytest.raises(ImportError, match="Rename"):
        milcore.show("emdd")
