"""The lecture as one file, opened from disk with the network off."""

import re
from xml.etree import ElementTree

import pytest

from milcore.cli import main
from pages.teaching.lessons import shelf
from tests.browser.walking import check_lecture, there_and_back

LECTURE = shelf.read(shelf.BUNDLED[shelf.LECTURE])
HUNGARIAN = LECTURE.anchors.index("the-hungarian-method") + 1


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    path = tmp_path_factory.mktemp("offline") / "lecture.html"
    assert main(["export", "lecture", "-o", str(path)]) == 0
    return path


@pytest.fixture
def open_file(file, new_visitor):
    def open_at(anchor="", **context):
        page = new_visitor(file.as_uri(), offline=True, reduced_motion="reduce", **context).page
        page.goto(f"{file.as_uri()}#{anchor}")
        page.wait_for_selector(".mil-talk[data-step]")
        return page

    return open_at


def test_one_key_gives_the_whole_lecture(file, open_file):
    assert file.stat().st_size <= 8e6
    check_lecture(there_and_back(open_file(width=1280, height=720)), LECTURE)


@pytest.mark.parametrize(
    ("choice", "mark"), [("Its average apple", "Not quite."), ("One particular", "Right.")]
)
def test_a_question_is_marked_by_touch_on_a_phone(open_file, choice, mark):
    page = open_file("1-5", width=390, height=844, has_touch=True)
    page.get_by_role("button", name="Next", exact=True).tap()
    page.get_by_role("button", name=choice).tap()
    assert mark in page.locator(".mil-question").inner_text()
    assert page.evaluate("document.documentElement.scrollWidth") <= 390


def test_the_outline_jumps_and_the_glossary_explains(open_file):
    page = open_file()
    page.get_by_role("button", name="Outline").click()
    page.get_by_role("button", name="Restarts").click()
    page.get_by_role("heading", name="Restarts").wait_for()
    assert page.url.endswith(f"#{[step.title for step in LECTURE.steps].index('Restarts') + 1}")
    page.get_by_role("button", name="Glossary").click()
    assert "silhouette" in page.get_by_role("dialog", name="Glossary").inner_text().lower()


def test_a_step_is_saved_with_its_caption(open_file):
    page, saved = open_file(f"{HUNGARIAN}-3"), {}
    for kind in ("SVG", "PNG"):
        page.get_by_label("Save this step as a picture").click()
        with page.expect_download() as download:
            page.get_by_role("button", name=kind).click()
        saved[kind] = download.value.path().read_bytes()
    words = " ".join(ElementTree.fromstring(saved["SVG"]).itertext())
    assert "The Hungarian method" in words and "each row's minimum" in words
    assert saved["PNG"].startswith(b"\x89PNG")


def test_the_handout_puts_each_question_over_the_frame_that_answers_it(open_file):
    page = open_file()
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    sheets = page.locator(".mil-handout section").all_text_contents()
    assert {int(text.split()[0]) for text in sheets} == set(range(1, len(LECTURE.steps) + 1))
    asked, ended = (text for text in sheets if text.startswith(f"{HUNGARIAN} "))
    assert "How few rows" in asked and "3 lines" in asked
    assert "How few rows" not in ended and "matching distance" in ended
    assert not page.locator(".mil-handout .katex-error").count()
    assert len(re.findall(rb"/Type /Page\b", page.pdf(prefer_css_page_size=True))) == len(sheets)
