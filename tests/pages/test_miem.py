import numpy as np
import pytest

from milcore import BagSet
from milcore.cluster import MIEM
from milcore.datasets import make_concept_mixture
from pages.kit.data.study import make_study
from pages.parts.clustering.clusters import cluster_table
from pages.parts.miem.figures import concepts_figure
from tests.harness import check_shown_code, control, facts, healthy, open_page, stages, with_data


def test_the_example_steps_through_the_three_stages_to_the_lectures_clusters():
    app = open_page("miem")
    steps, found = stages(app)["miem"], facts(app)
    assert [step["sentence"][3:10] for step in steps[:5]] == [f"Stage {n}" for n in (1, 1, 2, 2, 3)]
    assert np.allclose(found["concept_distributions"], [[0.2, 0.01, 0.79], [0.1, 0.89, 0.01]], atol=0.05)
    assert found["adjusted_rand"] > 0.9
    assert np.allclose(steps[-1]["figures"][4]["data"][1]["y"], found["log_likelihoods"])
    assert f"{found['posterior'].max():.1%}" in steps[-1]["note"]
    assert any("Errata" in caption.value for caption in app.caption)


def test_bic_finds_the_videos_four_concepts_and_two_clusters():
    app = open_page("miem", data="video", concepts="auto", clusters="auto")
    assert (facts(app)["n_concepts"], facts(app)["n_clusters"]) == (4, 2)
    assert len(stages(app)["bic"][0]["figures"]) == 2


def test_one_rare_instance_makes_no_cluster():
    assert facts(open_page("miem", data="concept", m=30, concepts=4))["adjusted_rand"] < 0.1


def test_a_giant_bag_switches_the_size_term_off():
    data = make_concept_mixture(60, random_state=0)
    app = with_data("miem", BagSet([*data.bags, np.tile(data.bags[0], (100, 1))]))
    assert not control(app, "sizes").value
    assert np.bincount(facts(app)["clusters"]).min() > 20
    healthy(control(app, "sizes").set_value(True).run())
    assert np.bincount(facts(app)["clusters"]).min() == 1


def test_the_script_holds_for_scaled_data():
    check_shown_code(open_page("miem", data="digits", bags=20, scale="standard", bag=3))


def test_an_ellipse_lies_two_deviations_out_in_a_standardised_picture():
    bags = list(np.random.default_rng(0).normal([5, 900], [1, 300], (50, 8, 2)))
    study, model = make_study(BagSet(bags)), MIEM(1, 1, 0).fit(bags)
    outline = concepts_figure(study, model.trace_.concepts, np.ones((400, 1)), 0)["data"][1]
    assert study.scale == "standard"
    assert np.ptp([outline["x"], outline["y"]], axis=1) == pytest.approx([4, 4], abs=0.02)


def test_the_download_counts_clusters_as_the_pictures_do():
    study = make_study(BagSet([[[0]], [[1], [2]]], ["no", "yes"], ids=["007", "7"]), positive="yes")
    table = cluster_table(study, np.array([0, -1]), {})
    assert table.to_numpy().tolist() == [["007", "no", 1, "1"], ["7", "yes", 2, "noise"]]
