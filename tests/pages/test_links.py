"""What links, view files and drawings do to pages, as far as that needs no browser."""

import json
from urllib.parse import parse_qsl

import pytest

from milcore import BagSet
from pages.kit.settings.sharing import view_file
from pages.kit.settings.view_file import read_view
from tests.harness import PAGES, ROOT, check_shown_code, control, facts, healthy, open_page, stages, with_data

FROZEN = ROOT / "tests" / "kit" / "frozen"
WITH_DATA = [
    page
    for page in PAGES
    if page not in {"start", "background", "paper", "lessons", "talk", "exercises", "reference"}
]


def study(app):
    return app.session_state["_view"].last_run.study


def link(app):
    (button,) = (each for each in app.get("bidi_component") if each.proto.component_name == "milcore_link")
    return dict(parse_qsl(json.loads(button.proto.json)["query"], keep_blank_values=True))


def open_file(content):
    app = open_page("data", tab="upload", data="teams", bags=4)
    return healthy(app.file_uploader(key="data-file").upload("saved.milcore.json", content).run())


def test_the_version_1_link_opens():
    page, query = (FROZEN / "version-1.link").read_text("utf-8").strip().split("?")
    app = open_page(page, **dict(parse_qsl(query)))
    data = study(app).data
    assert [bag.tolist() for bag in data.bags] == [[[0, 0], [3, 4]], [[0, 1], [3, 1]], [[-2.5, 0.001]]]
    assert data.labels.tolist() == [1, 0, 1]
    assert facts(app)["value"] == 1 + 3
    assert facts(open_page(page, **link(app))) == facts(app)


def test_the_version_1_file_opens_its_page():
    app = open_file((FROZEN / "version-1.milcore.json").read_bytes())
    assert app.title[0].value == "Distances" and facts(app)["value"] == 10
    assert [style.name for style in study(app).styles] == ["good", "faulty"]


@pytest.mark.parametrize("damage", [(b'"distances"', b'"../app"'), (b"0.5", b"1e999")])
def test_a_bad_file_leaves_the_current_data(damage):
    app = open_file((FROZEN / "version-1.milcore.json").read_bytes().replace(*damage))
    assert "current data stays" in app.error[0].value and study(app).title == "Teams"


def test_a_file_restores_a_view_whose_edits_would_switch_scaling_on():
    first = open_page("distances", data="concept", bags=8, m=3, sample=6, edits="1~m0_0_9000_0", b=2)
    content = view_file(first.session_state["_view"])
    assert read_view(content).settings == {"b": "2", "scale": "none", "scene": "pair", "frame": "9"}
    second = open_file(content)
    assert facts(second)["value"] == facts(first)["value"]
    assert [each["formula"] for each in stages(second)["pair"]] == [
        each["formula"] for each in stages(first)["pair"]
    ]


def test_a_link_names_the_example_so_that_it_outlives_a_change_of_examples():
    assert (
        link(open_page("data").run()).items()
        >= {"data": "one-decides", "scene": "look", "frame": "1"}.items()
    )


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"v": 2, "data": "teams"}, "another version"),
        ({"data": "upload"}, "not here"),
        ({"data": "too-large"}, "not here"),
        ({"data": "teams", "bag": "1" * 30_000}, "longer than any"),
        ({"data": "teams", "edits": "9~x"}, "does not know"),
        ({"data": "drawn", "edits": "1~n0_1e999_0"}, "not between"),
        ({"data": "digits", "edits": "1~m0_0_1_1"}, "do not fit"),
    ],
)
def test_a_link_that_cannot_be_shown_says_why(settings, message):
    assert message in open_page("data", **settings).warning[0].value


@pytest.mark.parametrize("page", WITH_DATA)
def test_an_empty_drawing_leads_to_the_drawing_board(page):
    app = open_page(page, data="drawn")
    assert "drawing is empty" in app.info[0].value
    assert "draw" in stages(healthy(app.button(key="go-draw").click().run()))


@pytest.mark.parametrize("page", WITH_DATA)
def test_every_page_takes_a_first_instance_and_edited_data(page):
    app = open_page(page, data="drawn", edits="1~n0_1_1")
    assert not app.error and (stages(app) or app.info or app.warning)
    app = open_page(page, data="mixture", bags=12, edits="1~b0~n1_5_5~m0_0_3_3")
    assert not app.error and stages(app)
    check_shown_code(app)


def test_other_data_is_offered_an_empty_start():
    app = with_data("data", BagSet([[[1, 2, 3]]]), tab="draw")
    assert "needs two features" in app.info[0].value
    assert "draw" in stages(healthy(app.button(key="start-empty").click().run()))


def test_a_drawing_waits_in_the_picker_and_survives_a_new_seed():
    app = open_page("data", data="drawn", edits="1~n0_1_1~n1_2_2")
    control(app, "seed").set_value(3).run()
    control(app, "data").set_value("teams").run()
    assert len(study(app).data) == 100
    assert len(study(control(app, "data").set_value("drawn").run()).data) == 2


def test_a_new_seed_draws_another_sample_so_edits_are_set_aside():
    app = open_page("data", data="sample:teams.csv", sample=6, edits="1~b0")
    edited = study(app).data.fingerprint
    assert len(study(control(app, "seed").set_value(3).run()).data) == 6
    assert study(app.button(key="back-to-edits").click().run()).data.fingerprint == edited
