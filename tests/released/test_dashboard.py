"""Stored links, lessons, talks and printed sheets, with what they must show. The harness follows the code; this does not.

A score that a better method changes may be pinned anew. Settings and exact mathematics may not.
"""

import json
import tomllib
from pathlib import Path
from urllib.parse import parse_qsl

import numpy as np
import pytest

from pages.kit.migrate import scene_of_anchor
from tests.harness import every_fact, exercise, open_page, open_step, panel, press, state

HERE = Path(__file__).parent
LINKS = json.loads((HERE / "links.json").read_text("utf-8"))
LESSONS = {path.stem: tomllib.loads(path.read_text("utf-8")) for path in sorted(HERE.glob("lessons/*.toml"))}
STEPS = [(name, number) for name, lesson in LESSONS.items() for number in range(1, len(lesson["step"]) + 1)]
SHEETS = json.loads((HERE / "sheets.json").read_text("utf-8"))


@pytest.mark.parametrize("link", LINKS)
def test_a_link_shows_its_numbers(link):
    page, _, query = link.partition("?")
    app = open_page(page, **dict(parse_qsl(query)))
    assert app.title and not app.error and not app.warning
    shown = every_fact(app)
    for name, value in LINKS[link].items():
        if np.asarray(value).dtype.kind == "f":
            np.testing.assert_allclose(shown[name], value, rtol=2e-3, atol=1e-6, err_msg=name)
        else:
            assert np.asarray(shown[name]).tolist() == value, name


@pytest.mark.parametrize(("name", "number"), STEPS)
def test_a_lecturers_lesson_explains_each_step(name, number, monkeypatch):
    monkeypatch.setenv("MILCORE_DATA", str(HERE / "lessons"))
    step = LESSONS[name]["step"][number - 1]
    app = open_step(f"file:{name}.{number}")
    assert_shows(app, step["show"])
    assert panel(app, "ask")
    press(app, f"lesson-choice-{step['choices'].index(step['answer'])}" if "choices" in step else "lesson-do")
    assert_shows(app, step["then"] if "page" in step["then"] else step["show"] | step["then"])
    # The panel explains only while every claim holds.
    assert panel(app, "explain"), panel(app, "astray")


def assert_shows(app, setup):
    assert state(app).page == setup["page"] and not app.error
    assert "section" not in setup or state(app).texts["scene"] == scene_of_anchor(
        setup["page"], setup["section"]
    )


@pytest.mark.parametrize("sheet", SHEETS)
def test_a_printed_sheet_keeps_its_answers(sheet):
    task, seed = sheet.split()
    answers = [each.solution for each in exercise(task, int(seed)).questions]
    assert json.loads(json.dumps(answers, default=int)) == SHEETS[sheet]
