"""A picture must be true to the numbers beside it."""

import numpy as np
import pytest
from pages.kit.drawing.pair import link_traces
from scipy.spatial.distance import pdist

from milcore.datasets import make_concept, make_digits
from milcore.distances import explain, pairwise
from pages.kit.data.study import make_study
from pages.kit.drawing.figure import ellipse
from pages.kit.drawing.matrix import cell_at, matrix_figure

SCENE = make_study(make_concept(10, random_state=0))


def drawn_length(traces):
    paths = [np.column_stack([trace["x"], trace["y"]]) for trace in traces if trace["mode"] == "lines"]
    return sum(np.nansum(np.linalg.norm(np.diff(path, axis=0), axis=1)) for path in paths)


@pytest.mark.parametrize("ground", ["euclidean", "manhattan"])
@pytest.mark.parametrize(
    "metric", ["minmin", "meanmin", "hausdorff", "meanmean", "centroid", "matching", "emd"]
)
def test_the_drawn_lines_are_exactly_the_links(metric, ground):
    explanation = explain(SCENE.bags[0], SCENE.bags[1], metric, ground=ground)
    traces = link_traces(SCENE, 0, 1, explanation, ground)
    assert drawn_length(traces) == pytest.approx(sum(link.length for link in explanation.links))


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
