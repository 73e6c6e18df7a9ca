"""Nothing that a visitor drew is lost or misapplied, and a setting ends with what gave it meaning."""

from tests.harness import control, healthy, open_page, open_step, panel, press, state

DRAWING = "1~n1_1_1~n0_2_2"


def study(app):
    return state(app).last_run.study


def pick(app, name):
    return healthy(control(app, "data").set_value(name).run())


def way_back(app, title):
    (button,) = (each for each in app.button if each.label.startswith(f"Back to {title}"))
    return healthy(button.click().run())


def test_edits_to_two_data_sets_both_outlast_a_visit_to_a_third():
    app = open_page("data", data="teams", bags=8, edits="1~b0")
    pick(app, "drawn")
    state(app).shared["edits"] = DRAWING
    pick(app.run(), "apples")
    assert len(study(way_back(app, "Teams")).data) == 7
    assert len(study(pick(app, "drawn")).data) == 2


def test_a_lesson_with_a_drawing_of_its_own_leaves_the_visitors(monkeypatch):
    monkeypatch.setenv("MILCORE_DATA", "tests/released/lessons")
    app = open_page("data", data="drawn", edits=DRAWING).switch_page("pages/lessons.py").run()
    for button in ("start-file:03-distances", "lesson-skip", "lesson-do", "lesson-leave"):
        press(app, button)
    assert pick(pick(app, "teams"), "drawn").session_state["_view"].shared["edits"] == DRAWING


def test_a_preset_is_no_longer_named_once_it_is_left():
    app = open_page("data")
    assert control(app, "data").value == "One instance decides"
    assert control(healthy(control(app, "bags").set_value(30).run()), "data").value == "one-decides"


def test_a_lesson_quotes_a_fact_of_a_closed_scene(tmp_path, monkeypatch):
    (tmp_path / "own.toml").write_text(
        'format = 1\ntitle = "T"\n[[step]]\nshow = { page = "data", data = "teams", bags = 8 }\n'
        'ask = "{count(before.findings)} findings"\nthen = {bag=2}\nexplain = "."\nclaims = ["n_bags == 8"]'
    )
    monkeypatch.setenv("MILCORE_DATA", str(tmp_path))
    app = open_step("file:own.1")
    assert "findings" not in state(app).last_run.facts
    assert "findings" in panel(app, "ask")


def test_a_setting_ends_with_what_gave_it_meaning_unless_both_come_together():
    app = open_page("clustering", scene="clusters", method="dbscan", metric="minmin", radius=0.8)
    healthy(control(app, "minimum").set_value(4).run())
    assert app.query_params["radius"] == "0.8"
    healthy(control(app, "metric").set_value("meanmin").run())
    assert "radius" not in app.query_params
