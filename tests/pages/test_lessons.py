import re

import pytest

from pages.common.compute import Compute
from pages.common.settings import as_text
from pages.scenes import page_named
from pages.teaching.lessons.file import LessonStep, read_lesson
from pages.teaching.lessons.shelf import BUNDLED
from tests.harness import (
    PAGES,
    act,
    control,
    healthy,
    open_page,
    open_step,
    panel,
    press,
    state,
)
from tests.talks import LESSON as EXAMPLE

LESSONS = {name: read_lesson(path.read_bytes(), PAGES) for name, path in BUNDLED.items()}
STEPS = [
    (name, number)
    for name, lesson in LESSONS.items()
    for number, step in enumerate(lesson.steps, 1)
    if isinstance(step, LessonStep)
]


def assert_is_shown(app, setup):
    assert state(app).page == setup.page
    assert not app.error
    assert state(app).texts["scene"] == setup.settings.get("scene", state(app).texts["scene"])
    # A page ignores a value that it does not know, and would show something else than the lesson says.
    for name, value in setup.settings.items():
        if name != "data" and (widget := control(app, name)):  # The chooser of data shows presets.
            assert as_text(widget.value) == value, name


def quoted_facts(app, step):
    run = state(app).last_run
    missing = step.quoted - run.facts.keys()
    return page_named(state(app).page).facts(run.study, run.settings, Compute(), missing) | run.facts


def take_step(app, step):
    assert_is_shown(app, step.show)
    assert panel(app, "ask") and not panel(app, "explain")
    before = {f"before.{name}": value for name, value in quoted_facts(app, step).items()}
    changes = dict(step.then.settings.items() - step.show.settings.items())
    if step.choices:
        press(app, f"lesson-choice-{step.answer}")
    elif all(control(app, name) for name in changes):
        for name, value in changes.items():
            widget = control(app, name)
            act(app, widget.set_value(type(widget.value or 0.0)(value)))
    else:
        press(app, "lesson-do")
    assert_is_shown(app, step.then)
    known = quoted_facts(app, step) | before
    for claim in step.claims:
        assert claim.holds(known), (claim.written, [each.value(known) for each in claim.references])
    assert step.explain.html(known) in panel(app, "explain")
    assert ("Right." in panel(app, "explain")) == bool(step.choices)


@pytest.mark.parametrize(("name", "number"), STEPS)
def test_every_claim_of_every_step_holds(name, number):
    take_step(open_step(f"{name}.{number}"), LESSONS[name].steps[number - 1])


def test_a_lecturers_lesson_is_taken_from_start_to_finish(tmp_path, monkeypatch):
    (tmp_path / "week 1.2.toml").write_text(EXAMPLE, "utf-8")
    (tmp_path / "broken.toml").write_text(EXAMPLE.replace("claims", "clams"), "utf-8")
    monkeypatch.setenv("MILCORE_DATA", str(tmp_path))
    app = open_page("lessons")
    assert "Step 1" in app.warning[0].value and "clams" in app.warning[0].value
    press(app, "start-file:week 1.2")
    for step in read_lesson(EXAMPLE.encode(), PAGES).steps:
        take_step(app, step)
        assert "auc < 0." in app.code[0].value
        press(app, "lesson-next")
    assert state(app).page == "lessons" and "lesson" not in app.query_params
    assert any("1 of 1 prediction right" in each.proto.body for each in app.get("html"))


def test_an_upload_stays_text_and_outlasts_a_faulty_one():
    app = open_page("lessons")
    hostile = EXAMPLE.replace("When centroids fail", "<img src=x>").replace('"Yes"', '"![](x)"')
    healthy(app.file_uploader[0].set_value(("mine.toml", hostile.encode(), "application/toml")).run())
    healthy(app.file_uploader[0].set_value(("next.toml", b"format = 9", "application/toml")).run())
    assert "not in format 1" in app.error[0].value
    assert not [button for button in open_page("lessons").button if button.key == "start-upload"]
    press(app, "start-upload")
    assert "&lt;img src=x&gt;" in panel(app, "title")
    assert "![]" not in app.button(key="lesson-choice-0").label


def test_a_students_own_change_withdraws_the_explanation_until_the_view_is_restored():
    app = press(open_step("rotten-apple.1"), "lesson-choice-1")
    assert "Not quite" in panel(app, "explain")
    assert panel(act(app, control(app, "seed").set_value(2)), "explain")
    act(app, control(app, "m").set_value(30))
    assert not panel(app, "explain") and re.search(r"change \(.*\bm\b", panel(app, "astray"))
    assert panel(press(app, "lesson-restore"), "explain")
    assert not panel(press(app, "lesson-leave"), "title")


def test_a_link_with_a_whole_view_keeps_it():
    app = open_page("data", lesson="rotten-apple.1", data="teams")
    assert control(app, "data").value == "teams" and panel(app, "astray")
    assert panel(press(app, "lesson-restore"), "ask")


@pytest.mark.parametrize("lesson", ["upload.1", "file:../pyproject.1", "nan", "."])
def test_a_link_to_no_lesson_says_so(lesson):
    app = open_page("reference", lesson=lesson)
    assert "lesson is not here" in app.warning[0].value and app.title


def test_a_step_beyond_the_end_is_the_last():
    assert f"step {len(LESSONS['bags'].steps)} of" in panel(open_step("bags.999"), "title")
