"""Drawing on the Data page, by mouse, by touch and by keyboard."""

from urllib.parse import parse_qsl, urlsplit

import numpy as np

from pages.common.data.draft import Draft

TWO_BAGS = "1~n1_2_2~a0_4_2~n0_9_7~a1_11_7"


def drawn(visitor):
    """The drawing in the address bar, as each bag's class and points."""
    log = dict(parse_qsl(urlsplit(visitor.settle().page.url).query)).get("edits", "")
    return [(bag.code, bag.points.round(1).tolist()) for bag in Draft(None, log).bags]


def on_screen(visitor):
    points = (
        visitor.stage("draw")
        .locator(".mil-figure")
        .evaluate(
            "node => node.data.filter((t) => t.meta?.drag).flatMap((t) => t.x.map((x, i) => [x, t.y[i]]))"
        )
    )
    return sorted(np.round(points, 1).tolist())


def button(visitor, name):
    return visitor.stage("draw").get_by_role("button", name=name, exact=True)


def test_draw_label_drag_delete_and_undo(visitor):
    visitor.open("data", tab="draw").page.get_by_role("button", name="Start empty").click()
    visitor.page.get_by_text("The drawing is empty").wait_for()
    visitor.settle().click("draw", 2, 2).click("draw", 4, 2)
    button(visitor, "New bag").click()
    visitor.page.get_by_label("Label", exact=True).select_option(label="negative")
    visitor.click("draw", 9, 7).drag("draw", (4, 2), (5, 5))
    assert drawn(visitor) == [(1, [[2, 2], [5, 5]]), (0, [[9, 7]])]
    button(visitor, "Delete").click()
    visitor.click("draw", 2, 2)
    assert drawn(visitor) == [(1, [[5, 5]]), (0, [[9, 7]])]
    button(visitor, "Undo").click()
    visitor.page.keyboard.press("Control+z")
    assert drawn(visitor) == [(1, [[2, 2], [4, 2]]), (0, [[9, 7]])]
    assert on_screen(visitor) == [[2, 2], [4, 2], [9, 7]]


def test_twenty_fast_clicks_arrive_in_their_bags(visitor):
    visitor.open("data", tab="draw", data="drawn")
    # Neighbours are closer together than a click's reach, and must not be taken for picks.
    bags = [[[round(1 + 0.3 * instance, 1), 1 + 2 * bag] for instance in range(5)] for bag in range(4)]
    pixels = [[visitor.pixel("draw", *point) for point in bag] for bag in bags]
    box = button(visitor, "New bag").bounding_box()
    for bag in pixels:
        for pixel in [*bag, (box["x"] + 9, box["y"] + 9)]:
            visitor.page.mouse.click(*pixel)
    visitor.stage("draw").get_by_text("4 bags with 20 instances").wait_for()
    assert [points for _, points in drawn(visitor)] == bags


def test_fast_deletions_hit_what_was_clicked(visitor):
    visitor.open("data", tab="draw", data="drawn", edits=TWO_BAGS + "~a1_13_7", tool="delete")
    for pixel in [visitor.pixel("draw", *point) for point in [(2, 2), (4, 2), (4, 2), (9, 7), (13, 7)]]:
        visitor.page.mouse.click(*pixel)
    visitor.stage("draw").get_by_text("1 bag with 1 instance").wait_for()
    assert drawn(visitor) == [(0, [[11, 7]])]


def test_clicks_just_before_leaving_the_page_are_kept(visitor):
    visitor.open("data", tab="draw", data="drawn", edits=TWO_BAGS)
    box = visitor.page.get_by_role("link", name="Start").bounding_box()
    for pixel in [*(visitor.pixel("draw", x, 5) for x in range(1, 6)), (box["x"] + 9, box["y"] + 9)]:
        visitor.page.mouse.click(*pixel)
    visitor.page.get_by_role("heading", name="milcore").wait_for()
    visitor.settle().menu_entry("data").click()
    visitor.page.get_by_text("2 bags with 9 instances").wait_for()


def test_a_finger_adds_and_drags(new_visitor):
    visitor = new_visitor(width=390, height=844, has_touch=True, is_mobile=True)
    visitor.open("data", tab="draw", data="drawn", edits=TWO_BAGS)
    visitor.page.touchscreen.tap(*visitor.pixel("draw", 7, 1))
    start, end = (np.array(visitor.settle().pixel("draw", *point)) for point in [(9, 7), (9, 3)])
    screen = visitor.context.new_cdp_session(visitor.page)
    for kind, share in [("touchStart", 0), ("touchMove", 0.3), ("touchMove", 0.7), ("touchMove", 1)]:
        x, y = start + share * (end - start)
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]})
    screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    points = [point for _, bag in drawn(visitor) for point in bag]
    np.testing.assert_allclose(points, [[2, 2], [4, 2], [7, 1], [9, 3], [11, 7]], atol=0.11)


def test_the_table_does_the_same_by_keyboard(visitor):
    page = visitor.open("data", tab="draw", data="drawn").page
    page.get_by_label("x1 of a new instance").focus()
    for key in ["1", "Tab", "2", "Enter", "3", "Tab", "4", "Enter", "5", "Tab", "6", "Enter"]:
        page.keyboard.press(key)
    page.get_by_label("x1 of instance 3").wait_for()
    page.get_by_label("x1 of instance 1").focus()
    # Over both numbers of the first row, past its button, and on to the second row's button.
    for key in ["Control+a", "7", "Tab", "8", "Tab", "Tab", "Tab", "Tab", "Enter"]:
        page.keyboard.press(key)
    assert drawn(visitor) == [(1, [[7, 8], [5, 6]])]
    assert page.evaluate("document.activeElement.ariaLabel") == "x1 of instance 2"
    button(visitor, "New bag").press("Enter")
    page.get_by_label("Label", exact=True).press("ArrowUp")
    page.get_by_label("x1 of a new instance").focus()
    for key in ["4", "0", "Tab", "9", "Enter"]:
        page.keyboard.press(key)
    assert drawn(visitor) == [(1, [[7, 8], [5, 6]]), (0, [[40, 9]])]
    assert on_screen(visitor) == [[5, 6], [7, 8], [40, 9]]
