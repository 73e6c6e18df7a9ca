"""Stored links, lessons, talks and printed sheets, with what they must show.

A score that a better method changes may be pinned anew. Settings and exact mathematics may not.
"""

import json
import tomllib
from difflib import SequenceMatcher
from pathlib import Path
from urllib.parse import parse_qsl

import numpy as np
import pytest
from markupsafe import Markup

from pages.common.compute import Compute
from pages.kit.migrate import scene_of_anchor
from pages.teaching.lessons import shelf
from pages.teaching.lessons.views import screen_of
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


def test_the_stored_lecture_opens_each_step_on_the_frames_that_it_meant():
    """lecture.json holds what each named frame said. It may be reworded, but none may be more like it."""
    written = tomllib.loads((HERE / "lecture.toml").read_text("utf-8"))["step"]
    said = json.loads((HERE / "lecture.json").read_text("utf-8"))
    lecture, compute = shelf.read(HERE / "lecture.toml"), Compute()
    for step, table, frames in zip(lecture.steps, written, said, strict=True):
        screen, settings = screen_of(lecture, step.show, compute)
        assert (step.title, step.show.page) == (table["title"], table["show"]["page"])
        assert settings.scene == table["show"].get("scene", settings.scene)
        assert (step.question and step.question.ask) == table.get("ask")
        today = [Markup(frame.sentence).striptags().split() for frame in screen.frames]
        for number, words in frames.items():
            likeness = [SequenceMatcher(None, words.split(), each).ratio() for each in today]
            assert likeness[int(number) - 1] == max(likeness), f"{step.title}, frame {number}"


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
