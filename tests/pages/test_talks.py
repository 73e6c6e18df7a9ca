"""The lecture, a talk of one's own, and what goes into an offline file."""

import json
import re

import pytest
from markupsafe import Markup

from milcore import BagSet, DataError
from milcore.datasets import make_concept
from pages.common.settings import LAST_FRAME
from pages.kit.migrate import migrate_link
from pages.kit.settings import view
from pages.teaching.lessons import run, shelf
from pages.teaching.lessons.file import read_lesson
from pages.teaching.talks import mine, thumbnails
from pages.teaching.talks.corner import ADDABLE
from pages.teaching.talks.offline import offline_file
from pages.teaching.talks.writing import write_lesson
from tests.harness import (
    ROOT,
    act,
    component_data,
    control,
    healthy,
    open_page,
    open_step,
    press,
    state,
    with_data,
)
from tests.talks import HOSTILE, LESSON, TALK, frames_of, hostile_talk, packed_in, picture

LECTURE = shelf.read(shelf.BUNDLED["lecture"])
OWN = BagSet([[[0, 1], [2, 2]], [[3, 4]], [[5, 1]], [[7, 7]]], list("abab"), ["<b>one", "two", "x", "y"])
# By step, what the page must say in the frame that answers, for the answer to be right.
REASONS = {
    "Objects that are sets of points": "Every spoiled barrel has an apple",
    "Neither a vector nor a sequence": "equal bags give different vectors",
    "Aggregation on other bags": "Every bag collapses.*no clear difference",
    "Single link, SMD and Hausdorff": "b₁ an outlier: minmin stays.* from 3 to 4.* from 4 to 11",
    "Is single link a metric?": "^Identity fails",
    "Is SMD a metric?": "^Triangle inequality fails",
    "The minimal matching distance": "^1 instance is left over.*penalty",
    "The Hungarian method": r"^A pairing[^.]*\. 3 lines",
    "The Hungarian method, with two rounds": "^Subtract 1 .* add it where two lines cross",
    "Kernel PCA and an SVM": "20 of 20 unseen bags right",
    "Known concepts: two stages": "^Count them",
    "Real bags: the ink of a 3 and of an 8": r"minmin .*: 0\.$",
    "The nᵏ candidate regions": "^There are 256 ways",
    "EM-DD: a point h, and how well it fits": "only a bag's best p counts",
    "EM-DD, round by round": r"^M-step, round 1\. .* pull ★ h and its ring",
    "Does the start matter?": "After [1-9] moves.* it is stuck",
    "Citation-kNN": "^Nearness is not mutual",
    "k-medoids": "joins its nearest medoid",
    "The distance decides": r"clusters of (?!4 \+ 4 \+ 4)",
    "MI-EM: each video's summary vector": "^Count the colours",
    "MI-EM, steps 2 and 3: the cluster model": "video 5 moves from B to A",
    "MI-EM on 400 videos": r"^(39\d|400) of 400",
    "Which distance separates the classes?": r"^Where all decide, meanmin gets 20 of 20 .* minmin 1\d",
    "From minmin to Hausdorff on one dial": r"peaks at \d+, at t = −0\.\d",
    "Which method when": "^Where one instance decides, look for its place, or at the closest pair",
}


def exported(text):
    return packed_in(offline_file(read_lesson(text.encode(), shelf.PAGES)))


def my_talk(app):
    own = state(app).kept.get(shelf.Own)
    return own and own.lessons.get(shelf.MINE)


def titles(app):
    return [step.title for step in my_talk(app).steps]


def on_my_talk(app):
    app.query_params.clear()
    return healthy(app.switch_page("pages/talk.py").run())


def tool(app, name):
    return next(
        each
        for each in (*app.text_input, *app.text_area, *app.selectbox, *app.toggle, *app.file_uploader)
        if re.fullmatch(rf"{name}-\d+-\d+", each.key)
    )


def open_file(app, content):
    return healthy(tool(app, "file").set_value(("talk.toml", content, "application/toml")).run())


def test_each_scene_of_the_lecture_has_its_frames_and_bears_its_answer_out():
    content = offline_file(LECTURE)
    assert len(content) <= 8_000_000
    talk = packed_in(content)
    screens = [screen for screen in talk["screens"] if screen["name"].isdecimal()]
    assert {step.title for step in LECTURE.steps if step.question} == REASONS.keys()
    unfounded, presses = [], 0
    for step, screen in zip(LECTURE.steps, screens, strict=True):
        frames = [None] if step.slide else frames_of(talk, screen)
        if not step.optional:
            presses += len(frames[step.frames[0] - 1 : step.frames[1]]) + bool(step.question)
        if step.slide:
            continue
        scene = json.loads(talk["contents"][screen["stage"]["content"]])["name"]
        assert scene == step.show.settings.get("scene", scene), step.title
        assert step.frames[1] == LAST_FRAME or step.frames[1] <= len(frames), step.title
        if step.question:
            said = " ".join(frame["sentence"] for frame in frames[step.question.before - 1 : step.frames[1]])
            if not re.search(REASONS[step.title], words := Markup(said).striptags()):
                unfounded.append(f"{step.title}: {words}")
    assert not unfounded, "\n".join(unfounded)
    assert presses <= 145
    said = [frame["sentence"] for content in talk["contents"] for frame in json.loads(content)["frames"]]
    assert not [words for words in said if re.search(r"(?i)\b(click|drag|tap)\b|can you do better", words)]


def test_the_lecture_shows_its_own_data_and_gives_the_visitors_back():
    app = with_data("start", OWN, scene="story", ground="manhattan")
    press(app, "lecture")
    assert state(app).shared == {"lesson": "lecture.objects-that-are-sets-of-points", "present": "1"}
    assert state(app).last_run.study is None
    app.query_params.clear()
    app.query_params.update(data="upload", scene="look")
    assert list(state(healthy(app.switch_page("pages/data.py").run())).last_run.study.data.ids) == list(
        OWN.ids
    )


@pytest.mark.parametrize("link", ["lecture.14", "lecture.the-hungarian-method"])
def test_a_link_opens_a_scene_of_the_lecture_by_its_name_or_by_its_released_number(link):
    app = open_step(link)
    assert (state(app).page, state(app).last_run.settings.scene) == ("matching", "steps")
    assert component_data(app, "talk")[0]["screen"]["title"] == "The Hungarian method"


def test_every_released_step_of_the_lecture_is_still_there():
    released = shelf.read(ROOT / "tests" / "released" / "lecture.toml")
    for number, step in enumerate(released.steps, 1):
        anchor = migrate_link("lessons", {"lesson": f"lecture.{number}"})[1]["lesson"].removeprefix(
            "lecture."
        )
        assert LECTURE.steps[LECTURE.anchors.index(anchor)].title == step.title


def test_views_are_added_captioned_reordered_deleted_and_reopened():
    app = open_page("matching", data="two-bags", penalty=7, scene="steps", frame=4)
    press(press(app, "add-scene"), "add-frame")
    whole, still = my_talk(app).steps
    assert (whole.frames, still.frames) == ((1, LAST_FRAME), (4, 4))
    assert whole.show.settings == {"data": "two-bags", "penalty": "7", "scene": "steps", "frame": "1"}
    on_my_talk(app)
    act(app, tool(app, "title").set_value("Second"))
    act(app, tool(app, "caption").set_value(HOSTILE))
    act(app, tool(app, "position").set_value(0))
    assert titles(app) == ["Second", whole.title]
    assert titles(press(app, "delete")) == [whole.title]
    assert titles(press(app, "undo")) == ["Second", whole.title]

    after_a_restart = open_file(open_page("talk"), write_lesson(my_talk(app)))
    assert my_talk(after_a_restart) == my_talk(app)
    press(after_a_restart, "give")
    assert state(after_a_restart).link_settings().items() >= {"penalty": "7", "frame": "4"}.items()
    caption = component_data(after_a_restart, "talk")[0]["screen"]["caption"]
    assert "<" not in caption and Markup(caption).unescape() == HOSTILE


def test_a_talk_starts_from_the_lecture_or_from_nothing():
    app = press(open_page("talk"), "from-lecture")
    assert my_talk(app).steps == LECTURE.steps
    assert my_talk(press(app, "clear")) is None
    assert my_talk(press(app, "undo")).steps == LECTURE.steps


def test_a_view_of_an_upload_says_that_it_carries_the_data_and_does():
    app = with_data("data", OWN, scene="look", bag=1)
    assert any("will carry that data" in each.value for each in app.markdown)
    on_my_talk(press(app, "add-scene"))
    assert "carries your own data" in app.info[0].value
    kept = component_data(app, "memory")[0]
    assert "upload" not in kept["forAllTabs"] + kept["forThisTab"]

    elsewhere = press(open_file(open_page("talk"), write_lesson(my_talk(app))), "give")
    study = state(elsewhere).last_run.study
    assert study.private and study.data.fingerprint == OWN.fingerprint
    talk = packed_in(offline_file(my_talk(app)))
    assert "&lt;b&gt;one" in frames_of(talk, talk["screens"][0])[0]["sentence"]


def test_a_view_of_new_bags_is_refused_rather_than_added_without_them():
    app = open_page("predict", data="concept", bags=20, classifier="mean")
    content = ("new.csv", b"bag,x1,x2\na,0,1\na,2,2\nb,1,1\n", "text/csv")
    press(healthy(app.file_uploader(key="new-file").set_value(content).run()), "add-scene")
    assert "cannot carry new bags" in app.error[0].value and my_talk(app) is None
    press(control(app, "show").set_value("mistakes").run(), "add-scene")
    assert len(my_talk(app).steps) == 1


def test_a_thumbnail_of_an_upload_uses_what_its_page_has_computed(monkeypatch):
    app = with_data("predict", make_concept(20, 3, random_state=0), classifier="mean")
    on_my_talk(press(app, "add-scene"))
    monkeypatch.setattr(
        "milcore.classify.base.BagClassifier.fit", lambda *_, **__: pytest.fail("It was fitted again.")
    )
    assert "stage" in thumbnails.thumbnail(component_data(app, "sorter")[0]["tiles"][0]["key"])


@pytest.mark.parametrize(
    ("content", "message"),
    [(TALK[:-20], "not valid TOML"), (TALK + "#\n" * 250_000, "500 kB"), ("", "not a lesson")],
    ids=["cut", "oversized", "empty"],
)
def test_a_refused_file_leaves_the_talk(content, message):
    app = open_file(open_page("talk"), hostile_talk().encode())
    open_file(app, content.encode())
    assert message in app.error[0].value and "stays as it was" in app.error[0].value
    assert titles(app) == [HOSTILE, HOSTILE]


def test_the_button_makes_the_offline_file():
    app = press(open_file(open_page("talk"), TALK.encode()), "export-mine")
    assert any("Download the offline file" in each.proto.label for each in app.get("download_button"))


def test_a_lessons_task_becomes_a_reveal_with_its_live_numbers():
    questions = [screen["question"] for screen in exported(LESSON)["screens"]]
    assert [question["state"] for question in questions] == ["open", "answered"] * 2
    assert re.search(r"falls to <b>[3-6]\d</b>", questions[1]["explain"])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (LESSON.replace("auc < 0.65", "auc > 0.95"), "Step 2: The claim “auc > 0.95” does not hold"),
        (TALK.replace("two-bags", "file:gone.csv"), "Step 1: The data “file:gone.csv” is not here"),
    ],
    ids=["claim", "data"],
)
def test_what_would_be_wrong_offline_is_refused(text, message):
    with pytest.raises(DataError, match=message):
        exported(text)


@pytest.mark.parametrize("page", ADDABLE)
def test_every_page_that_can_be_added_can_be_exported(page):
    (screen, *_) = exported(f'format = 2\ntitle = "t"\n[[step]]\nshow = {{ page = "{page}" }}')["screens"]
    assert screen["stage"]


SLIDES = """format = 2
title = "Slides"
[[step]]
title = "Aside"
optional = true
text = "Skipped"
[[step]]
part = "One"
title = "First"
text = "A bag $B$"
notes = "My secret"
[[step]]
title = "Detour"
optional = true
show = { page = "start" }
[[step]]
part = "Two"
title = "Last"
show = { page = "start" }
frames = [2, 3]
"""


def test_a_slide_takes_the_pages_place_and_the_key_skips_optional_steps():
    app = press(open_file(open_page("talk"), SLIDES.encode()), "give")
    (guide,) = component_data(app, "talk")
    assert "A bag" in guide["screen"]["slide"] and not app.title
    assert guide["screen"]["next"]["title"] == "Last" and "previous" not in guide["screen"]
    assert [step["optional"] for step in guide["outline"]["steps"]] == [True, False, True, False]
    assert "secret" not in repr(guide)


def test_only_the_lecturers_file_has_the_notes():
    talk = read_lesson(SLIDES.encode(), shelf.PAGES)
    assert "secret" not in repr(packed_in(offline_file(talk)))
    assert packed_in(offline_file(talk, with_notes=True))["screens"][1]["notes"] == "My secret"


def test_a_picture_is_inserted_after_the_chosen_step_and_a_damaged_one_is_refused():
    app = open_file(open_page("talk"), SLIDES.encode())
    act(app, tool(app, "picture").set_value(("cut.png", picture()[:-40], "image/png")))
    assert "damaged" in app.error[0].value and len(titles(app)) == 4
    act(app, tool(app, "picture").set_value(("cells.png", picture(), "image/png")))
    assert titles(app) == ["Aside", "cells", "First", "Detour", "Last"]
    assert read_lesson(write_lesson(my_talk(app)), shelf.PAGES) == my_talk(app)


def test_a_question_is_written_and_taken_away_in_the_form():
    app = open_file(open_page("talk"), TALK.encode())
    for name, value in [("ask", "Which?"), ("choices", "This\nThat"), ("answer", "That"), ("frames", "6")]:
        act(app, tool(app, name).set_value(value))
    question = my_talk(app).steps[0].question
    assert (question.ask, question.choices, question.answer, question.before) == (
        "Which?",
        ("This", "That"),
        1,
        6,
    )
    assert my_talk(act(app, tool(app, "ask").set_value(""))).steps[0].question is None


@pytest.fixture
def desk(monkeypatch):
    """A visitor with the talk SLIDES, and no page."""
    visitor = view.View()
    monkeypatch.setattr(view, "current", lambda: visitor)
    mine.replace_with(read_lesson(SLIDES.encode(), shelf.PAGES))


@pytest.mark.parametrize(
    ("action", "numbers", "outcome"),
    [
        (mine.move, (1, 3), "Aside One:Detour Two:Last First"),
        (mine.move, (3, 1), "Aside One:Last First Detour"),
        (mine.delete, (1,), "Aside One:Detour Two:Last"),
        (mine.move_part, (2, 0), "Two:Last Opening:Aside One:First Detour"),
    ],
)
def test_a_part_keeps_its_heading_whichever_step_moves(desk, action, numbers, outcome):
    before = mine.talk()
    action(*numbers)
    assert " ".join(f"{step.part}:{step.title}".lstrip(":") for step in mine.talk().steps) == outcome
    mine.undo()
    assert mine.talk() == before


def test_a_thumbnail_is_the_steps_last_frame_and_only_for_a_known_key(desk):
    _, slide, _, scene = thumbnails.offer(mine.talk())
    assert "A bag" in thumbnails.thumbnail(slide)["slide"]
    (frame,) = json.loads(thumbnails.thumbnail(scene)["stage"]["content"])["frames"]
    assert "The barrel is now a" in frame["sentence"]
    assert thumbnails.thumbnail("guessed") == {}


def test_a_what_if_carries_on_past_a_slide_until_the_data_changes(desk):
    steps = [
        {"show": {"page": "distances", "data": name}}
        for name in ("two-bags", "two-bags", "letters", "two-bags")
    ]
    mine.change([steps[0], {"text": "Between"}, *steps[1:]])
    run.start(shelf.MINE, mine.talk())
    view.update(edits="1~m0_0_9_9")
    seen = []
    for index in range(1, 5):
        run.go_to(view.kept(run.Course).run, index)
        seen.append(view.current().shared.get("edits"))
        assert not view.current().given_edits
    assert seen == [None, "1~m0_0_9_9", None, None]


def test_an_exported_exercise_has_its_givens():
    talk = exported('format = 2\ntitle = "t"\n[[step]]\nshow = { page = "exercises", task = "emdd" }')
    assert "The concept has h =" in frames_of(talk, talk["screens"][0])[0]["note"]
