from milcore.distances import DISTANCES
from pages.teaching.reference import ERRATA
from tests.harness import facts, healthy, open_page


def test_the_search_is_in_the_link_and_stays_text():
    app = open_page("reference", find="single link")
    assert facts(app)["terms"] == 1
    assert [link.proto.page for link in app.get("page_link")] == ["distances"]
    healthy(app.text_input(key="find").set_value("![](x) zebra").run())
    assert "zebra" in app.info[0].value and "![]" not in app.info[0].value


def test_each_misprint_stands_beside_its_correction():
    shown = [formula.value.strip("$\n") for formula in open_page("reference", part="errata").latex]
    assert shown == [formula for erratum in ERRATA for formula in (erratum["printed"], erratum["corrected"])]


def test_the_formulas_are_the_registrys():
    shown = [formula.value.strip("$\n") for formula in open_page("reference", part="distances").latex]
    assert shown == [info.formula for info in DISTANCES.values()]
