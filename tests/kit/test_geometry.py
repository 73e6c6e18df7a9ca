"""A picture must be true to the numbers beside it."""

import re

import numpy as np
import pytest
from scipy.spatial.distance import pdist

from milcore import BagSet
from milcore.datasets import load_countries, load_ink, make_concept, make_digits
from milcore.distances import explain, pairwise
from pages.drawing.axes import Axes
from pages.drawing.figure import ellipse
from pages.drawing.links import Pair, draw_links
from pages.drawing.matrix import cell_at, matrix_figure
from pages.drawing.shapes import Panel
from pages.drawing.study import make_study
from tests.zoo import rare_class

SCENE = make_study(make_concept(10, random_state=0))


def drawn_length(panel):
    """Of lines, of arrows up to their tips, and of paths."""
    total = 0
    for shape in panel.shapes:
        drawn = shape["attributes"]
        if shape["tag"] == "line":
            total += np.hypot(drawn["x2"] - drawn["x1"], drawn["y2"] - drawn["y1"])
        elif "at" not in shape and "d" in drawn:
            for piece in drawn["d"].split("M")[1:]:
                corners = np.array(re.findall(r"-?[\d.]+", piece), dtype=float).reshape(-1, 2)
                if shape["key"].endswith("head"):
                    corners = np.array([corners[0], corners[1:].mean(axis=0)])
                total += np.linalg.norm(np.diff(corners, axis=0), axis=1).sum()
    return total


@pytest.mark.parametrize("ground", ["euclidean", "manhattan"])
@pytest.mark.parametrize(
    "metric", ["minmin", "meanmin", "hausdorff", "meanmean", "centroid", "matching", "emd"]
)
def test_the_drawn_lines_are_exactly_the_links(metric, ground):
    explanation = explain(SCENE.bags[0], SCENE.bags[1], metric, ground=ground)
    panel, axes = Panel(1e5, 1e5), Axes((0, 0, 1e5, 1e5), np.zeros(2), np.full(2, 100.0))
    draw_links(panel, Pair(SCENE, 0, 1, ground), axes, explanation)
    assert drawn_length(panel) / 1000 == pytest.approx(
        sum(link.length for link in explanation.links), rel=2e-3
    )


def test_a_clicked_cell_holds_the_distance_between_the_bags_it_picks():
    matrix = pairwise(SCENE.bags)
    shown = matrix_figure(SCENE, matrix)["data"][0]["z"]
    assert matrix[cell_at(SCENE, 7.2, 1.9)] == pytest.approx(shown[2, 7])
    assert [SCENE.data.labels[cell_at(SCENE, 0, row)[0]] for row in range(10)] == [1] * 5 + [0] * 5


def test_an_ellipse_lies_at_its_mahalanobis_radius():
    covariance = np.array([[4.0, 1.5], [1.5, 1.0]])
    offsets = ellipse([3, 1], covariance, 2) - [3, 1]
    np.testing.assert_allclose((offsets @ np.linalg.inv(covariance) * offsets).sum(axis=1), 4)


@pytest.mark.parametrize("axes", [None, (20, 43)])
def test_a_plane_through_wide_data_never_stretches_and_can_be_clicked(axes):
    study = make_study(make_digits(10, random_state=0), "standard", axes)
    assert (pdist(study.xy) <= pdist(np.vstack(study.bags)) + 1e-9).all()
    np.testing.assert_allclose(study.draw(study.at(1.5, -2)), [1.5, -2])
    assert "64 features" in study.plane.note


@pytest.mark.parametrize("data", [load_countries(), rare_class()])
def test_each_tick_stands_where_its_value_in_the_files_unit_is_drawn(data):
    study = make_study(data)
    for axis, ruler in enumerate(study.rulers):
        places, labels = ruler.ticks(study.xy[:, axis].min(), study.xy[:, axis].max())
        values = np.array([float(label.replace(",", "")) for label in labels])
        values = np.log(values) if "log" in ruler.title else values
        assert study.scale and len(values) > 2
        np.testing.assert_allclose(study.draw(np.column_stack([values, values]))[:, axis], places)


def test_pixels_are_told_from_other_features_by_their_values():
    digits = make_digits(20, random_state=0)
    shuffled = np.random.default_rng(0).permutation(64)
    assert make_study(BagSet(digits.bags)).image_side == 8
    assert make_study(BagSet([bag[:, shuffled] for bag in digits])).image_side == 0


def test_coincident_points_are_spread_within_their_own_cell():
    study = make_study(load_ink(60))
    assert len(np.unique(study.apart, axis=0)) == len(study.xy)
    np.testing.assert_array_equal(study.apart.round(), study.xy)
