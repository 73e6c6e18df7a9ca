import numpy as np
import pytest
from scipy.cluster.hierarchy import dendrogram
from scipy.spatial.distance import pdist, squareform

from milcore import BagSet
from milcore.cluster import DistanceClustering
from milcore.datasets import make_concept_mixture
from pages.kit.data.study import make_study
from pages.kit.drawing.groups import distance_map
from pages.parts.clustering.figures import method_figures
from tests.harness import check_shown_code, facts, open_page, sentences, stages, with_data


@pytest.mark.parametrize("method", ["kmedoids", "dbscan", "optics", "hierarchical"])
def test_every_method_finds_the_two_kinds_of_bag(method):
    app = open_page("clustering", method=method)
    assert facts(app)["n_clusters"] == 2
    assert min(facts(app)["adjusted_rand"], facts(app)["miem_agreement"]) > 0.6
    assert len(stages(app)["beside"][0]["figures"]) == 3
    check_shown_code(app)


@pytest.mark.parametrize("method", ["dbscan", "optics", "hierarchical"])
def test_two_equal_bags_still_get_a_picture(method):
    assert "clustering" in stages(with_data("clustering", BagSet([[[1, 1]], [[1, 1]]]), method=method))


def test_the_centroid_distance_loses_the_shape():
    assert facts(open_page("clustering", data="centroid-fails"))["adjusted_rand"] == 1
    assert facts(open_page("clustering", data="centroid-fails", metric="centroid"))["adjusted_rand"] < 0.1


def test_too_small_a_radius_leaves_only_noise():
    app = open_page("clustering", method="dbscan", radius=0)
    assert facts(app)["n_noise"] == 150
    assert "0 clusters" in sentences(app)[0]


def test_the_map_is_exact_where_a_plane_allows():
    distances = pdist(np.random.default_rng(0).normal(size=(20, 2)))
    assert np.allclose(pdist(distance_map(squareform(distances))), distances)


def test_the_dendrogram_is_scipys_and_the_cut_crosses_one_branch_a_cluster():
    study = make_study(make_concept_mixture(30, random_state=0))
    model = DistanceClustering("hierarchical", n_clusters=3).fit(study.data)
    *branches, cut = method_figures(study, np.zeros((30, 2)), model, "meanmin")[1]["data"]
    x, y = (np.concatenate([trace[axis] for trace in branches]).reshape(-1, 5)[:, :4] for axis in "xy")
    expected = dendrogram(model.tree_, no_plot=True)
    joints = np.hstack([(np.array(expected["icoord"]) - 5) / 10, expected["dcoord"]])
    assert np.allclose(sorted(np.hstack([x, y]).tolist()), sorted(joints.tolist()))
    assert ((y[:, [0, 3]] < cut["y"][0]) & (y[:, [1, 2]] > cut["y"][0])).sum() == 3
