import tomllib

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from milcore import BagSet, DataError
from pages.kit.settings.view_file import SavedView
from pages.teaching.lessons import file
from pages.teaching.lessons.file import LessonStep, make_lesson, read_lesson
from pages.teaching.lessons.shelf import BUNDLED, PAGES
from pages.teaching.talks.writing import write_lesson
from tests.harness import ROOT
from tests.talks import LESSON, TALK

OWN = BagSet([[[0.1, 2]], [[3, 4], [5, 1 / 3]]], ["it's", "b\n[uploads]\n"], ["'", "\\"])


def read(text):
    return read_lesson(text.encode(), PAGES)


def with_own_data():
    step = {"show": {"page": "data", "data": "upload", "upload": "own"}}
    table = {"format": 2, "title": "Own", "step": [step]}
    return write_lesson(make_lesson(table, {"own": SavedView("data", {}, "o'clock.csv", OWN)}, PAGES))


def test_a_step_needs_only_its_page_and_may_ask():
    assert read('format = 2\ntitle = "t"\n[[step]]\nshow = { page = "start" }').steps[0].question is None
    step = read(TALK).steps[1]
    assert (step.frames, step.question.before, step.question.answer) == ((6, 8), 7, 1)


@pytest.mark.parametrize("path", sorted(ROOT.glob("tests/released/lessons/*")), ids=lambda path: path.stem)
def test_a_lesson_means_the_same_in_both_formats(path):
    text = path.read_text("utf-8")
    assert all(isinstance(step, LessonStep) for step in read(text).steps)
    assert read(text.replace("format = 1", "format = 2")) == read(text)


def test_format_1_has_not_gained_the_keys_of_a_talk():
    with pytest.raises(DataError, match="“caption” is not one of"):
        read(LESSON.replace("[[step]]", '[[step]]\ncaption = "x"'))


@pytest.mark.parametrize("name", BUNDLED)
def test_what_is_saved_opens_as_it_was(name):
    lesson = read_lesson(BUNDLED[name].read_bytes(), PAGES)
    assert read_lesson(write_lesson(lesson), PAGES) == lesson


@given(st.text(st.characters(exclude_categories=["Cs"]), max_size=400), st.integers(1, 8))
def test_any_setting_survives_saving(text, repeats):
    table = {"format": 2, "title": "t", "step": [{"show": {"page": "matching", "matrix": text * repeats}}]}
    assert read_lesson(write_lesson(make_lesson(table, {}, PAGES)), PAGES).table == table


@pytest.mark.parametrize("line_end", [b"\n", b"\r\n"])
def test_uploaded_data_travels_exactly_and_as_valid_toml(line_end):
    content = with_own_data().replace(b"\n", line_end)
    saved = read_lesson(content, PAGES).uploads["own"]
    assert (saved.title, list(saved.data.ids)) == ("o'clock.csv", list(OWN.ids))
    assert list(saved.data.labels) == list(OWN.labels)
    np.testing.assert_array_equal(np.vstack(saved.data.bags), np.vstack(OWN.bags))
    assert list(tomllib.loads(content.decode())["uploads"]) == ["own"]


def test_a_file_cut_anywhere_in_its_data_is_refused():
    content = with_own_data()
    for end in range(content.index(b"[uploads]"), len(content) - 1):
        with pytest.raises(DataError):
            read_lesson(content[:end], PAGES)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("frames = [5, 6]", "frames = [6, 5]", "Step 1: “frames” must be the first frame and the last"),
        ("frames = [5, 6]", "frames = [0, 5]", "counted from 1"),
        ("frames = [5, 6]", "frames = 5", "“frames” must be a list"),
        ("before = 7", "before = 9", "Step 2: “before” must be one of the step's frames"),
        ('answer = "3"', 'answer = "5"', "repeat exactly one of the choices"),
        ("ask =", "# ask =", "“ask” is missing"),
        ("caption =", "captoin =", "“captoin” is not one of"),
        ("frames = [5, 6]", 'text = "x"', "has no “show”"),
        ("frames = [5, 6]", "optional = 1", "“optional” must be true or false"),
        ("frames = [5, 6]", 'picture = "data:image/png;base64,AAAA"', "Step 1: The picture is damaged"),
        ("frames = [5, 6]", 'picture = "beside.png"', "an uploaded talk cannot bring"),
        ("frames = [5, 6]", f'picture = "data:image/png;base64,{"A" * 4_500_000}"', "4.5 MB"),
        ("MMD", "M" * 300, "“caption” must have 1 to 300"),
        ('page = "matching"', 'page = "talk"', "There is no page"),
        ('data = "two-bags"', 'data = "upload"', r"Step 1: Its data is missing from \[uploads\]"),
        ("before = 7", "[uploads]\nown = 'not a view file'", r"\[uploads\]: "),
        ("before = 7", '[[step]]\nshow = { page = "start" }\n' * 199, "1 to 200 entries"),
        ("before = 7", "#\n" * 250_000, "a talk 500 kB"),
    ],
    ids=lambda value: value[:20],
)
def test_a_faulty_talk_is_told_its_fault(old, new, message):
    assert old in TALK
    with pytest.raises(DataError, match=message):
        read(TALK.replace(old, new, 1))


def test_too_much_data_is_refused(monkeypatch):
    content = with_own_data()
    monkeypatch.setattr(file, "MOST_BYTES_WITH_DATA", len(content) - 1)
    with pytest.raises(DataError, match="a talk with data 100 MB"):
        read_lesson(content, PAGES)


@settings(max_examples=200)
@given(st.sampled_from([TALK.encode(), with_own_data()]), st.data())
def test_a_damaged_talk_is_read_or_refused(content, draws):
    start, length = draws.draw(st.integers(0, len(content))), draws.draw(st.integers(0, 20))
    patch = draws.draw(st.text("[]{}=.\"'1a\n", max_size=4)).encode()
    try:
        assert read_lesson(content[:start] + patch + content[start + length :], PAGES).steps
    except DataError as error:
        assert str(error)
