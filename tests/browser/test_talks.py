"""A talk under what happens in a hall: clicks, drags, reloads and a second tab."""

from playwright.sync_api import expect

from pages.teaching.lessons import shelf
from tests.talks import picture

PATIENCE = {"timeout": 120_000}
HUNGARIAN = shelf.read(shelf.BUNDLED[shelf.LECTURE]).anchors.index("the-hungarian-method") + 1


def add_step(visitor, name, count, **settings):
    page = visitor.open(name, **settings).page
    page.get_by_role("button", name="Add to my talk").click()
    page.get_by_text(f"My talk has {count - 1} step").wait_for()
    page.get_by_role("button", name="Add only this step of it").click()
    page.get_by_text(f"My talk has {count} step").wait_for()
    return visitor.settle()


def at_step(visitor, number):
    visitor.page.wait_for_selector(f".mil-talk[data-step='{number}']")
    return visitor.settle().page


def test_a_talk_of_ones_own_outlasts_a_reload_while_it_is_given(visitor):
    add_step(visitor, "emdd", 1)
    add_step(visitor, "matching", 2, scene="steps", frame=3)
    visitor.open("talk").page.get_by_role("button", name="Give the talk").click()
    at_step(visitor, 1).keyboard.press("PageDown")
    at_step(visitor, 2).reload()
    at_step(visitor, 2)
    assert visitor.stage("steps").get_attribute("data-frame") == "3"
    visitor.page.keyboard.press("PageUp")
    assert "/emdd" in at_step(visitor, 1).url


def test_a_link_to_somebody_elses_talk_says_so(visitor):
    visitor.open("matching", lesson="mine.2").page.get_by_text("lesson is not here").wait_for()


def test_two_tabs_share_one_talk(visitor):
    first = add_step(visitor, "emdd", 1).open("talk").page
    visitor.page = visitor.context.new_page()
    add_step(visitor, "matching", 2)
    expect(first.locator(".mil-tile")).to_have_count(2, **PATIENCE)
    first.get_by_label("Caption").first.fill("Look here")
    first.keyboard.press("Enter")
    first.wait_for_function("localStorage['milcore memory'].includes('Look here')")
    assert visitor.open("talk").page.get_by_label("Caption").input_value() == "Look here"


def test_a_drawing_comes_back_after_a_jump_and_a_reload_in_the_lecture(visitor):
    page = visitor.open("start", data="drawn", edits="1~n1_1_1~n0_2_2", scene="story").page
    page.get_by_role("button", name="Follow the lecture").click()
    at_step(visitor, 1).get_by_role("button", name="Outline").click()
    page.get_by_role("button", name="A data set of bags").click()
    at_step(visitor, 7).reload()
    at_step(visitor, 7).get_by_role("button", name="Leave").click()
    page.get_by_role("heading", name="Lessons").wait_for()
    assert "edits=1~n1_1_1~n0_2_2" in visitor.settle().page.url.replace("%7E", "~")


def test_a_drag_takes_the_question_away(visitor):
    visitor.page.goto(f"{visitor.address}/lessons?lesson=lecture.14")
    page = at_step(visitor, HUNGARIAN)
    x, y = visitor.shape("B 0")
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x - 200, y + 100, steps=6)
    page.mouse.up()
    page.wait_for_url("**edits=*")
    visitor.settle()
    for _ in range(6):
        page.keyboard.press("PageDown")
        assert page.locator(".mil-question").inner_text() == ""


def test_the_controls_open_below_the_bar(visitor):
    visitor.page.goto(f"{visitor.address}/lessons?lesson=lecture.14")
    page = at_step(visitor, HUNGARIAN)
    page.get_by_role("button", name="The page's controls").click()
    bar = page.locator(".mil-talk-bar").bounding_box()
    assert page.get_by_role("button", name="Copy link").bounding_box()["y"] >= bar["y"] + bar["height"]


def downloaded(page, name):
    with page.expect_download() as started:
        page.get_by_role("button", name=name).first.click()
    return started.value.path().read_bytes()


def test_a_download_straight_after_typing_has_what_was_typed(visitor):
    page = add_step(visitor, "matching", 1).open("talk").page
    for caption in ("First words", "Second thoughts", "Third time"):
        page.get_by_label("Caption").fill(caption)
        assert caption.encode() in downloaded(page, "Save")
        assert "Saved to a file" in visitor.settle().text()
    for title in ("Early title", "Late title"):
        page.get_by_label("The talk's title").fill(title)
        assert f"<title>{title}<".encode() in downloaded(page, "Download the offline file")
    assert "Not saved to a file" in visitor.settle().text()


def test_undo_goes_back_through_a_double_click_and_past_a_new_visit(visitor):
    page = add_step(visitor, "matching", 1).open("talk").page
    tiles = page.locator(".mil-tile")
    page.get_by_role("button", name="Start from the lecture").dblclick(delay=150)
    tiles.nth(20).wait_for()
    visitor.settle().page.get_by_role("button", name="Undo").click()
    expect(tiles).to_have_count(1, **PATIENCE)
    add_step(visitor.settle(), "emdd", 2).page.get_by_role("link", name="open it").click()
    expect(tiles).to_have_count(2, **PATIENCE)
    visitor.settle().page.reload()
    page.get_by_role("button", name="Undo").wait_for()
    visitor.settle().page.get_by_role("button", name="Undo").click()
    expect(tiles).to_have_count(1, **PATIENCE)
    visitor.settle().page.get_by_role("button", name="Redo").click()
    expect(tiles).to_have_count(2, **PATIENCE)


def test_slides_are_written_dragged_into_place_given_and_kept(visitor):
    page = add_step(visitor, "matching", 1).open("talk").page
    tiles = page.locator(".mil-tile")
    page.get_by_role("button", name="Add text").click()
    words = r"<img src=x> $\frac12$ $\htmlStyle{background:url(//a.test/x)}{y}$"
    page.get_by_label("Text, as Markdown").fill(words)
    # Leaving the field for another tile must keep what was typed.
    tiles.first.click()
    visitor.settle().page.get_by_role("button", name="Add a picture").click()
    file = {"name": "cells.png", "mimeType": "image/png", "buffer": picture()}
    page.locator("input[type=file]").set_input_files(file)
    expect(tiles).to_have_count(3, **PATIENCE)
    visitor.settle()
    tiles.nth(2).drag_to(tiles.first)
    expect(tiles.first).to_contain_text("1 · A slide", **PATIENCE)
    for shown in (".mfrac", "svg", "img"):
        page.locator(f".mil-tile .mil-thumbnail {shown}").first.wait_for(state="attached")

    visitor.settle().open("talk").page.get_by_role("button", name="Give the talk").click()
    slide = at_step(visitor, 1).locator(".mil-slide")
    assert "<img src=x>" in slide.inner_text() and slide.locator(".mfrac").count() == 1
    assert not slide.locator('[style*="url"]').count()
    page.keyboard.press("PageDown")
    page.keyboard.press("PageDown")
    assert at_step(visitor, 3).locator(".mil-slide img").evaluate("image => image.naturalWidth") == 300
