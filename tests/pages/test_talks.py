"""The lecture, a talk of one's own, and what goes into an offline file."""

import json
import re

import pytest
from markupsafe import Markup

from milcore import BagSet, DataError
from pages.common.settings import LAST_FRAME
from pages.teaching.lessons import shelf
from pages.teaching.lessons.file import read_lesson
from pages.teaching.talks.corner import ADDABLE
from pages.teaching.talks.offline import offline_file
from pages.teaching.talks.writing import write_lesson
from tests.harness import act, component_data, healthy, open_page, open_step, press, state, with_data
from tests.talks import HOSTILE, LESSON, TALK, frames_of, hostile_talk, packed_in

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
    "Unknown concepts: add up the evidence": "Where they mix, its evidence is weak",
    "Does a molecule smell of musk?": "^One is enough",
    "The nᵏ candidate regions": "^There are 256 ways",
    "EM-DD: a point h, and how well it fits": "only a bag's best p counts",
    "EM-DD, round by round": r"^M-step, round 1\. .* pull ★ h and its ring",
    "Does the start matter?": "After [1-9] moves.* it is stuck",
    "Citation-kNN": "^Nearness is not mutual",
    "Clustering by distance": "k-means cannot",
    "The distance decides": r"clusters of (?!4 \+ 4 \+ 4)",
    "MI-EM, step 1: the instance model": "^Count the colours",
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
    return next(each for each in (*app.button, *app.text_input) if re.fullmatch(rf"{name}-\d+", each.key))


def open_file(app, content):
    return healthy(app.file_uploader[0].set_value(("talk.toml", content, "application/toml")).run())


def test_each_scene_of_the_lecture_has_its_frames_and_bears_its_answer_out():
    content = offline_file(LECTURE)
    assert len(content) <= 8_000_000
    talk = packed_in(content)
    screens = [screen for screen in talk["screens"] if screen["name"].isdecimal()]
    assert {step.title for step in LECTURE.steps if step.question} == REASONS.keys()
    unfounded = []
    for step, screen in zip(LECTURE.steps, screens, strict=True):
        frames = frames_of(talk, screen)
        scene = json.loads(talk["contents"][screen["stage"]["content"]])["name"]
        assert scene == step.show.settings.get("scene", scene), step.title
        assert step.frames[1] == LAST_FRAME or step.frames[1] <= len(frames), step.title
        if step.question:
            said = " ".join(frame["sentence"] for frame in frames[step.question.before - 1 : step.frames[1]])
            if not re.search(REASONS[step.title], words := Markup(said).striptags()):
                unfounded.append(f"{step.title}: {words}")
    assert not unfounded, "\n".join(unfounded)


def test_the_lecture_shows_its_own_data_and_gives_the_visitors_back():
    app = with_data("start", OWN, scene="story", ground="manhattan")
    press(app, "lecture")
    assert state(app).shared == {"lesson": "lecture.1", "present": "1"}
    assert state(app).last_run.study is None
    app.query_params.clear()
    app.query_params.update(data="upload", scene="look")
    assert list(state(healthy(app.switch_page("pages/data.py").run())).last_run.study.data.ids) == list(
        OWN.ids
    )


def test_a_link_opens_a_scene_of_the_lecture():
    step = LECTURE.steps[13]
    app = open_step("lecture.14")
    assert (state(app).page, state(app).last_run.settings.scene) == (
        step.show.page,
        step.show.settings["scene"],
    )
    assert component_data(app, "talk")[0]["screen"]["title"] == step.title


def test_views_are_added_captioned_reordered_deleted_and_reopened():
    app = open_page("matching", data="two-bags", penalty=7, scene="steps", frame=4)
    press(press(app, "add-scene"), "add-frame")
    whole, still = my_talk(app).steps
    assert (whole.frames, still.frames) == ((1, LAST_FRAME), (4, 4))
    assert whole.show.settings == {"data": "two-bags", "penalty": "7", "scene": "steps", "frame": "1"}
    on_my_talk(app)
    act(app, tool(app, "title-1").set_value("Second"))
    act(app, tool(app, "caption-1").set_value(HOSTILE))
    act(app, tool(app, "up-1").click())
    assert titles(app) == ["Second", whole.title]
    act(app, tool(app, "delete-1").click())
    assert titles(app) == ["Second"]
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
