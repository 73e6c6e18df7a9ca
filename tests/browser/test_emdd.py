from urllib.parse import parse_qs, urlparse

import pytest


def setting(visitor, name):
    return parse_qs(urlparse(visitor.page.url).query).get(name, [""])[0]


def drag(visitor, key, end):
    visitor.page.mouse.move(*visitor.shape(key))
    visitor.page.mouse.down()
    visitor.page.mouse.move(*end, steps=6)
    visitor.page.mouse.up()
    return visitor.settle()


def test_the_sum_follows_the_dragged_star(visitor):
    visitor.open("emdd", scene="question", frame=5)
    drag(visitor, "plot star h", visitor.shape("plotinstance 0 3"))
    assert [*map(float, setting(visitor, "start").split(","))] == pytest.approx([7, 7], abs=0.1)
    assert float(visitor.page.locator('[data-key="nldd"]').first.text_content()) < 1.7
    assert setting(visitor, "frame") == "5"


def test_a_click_starts_a_new_run_and_an_instance_can_be_moved(visitor):
    visitor.open("emdd", scene="steps", frame=6)
    visitor.page.mouse.click(*visitor.shape("plotinstance 1 2"))
    assert "Start." in visitor.settle().text()
    assert [*map(float, setting(visitor, "start").split(","))] == pytest.approx([2, 4], abs=0.1)
    drag(visitor, "plotinstance 0 2", visitor.shape("plotinstance 6 3"))
    assert setting(visitor, "edits") and setting(visitor, "start")


def test_a_click_on_a_restart_holds(visitor):
    visitor.open("emdd", scene="restarts", frame=3)
    for number in (5, 2, 4):
        visitor.page.mouse.click(*visitor.shape(f"now {number}"))
        assert f"Restart {number} ends at" in visitor.settle().text()
    assert "begins at (9, 2)" in visitor.scene("Step by step").text()
