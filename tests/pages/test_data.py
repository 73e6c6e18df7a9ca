import pytest

from pages.kit.data.generators import GENERATORS
from tests.harness import ROOT, check_shown_code, facts, healthy, open_page, sentences, stages


@pytest.mark.parametrize("end", ["low", "high"])
@pytest.mark.parametrize("name", GENERATORS)
def test_every_generator_works_at_both_ends_of_its_sliders(name, end):
    settings = {setting.name: getattr(setting, end) for setting in GENERATORS[name].settings}
    app = open_page("data", data=name, **settings)
    assert facts(app)["n_bags"] == settings["bags"]
    check_shown_code(app)


@pytest.mark.parametrize("path", sorted((ROOT / "sample_data").glob("*.csv")), ids=lambda path: path.name)
def test_every_sample_file_can_be_picked(path):
    app = healthy(open_page("data").selectbox(key="data").set_value(f"sample:{path.name}").run())
    assert path.name in sentences(app)[0]


def test_a_link_cannot_name_a_file_outside_the_picker():
    app = open_page("data", data="sample:../requirements.txt")
    assert "not here" in app.warning[0].value
    assert "Concept-7" in sentences(app)[0]


def test_the_gallery_pages_through_the_bags():
    app = healthy(open_page("data", data="apples", bags=14).button(key="later").click().run())
    assert stages(app)["gallery"][0]["figures"][0]["data"][-1]["text"] == ["13 (30)", "14 (30)"]
    assert app.button(key="later").disabled
