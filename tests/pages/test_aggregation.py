from dataclasses import replace

import numpy as np

from milcore.datasets import make_centroid_works, make_digits
from tests.harness import every_fact, facts, open_page, stages, with_data


def test_the_bags_end_at_their_centroids_which_are_enough():
    app, data = open_page("aggregation"), make_centroid_works(6, random_state=0)
    first, *_, last = (frame["figures"][0]["shapes"] for frame in stages(app)["collapse"])
    for bag in range(6):
        places = [first[f"instance {bag} {instance}"]["at"] for instance in range(len(data[bag]))]
        assert np.allclose(last[f"vector {bag}"]["at"], np.mean(places, axis=0), atol=0.2)
    assert facts(app)["auc"] > 0.99


def test_boxes_see_the_spread():
    found = every_fact(open_page("aggregation", data="distribution", alpha=0.5, summary="minimax"))
    assert found["auc"] == found["minimax_auc"] > 0.98
    assert found["mean_auc"] < 0.7


def test_both_summaries_destroy_classes_that_differ_in_shape():
    found = every_fact(open_page("aggregation", data="centroid-fails"))
    assert max(found["mean_auc"], found["minimax_auc"]) < 0.6
    assert found["whole_auc"] > 0.99


def test_no_box_is_drawn_on_principal_components():
    app = with_data("aggregation", make_digits(8, random_state=0), summary="minimax")
    shapes = stages(app)["collapse"][-1]["figures"][0]["shapes"]
    assert "vector 7" in shapes and not [key for key in shapes if key.startswith(("box", "summary"))]


def test_cards_keep_the_ends_that_tell_long_ids_apart():
    ids = [f"NON-MUSK-{200 + bag}" for bag in range(6)]
    app = with_data("aggregation", replace(make_centroid_works(6, random_state=0), ids=ids))
    shapes = stages(app)["collapse"][0]["figures"][0]["shapes"]
    assert sorted(shapes[f"name {place}"]["text"] for place in range(6)) == ids
