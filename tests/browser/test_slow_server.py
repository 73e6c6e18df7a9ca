"""Settings never change by themselves, even while the server's answers come two seconds late."""

from urllib.parse import parse_qsl, urlsplit

import pytest

LATE = """
const own = Object.getOwnPropertyDescriptor(WebSocket.prototype, "onmessage")
const late = (listener) => (event) => setTimeout(listener, window.lateness ?? 0, event)
const listen = WebSocket.prototype.addEventListener
WebSocket.prototype.addEventListener = function (type, listener, ...rest) {
  listen.call(this, type, type === "message" ? late(listener) : listener, ...rest)
}
Object.defineProperty(WebSocket.prototype, "onmessage", { set(f) { own.set.call(this, late(f)) } })
"""


@pytest.fixture
def slow(visitor):
    visitor.page.add_init_script(LATE)

    def open_slowly(name, **settings):
        visitor.open(name, **settings).page.evaluate("window.lateness = 2000")
        return visitor

    return open_slowly


def settled_settings(visitor):
    return dict(parse_qsl(urlsplit(visitor.settle(2600).page.url).query))


def test_a_click_in_a_picture_is_not_undone_by_the_menu_of_the_same_setting(slow):
    visitor = slow("data")
    visitor.page.mouse.click(*visitor.shape("card 2"))
    visitor.page.wait_for_timeout(1000)
    assert "Marked: bag 1 " in visitor.text(), "the answer should still be on its way"
    assert settled_settings(visitor)["bag"] == "3"
    assert "Marked: bag 3 " in visitor.text()


def test_the_menu_can_go_back_to_its_value_from_before_a_click(visitor):
    page = visitor.open("data").page
    page.mouse.click(*visitor.shape("card 2"))
    visitor.settle().page.get_by_role("combobox", name="Bag").click()
    page.get_by_role("option", name="1 (positive)", exact=True).click()
    assert "Marked: bag 1 " in visitor.settle().text()


def test_a_seed_typed_without_enter_and_a_drawing_follow_to_the_next_page(slow):
    edits = "1~n1_1_1~n0_2_2"
    visitor = slow("data", data="drawn", edits=edits)
    visitor.page.locator(".mil-data-button").click()
    visitor.page.get_by_label("Seed", exact=True).fill("42")
    visitor.menu_entry("matching").click()
    visitor.page.get_by_role("heading", name="Matching").wait_for()
    assert settled_settings(visitor).items() >= {"seed": "42", "data": "drawn", "edits": edits}.items()


def test_presses_made_while_the_next_scene_is_on_its_way_count_there(slow):
    visitor = slow("background", scene="musk")
    for _ in range(3):
        visitor.page.keyboard.press("PageUp")
    visitor.stage("sets").wait_for()
    assert settled_settings(visitor).items() >= {"scene": "sets", "frame": "3"}.items()


def test_back_after_a_second_upload_gives_the_first_file_its_edits(visitor, tmp_path):
    page = visitor.open("data", scene="upload").page
    for name, size in (("first", 3), ("second", 5)):
        rows = [
            f"{name}{bag},{bag % 2},{bag + row}.5,{row * bag}.25" for bag in range(6) for row in range(size)
        ]
        (tmp_path / f"{name}.csv").write_text("\n".join(["bag,label,x,y", *rows]))
        visitor.menu_entry("data").click()
        visitor.settle().scene("Upload a file").upload(tmp_path / f"{name}.csv")
        page.get_by_role("button", name="Use this data").click()
        visitor.settle().menu_entry("data").click()
        visitor.settle().scene("Draw")
        if name == "first":
            assert "19 instances" in visitor.click("draw", 4, 9).text()
    assert "30 instances" in visitor.text()
    while "edits" not in page.url:
        page.go_back()
        visitor.settle()
    visitor.shows_data("Yours: first.csv, edited")
    assert "19 instances" in visitor.scene("Draw").text()
