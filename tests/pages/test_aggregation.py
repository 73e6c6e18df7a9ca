import numpy as np

from milcore.datasets import make_centroid_works, make_digits
from tests.harness import facts, open_page, stages, with_data


def test_the_bags_end_at_their_centroids_which_are_enough():
    app, data = open_page("aggregation"), make_centroid_works(random_state=0)
    positives = stages(app)["collapse"][-1]["figures"][1]["data"][0]
    assert np.allclose(np.transpose([positives["x"], positives["y"]]), [b.mean(axis=0) for b in data[::2]])
    assert facts(app)["auc"] > 0.99


def test_boxes_see_the_spread():
    found = facts(open_page("aggregation", data="distribution", alpha=0.5, summary="minimax"))
    assert found["auc"] == found["minimax_auc"] > 0.98
    assert found["mean_auc"] < 0.7


def test_both_summaries_destroy_classes_that_differ_in_shape():
    found = facts(open_page("aggregation", data="centroid-fails"))
    assert max(found["mean_auc"], found["minimax_auc"]) < 0.6
    assert found["whole_auc"] > 0.99


def test_no_box_is_drawn_on_principal_components():
    app = with_data("aggregation", make_digits(8, random_state=0), summary="minimax")
    figures = stages(app)["collapse"][-1]["figures"]
    assert {trace["mode"] for figure in figures for trace in figure["data"]} == {"markers"}
