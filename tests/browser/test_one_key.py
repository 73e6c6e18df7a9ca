"""Page Down gives every page and the lecture, and Page Up goes back exactly."""

import pytest

from pages.teaching.lessons import shelf
from tests.browser.walking import check_lecture, there_and_back, walk
from tests.harness import PAGES


@pytest.fixture
def lecturer(new_visitor):
    return new_visitor(width=1280, height=720, reduced_motion="reduce")


@pytest.mark.parametrize("name", [name for name in PAGES if name != "reference"])
def test_each_step_of_each_scene_is_reached_and_on_screen(returning, name):
    returning.page.set_viewport_size({"width": 1280, "height": 720})
    page = returning.open(name, present=1).page
    tabs = page.locator(".mil-tabs button").all_text_contents() or [""]
    states = there_and_back(page)
    assert list(dict.fromkeys(state["scene"] for state in states)) == tabs
    for tab in tabs:
        own = [state for state in states if state["scene"] == tab]
        assert [state["frame"] for state in own] == list(range(1, own[0]["frames"] + 1))
    returning.assert_quiet()


def test_a_page_of_text_is_scrolled_to_its_end(lecturer):
    page = lecturer.open("reference", present=1).page
    *_, last = walk(page)
    assert last["scrolled"] + 720 >= page.get_by_test_id("stMain").evaluate("node => node.scrollHeight") - 24


def test_the_key_applies_a_typed_matrix_and_goes_on(lecturer):
    page = lecturer.open("matching", scene="typed", frame=1, present=1).page
    page.locator("textarea").fill("1 2\n5 9")
    page.keyboard.press("PageDown")
    *_, last = walk(lecturer.settle().page)
    assert "lowest cost: 7" in last["words"]


def test_the_lecture_is_given_from_the_start_page(lecturer):
    page = lecturer.open("start").page
    page.get_by_role("button", name="Follow the lecture").click()
    page.wait_for_selector(".mil-talk[data-step='1']")
    check_lecture(there_and_back(lecturer.settle().page), shelf.read(shelf.BUNDLED[shelf.LECTURE]))


def test_a_press_waits_for_a_scene_whose_plotting_library_is_slow_to_load(lecturer):
    page, held = lecturer.open("distances", scene="why", frame=99, present=1).page, []
    page.route("**/plotly.min.js", lambda route: held.append(route))
    with page.expect_request("**/plotly.min.js"):
        page.keyboard.press("PageDown")
    page.keyboard.press("PageDown")
    page.wait_for_timeout(3000)
    held[0].continue_()
    assert lecturer.settle().stage("matrices").get_attribute("data-frame") == "2"
