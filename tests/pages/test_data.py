import pytest

from pages.common.data.generators import GENERATORS
from tests.harness import ROOT, call_scene, healthy, open_page, press, stages, state


@pytest.mark.parametrize("end", ["low", "high"])
@pytest.mark.parametrize("name", GENERATORS)
def test_every_generator_works_at_both_ends_of_its_sliders(name, end):
    settings = {setting.name: getattr(setting, end) for setting in GENERATORS[name].settings}
    shown = call_scene("data", data=name, **settings)
    fixed = {"two-bags": 2, "lopsided": 2, "countries": 142, "letters": 7, "twelve-videos": 12}
    assert shown.facts["n_bags"] == (settings.get("bags") or fixed[name])
    shown.check_code()


@pytest.mark.parametrize("path", sorted((ROOT / "sample_data").glob("*.csv")), ids=lambda path: path.name)
def test_every_sample_file_can_be_picked(path):
    app = healthy(open_page("data").selectbox(key="data").set_value(f"sample:{path.name}").run())
    assert path.name in stages(app)["look"][0]["sentence"]


def test_a_link_cannot_name_a_file_outside_the_picker():
    app = open_page("data", data="sample:../requirements.txt")
    assert "not here" in app.warning[0].value
    assert not stages(app)


def cards(app):
    (figure,) = stages(app)["look"][0]["figures"]
    return [shape["text"] for key, shape in figure["shapes"].items() if key.startswith("name ")]


def test_the_cards_show_both_classes_and_page_through_all_bags():
    app = open_page("data", data="one-decides", bags=10)
    assert [name.split()[1] for name in cards(app)] == ["(positive)"] * 4 + ["(negative)"] * 4
    assert cards(press(app, "later")) == ["9 (positive)", "10 (negative)"]
    assert cards(press(app, "later"))[0] == "1 (positive)"


def test_a_new_sample_keeps_the_rule_and_the_sizes():
    app = open_page("data", data="all-decide", bags=6)
    before = state(app).last_run.study.data
    after = state(press(app, "new-sample")).last_run.study.data
    assert after.fingerprint != before.fingerprint and after.sizes.tolist() == before.sizes.tolist()
