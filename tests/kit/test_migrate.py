"""Links and lessons of the first release, whose pages had no scenes."""

import pytest

from pages.kit.migrate import migrate_link, migrate_view
from pages.teaching.lessons.file import read_lesson
from tests.harness import PAGES, call_scene, open_page, state


@pytest.mark.parametrize(
    ("page", "old", "scene"),
    [
        ("distances", {"seed": "2"}, "separation"),
        ("distances", {"metric": "emd"}, "pair"),
        ("distances", {"check": "minmin"}, "metric"),
        ("distances", {"metric": "dial", "section": "dial"}, "dial"),
        ("data", {"tab": "draw"}, "draw"),
        ("matching", {"costs": "typed"}, "typed"),
        ("regions", {"method": "apr"}, "apr"),
        ("concepts", {"method": "bayes"}, "bayes"),
        ("miem", {"section": "bic"}, "bic"),
    ],
)
def test_a_view_opens_the_scene_that_it_was_about_and_keeps_no_old_name(page, old, scene):
    _, new = migrate_view(page, {"data": "concept", **old})
    assert new["scene"] == scene and not new.keys() & {"section", "tab", "costs", "step"}
    assert migrate_view(page, new) == (page, new)


@pytest.mark.parametrize(
    "settings", [{}, {"lesson": "dial.2"}, {"scene": "steps", "frame": "3", "start": "1,2"}]
)
def test_a_link_of_today_is_left_alone(settings):
    assert migrate_link("emdd", settings) == ("emdd", settings)


@pytest.mark.parametrize(
    ("step", "words"),
    [
        (1, "one plot"),
        (2, ""),
        (3, "summary vector"),
        (4, "recipe"),
        (5, "E-step 1"),
        (6, "E-step 2"),
        (7, "E-step 3"),
    ],
)
def test_a_step_of_miem_names_the_same_state(step, words):
    page, settings = migrate_link(
        "miem", {"data": "mixture", "bags": "40", "spread": "1.8", "step": str(step)}
    )
    shown = call_scene(page, **settings)
    if step == 2:
        assert "goes back" in shown.frames[shown.screen.position(shown.settings) + 1]["sentence"]
    else:
        assert words in shown.frame["sentence"]


def test_a_link_to_starts_bags_shows_them_on_the_data_page():
    shown = state(open_page("start", data="concept", m=7, bag=3))
    assert (shown.page, shown.last_run.facts["bag_size"]) == ("data", 6)


def test_a_lesson_on_starts_bags_keeps_its_facts():
    lesson = b"""format = 1
title = "Bags"
[[step]]
show = { page = "start", data = "concept" }
ask = "Its size is {before.size}."
then = { bag = 2 }
explain = "Its size is {size}."
claims = ["size != before.size", "2 * size > 1"]
"""
    (step,) = read_lesson(lesson, PAGES).steps
    assert step.show.page == "data" and step.quoted == {"bag_size"}
    assert step.explain.html({"bag_size": 4}) == "Its size is 4."
