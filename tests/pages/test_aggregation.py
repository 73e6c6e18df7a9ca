from dataclasses import replace

import numpy as np
import pytest

from milcore import BagSet
from milcore.datasets import make_centroid_works, make_digits
from tests.harness import call_scene
from tests.zoo import rare_class


def test_the_bags_end_at_their_centroids_which_are_enough():
    shown, data = call_scene("aggregation"), make_centroid_works(6, random_state=0)
    first, *_, last = (frame["figures"][0]["shapes"] for frame in shown.frames)
    for bag in range(6):
        places = [first[f"instance {bag} {instance}"]["at"] for instance in range(len(data[bag]))]
        assert np.allclose(last[f"vector {bag}"]["at"], np.mean(places, axis=0), atol=0.2)
    assert shown.facts["auc"] > 0.99


@pytest.mark.parametrize("is_centred", [False, True])
def test_the_centroids_of_large_bags_fill_the_plot_unless_only_rounding_parts_them(is_centred):
    bags = np.random.default_rng(0).normal(size=(12, 1000, 2))
    bags -= is_centred * bags.mean(axis=1, keepdims=True)
    shapes = call_scene("aggregation", BagSet(list(bags), [0, 1] * 6)).frames[-1]["figures"][0]["shapes"]
    reach = np.ptp([shapes[f"vector {bag}"]["at"] for bag in range(12)], axis=0).max()
    assert reach < 80 if is_centred else reach > 300


def test_boxes_see_the_spread():
    found = call_scene("aggregation", data="distribution", alpha=0.5, summary="minimax").every_fact()
    assert found["auc"] == found["minimax_auc"] > 0.98
    assert found["mean_auc"] < 0.7


def test_both_summaries_destroy_classes_that_differ_in_shape():
    found = call_scene("aggregation", data="centroid-fails").every_fact()
    assert max(found["mean_auc"], found["minimax_auc"]) < 0.6
    assert found["whole_auc"] > 0.99


def test_no_box_is_drawn_on_principal_components():
    shown = call_scene("aggregation", make_digits(8, random_state=0), summary="minimax")
    shapes = shown.frames[-1]["figures"][0]["shapes"]
    assert "vector 7" in shapes and not [key for key in shapes if key.startswith("box")]
    boxless = call_scene(
        "aggregation", BagSet(list(np.random.default_rng(0).normal(size=(6, 5, 4)))), summary="minimax"
    )
    assert "cannot be drawn on principal components" in boxless.screen.frames[1].footnote


def test_cards_keep_the_ends_that_tell_long_ids_apart():
    ids = [f"NON-MUSK-{200 + bag}" for bag in range(6)]
    shown = call_scene("aggregation", replace(make_centroid_works(6, random_state=0), ids=ids))
    shapes = shown.frames[0]["figures"][0]["shapes"]
    assert sorted(shapes[f"name {place}"]["text"] for place in range(6)) == ids


@pytest.mark.parametrize(
    ("settings", "moral"),
    [
        ({"data": "centroid-works", "separation": 0}, "None of the three is clearly better than chance"),
        ({"data": "centroid-works"}, "the better summary does at least about as well"),
        ({"data": "centroid-fails"}, "Both summaries lose the difference"),
    ],
)
def test_the_moral_fits_the_figures(settings, moral):
    assert moral in call_scene("aggregation", scene="cost", **settings).frames[-1]["sentence"]


def test_a_centroid_is_written_in_the_files_units_and_a_rare_class_gets_no_count():
    data = rare_class()
    shown = call_scene("aggregation", data)
    assert shown.study.scale and f"({data[0][:, 0].mean():,.0f}"[:5] in shown.frames[1]["formula"]
    assert "AUC" in shown.frames[-1]["sentence"] and "bags right" not in shown.frames[-1]["sentence"]


def test_the_centroid_of_images_is_an_image():
    shapes = call_scene("aggregation", make_digits(8, random_state=0)).frames[1]["figures"][0]["shapes"]
    assert shapes["summary 0 0"]["tag"] == "image"
