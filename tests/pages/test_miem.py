import numpy as np
import pytest
from scipy.stats import binom

from milcore import BagSet
from milcore.cluster import MIEM
from milcore.datasets import load_countries, make_concept_mixture
from pages.common.clusters import cluster_table
from pages.common.data.examples import twelve_videos
from pages.drawing.axes import Axes
from pages.drawing.groups import concept_style
from pages.drawing.study import make_study
from pages.scenes.miem.page import PAGE
from pages.scenes.miem.story import Story, concept_rounds
from tests.harness import (
    call_scene,
    component_data,
    control,
    facts,
    healthy,
    open_page,
    with_data,
)
from tests.zoo import ZOO, tracks


def shapes(frame):
    return frame["figures"][0]["shapes"]


def test_the_shots_go_from_grey_to_their_true_concepts_over_real_rounds():
    frames, data = call_scene("miem").frames, twelve_videos()
    keys = [f"instance {bag} {shot}" for bag, size in enumerate(data.sizes) for shot in range(size)]
    fills = [[shapes(frame)[key]["attributes"]["fill"] for key in keys] for frame in frames]
    true = [concept_style(k).colour for k in np.concatenate(data.instance_labels)]
    assert len(set(fills[0] + fills[1])) == 1
    assert fills[2] != true == fills[-1]
    assert [shapes(frames[-1])[f"count 4 {k}"]["text"] for k in range(3)] == ["1", "0", "2"]
    assert shapes(frames[1])["instance 4 0"]["id"] == [4]


def test_a_replay_of_all_rounds_is_the_fit():
    data = twelve_videos()
    mixture, instances = MIEM(2, 3, 0).fit(data)._instance_model_, np.vstack(data.bags)
    assert np.allclose(mixture.after(mixture.n_rounds, instances).concepts.means, mixture.concepts.means)


def test_the_worked_e_step_is_prior_times_size_times_concepts_and_moves_the_video():
    frames, trace = (
        call_scene("miem", scene="steps").frames,
        MIEM(2, 3, 0).fit(twelve_videos()).trace_,
    )
    products = []
    for cluster in range(2):
        members = trace.start_labels == cluster
        recipe = trace.summaries[members].sum(axis=0) / trace.sizes[members].sum()
        size = binom.pmf(3, 7, trace.sizes[members].mean() / 7)
        products.append(members.mean() * size * np.prod(recipe ** trace.summaries[4]))
        assert float(shapes(frames[2])[f"factor 4 {cluster}"]["text"]) == pytest.approx(
            products[-1], rel=0.01
        )
    assert shapes(frames[2])["posterior 0"]["text"] == f"{products[0] / sum(products):.0%}"
    assert "video 5 moves from B to A" in frames[3]["sentence"]
    assert "M-step 1" in frames[4]["sentence"]


def test_a_posterior_names_its_model():
    steps, final = (call_scene("miem", scene=scene).frames for scene in ("steps", "bag"))
    for frame in [*steps, *final]:
        if "posterior 0" in shapes(frame):
            assert shapes(frame)["left title"]["text"].startswith(
                ("Video 5, in E-step", "Video 5, in the final")
            )


def test_a_new_run_starts_at_its_first_step():
    app = open_page("miem", scene="steps", frame=7)
    healthy(control(app, "clusters").set_value("3").run())
    assert component_data(app, "stage")[0]["position"] == 0


def test_bic_finds_the_videos_four_concepts_and_two_clusters():
    shown = call_scene("miem", scene="bic")
    assert len(shown.study.data) == 400
    assert (shown.facts["bic_concepts"], shown.facts["bic_clusters"]) == (4, 2)


def test_one_rare_instance_makes_no_cluster():
    assert call_scene("miem", data="concept", m=30, concepts=4, scene="steps").facts["adjusted_rand"] < 0.1


def test_a_giant_bag_gets_no_cluster_of_its_own():
    data = make_concept_mixture(60, random_state=0)
    app = with_data("miem", BagSet([*data.bags, np.tile(data.bags[0], (100, 1))]), clusters=2)
    assert facts(app)["size_law"] != "binomial"
    assert np.bincount(facts(app)["clusters"]).min() > 20
    healthy(control(app, "sizes").set_value("1").run())
    assert np.bincount(facts(app)["clusters"]).min() == 1


def test_the_script_holds_for_scaled_data():
    call_scene("miem", data="digits", bags=20, scale="standard", bag=3, scene="steps").check_code()


def test_an_ellipse_lies_two_deviations_out_in_a_standardised_picture():
    bags = list(np.random.default_rng(0).normal([5, 900], [1, 300], (50, 8, 2)))
    study, model = make_study(BagSet(bags)), MIEM(1, 1, 0).fit(bags)
    story, axes = (
        Story(study, model, concept_rounds(study, model)[0], 0),
        Axes((0, 0, 1, 1), np.zeros(2), np.ones(2)),
    )
    assert study.scale == "standard"
    assert np.ptp(story.ellipses(axes, story.last)[0], axis=0) == pytest.approx([4, 4], abs=0.02)


def test_twelve_concepts_have_twelve_colours():
    assert len({concept_style(k).colour for k in range(12)}) == 12


def test_the_download_counts_clusters_from_one():
    study = make_study(BagSet([[[0]], [[1], [2]]], ["no", "yes"], ids=["007", "7"]), positive="yes")
    table = cluster_table(study, np.array([0, -1]), {})
    assert table.to_numpy().tolist() == [["007", "no", 1, "1"], ["7", "yes", 2, "noise"]]


def test_countries_open_on_their_clusters_with_names_classes_and_units():
    shown, data = call_scene("miem", data="countries", clusters=3), load_countries()
    drawn, found = shapes(shown.frame), shown.facts["clusters"]
    assert sorted(np.bincount(found)) == [42, 49, 51]
    for cluster in range(3):
        assert found[data.ids.index(drawn[f"line {cluster} 0 1"]["text"])] == cluster
        count, name = drawn[f"line {cluster} 1 1"]["text"].rstrip("”").split(" “")
        assert (data.labels[found == cluster] == name).sum() == int(count)
    assert "income ≈ 1,050" in shown.frame["note"] and "10,000" in shown.frame["figures"][0]["words"]


def test_unlabelled_tracks_open_on_the_clusters_of_bic_and_have_no_labels_tab():
    shown = call_scene("miem", tracks())
    assert shown.settings.scene == "clusters"
    assert shown.facts["n_clusters"] == MIEM("auto", 3, 0).fit(tracks()).n_clusters_ > 2
    assert "agreement" not in [scene.name for scene in PAGE.scenes_for(shown.study, shown.settings)]


def test_clusters_keep_their_letters_when_one_is_added():
    two, three = (call_scene("miem", data="countries", clusters=n).facts["clusters"] for n in (2, 3))
    assert [np.bincount(two[three == kept]).argmax() for kept in (0, 1)] == [0, 1]


def test_a_video_stays_split():
    shown = call_scene("miem", **PAGE.presets["A video that stays split"])
    assert "stays split" in shown.frame["sentence"] and shown.facts["posterior"].min() > 0.25


def test_em_starts_from_the_students_bins():
    first = call_scene("miem", scene="steps")
    assert shapes(first.frame)["strip 4"]["choice"] == "bin.4.0"
    better, worse = first.move("choose", id="bin.4.0"), first.move("choose", id="bin.6.0")
    assert "As good as EM" in better.frame["sentence"] and "No better than k-means" in worse.frame["sentence"]
    assert better.facts["log_likelihoods"][0] > first.facts["log_likelihoods"][0]
    assert "moved <b>2 videos</b>" in worse.frames[-1]["sentence"]
    assert worse.move("choose", id="bin.6.1").frame["sentence"] == first.frame["sentence"]
    worse.check_code()


def test_clusters_that_were_asked_for_or_are_alike_are_not_told_as_a_discovery():
    def told(*upload, **settings):
        return call_scene("miem", *upload, scene="clusters", **settings).frames[-1]["sentence"]

    assert told(data="countries", clusters=2).startswith("Asked for")
    assert told(data="countries", clusters="auto").startswith("MI-EM finds")
    noise = BagSet(list(np.random.default_rng(0).uniform(size=(30, 200, 2))))
    assert "nearly the same recipe" in told(noise, clusters=2)


def test_a_zero_of_the_file_is_written_as_zero_after_scaling():
    values = np.random.default_rng(0).random((20, 7, 30)) < np.linspace(0.1, 0.9, 30)
    study = make_study(BagSet(list(values.astype(float))), "standard")
    lowest = np.nextafter(np.concatenate(study.bags).min(axis=0), 0)
    assert {study.ruler(at).written(place) for at, place in enumerate(lowest)} == {"0"}


def test_an_ellipse_holds_its_instances_where_many_features_go_together():
    shown = call_scene("miem", ZOO["molecules"](), concepts=1, clusters=1)
    model = MIEM(1, 1, scale=shown.study.scale).fit(shown.study.data)
    story = Story(shown.study, model, concept_rounds(shown.study, model)[-1], 0)
    axes = Axes((0, 0, 1, 1), np.zeros(2), np.ones(2))
    widths = np.ptp(story.ellipses(axes, story.last)[0], axis=0)
    assert widths == pytest.approx(4 * shown.study.xy.std(axis=0), rel=0.02)


def test_bic_chooses_the_clusters_of_any_file():
    assert "n_clusters='auto'" in call_scene("miem", data="sample:videos_unlabelled.csv").screen.code
