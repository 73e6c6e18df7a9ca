import pytest

from milcore.datasets import make_concept
from milcore.distances import DISTANCES, GROUNDS, distance
from tests.harness import control, facts, healthy, open_page, sentences, stages


def test_two_presets_flip_the_winner_and_the_third_peaks_in_between():
    app = open_page("distances")
    concept, distribution, apples = (
        dict(facts(healthy(control(app, "preset").set_value(name).run())))
        for name in control(app, "preset").options
    )
    assert concept["left_auc"] - concept["right_auc"] >= 0.15
    assert distribution["right_auc"] - distribution["left_auc"] >= 0.15
    assert -1 < apples["best_position"] < 0
    assert apples["dial_aucs"][[0, 10]] == pytest.approx([apples["left_auc"], apples["right_auc"]])


@pytest.mark.parametrize(("metric", "ground"), list(zip(DISTANCES, [*GROUNDS] * 2, strict=True)))
def test_the_sentence_and_the_formula_give_the_librarys_value(metric, ground):
    app = open_page("distances", data="concept", m=4, bags=20, seed=3, a=2, b=5, metric=metric, ground=ground)
    data = make_concept(20, 4, random_state=3)
    value = distance(
        data[1], data[4], metric, ground=ground, **({"position": -0.5} if metric == "dial" else {})
    )
    assert facts(app)["value"] == pytest.approx(value)
    assert f"{value:.4g}" in sentences(app)[0].replace(",", "")
    assert f"{value:.4g}" in app.latex[0].value


def test_links_light_up_towards_meanmin_and_go_out_again():
    steps = stages(open_page("distances", data="apples", bags=20))["dial"]
    assert "the one shortest link" in steps[0]["sentence"]
    assert "15 links from A" in steps[5]["sentence"]
    assert "30 links from A" in steps[10]["sentence"]
    assert "most isolated instance" in steps[20]["sentence"]


def test_chosen_data_and_distance_follow_the_visitor_and_are_in_the_url():
    app = open_page("distances", bags=20)
    control(app, "data").set_value("teams").run()
    control(app, "seed").set_value(7).run()
    control(app, "metric").set_value("hausdorff").run()
    assert {name: "".join(value) for name, value in app.query_params.items()} == {
        "data": "teams",
        "seed": "7",
        "metric": "hausdorff",
    }
    assert "Teams" in sentences(healthy(app.switch_page("pages/data.py").run()))[0]
