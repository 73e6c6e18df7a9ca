"""What holds for every page's script: its widgets, its messages and its link."""

import re

import pytest

from pages.scenes import PAGE_NAMES, page_named
from tests.harness import PAGES, control, facts, healthy, open_page, scenes, stages, state, with_data
from tests.pages.test_every_scene import AWKWARD, CAUSES, QUICK, hostile_data

WITH_DATA = [name for name in PAGE_NAMES if page_named(name).presets]


def through_scenes(app):
    """The app in each of its page's scenes."""
    yield app
    for scene in scenes(app)[1:]:
        state(app).own[state(app).page] |= {"scene": scene, "frame": "1"}
        yield healthy(app.run())


@pytest.mark.parametrize("page", PAGES)
def test_opens_on_an_example_without_a_warning(page):
    app = open_page(page)
    assert [app.query_params["scene"]] == scenes(app)[:1] if page in PAGE_NAMES else not scenes(app)
    for _ in through_scenes(app):
        assert app.title and not app.warning and not app.error


@pytest.mark.parametrize("page", [page for page in WITH_DATA if page not in QUICK])
def test_a_chosen_preset_stays_chosen(page):
    app = open_page(page)
    name = list(page_named(page).presets)[1]
    healthy(control(app, "data").set_value(name).run())
    assert control(app, "data").value == name and facts(app) and not app.error


@pytest.mark.parametrize(
    "case", ["unlabelled", "three classes, five features", "one bag", "all instances equal"]
)
@pytest.mark.parametrize("page", WITH_DATA)
def test_awkward_data_gets_a_picture_or_names_the_cause(page, case):
    for app in through_scenes(with_data(page, AWKWARD[case], frame=1, **QUICK.get(page, {}))):
        messages = " ".join(each.value for each in (*app.info, *app.warning))
        assert stages(app) or app.dataframe or app.file_uploader or re.search(CAUSES[case], messages)
        assert not app.error


@pytest.mark.parametrize("page", WITH_DATA)
def test_a_users_text_stays_text(page):
    for app in through_scenes(with_data(page, hostile_data(), frame=1, **QUICK.get(page, {}))):
        kinds = ("markdown", "caption", "info", "warning", "header", "subheader")
        markdown = [each.value for kind in kinds for each in app.get(kind)]
        assert not re.search(r"!\[\]|<b>x|<img", "\n".join(markdown))
        assert not re.search(r"<b>x</b>|<img", "\n".join(each.proto.body for each in app.get("html")))
