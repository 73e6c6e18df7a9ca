from itertools import combinations

import numpy as np
import pytest
from sklearn.cluster import AgglomerativeClustering
from sklearn.metrics import silhouette_score

from milcore import DataError
from milcore.cluster import MIEM, DistanceClustering, agreement
from milcore.datasets import make_centroid_fails, make_concept_mixture
from milcore.distances import DISTANCES, pairwise

METHODS = ["kmedoids", "dbscan", "optics", "hierarchical"]
SHAPES = make_centroid_fails(40, random_state=0)
MATRIX = pairwise(make_concept_mixture(30, random_state=0))


def fitted(method, matrix=MATRIX, **params):
    return DistanceClustering(method, "precomputed", **params).fit(matrix)


@pytest.mark.parametrize("method", METHODS)
def test_the_distance_decides_what_is_found(method):
    def found(metric):
        return agreement(DistanceClustering(method, metric).fit_predict(SHAPES), SHAPES.labels).adjusted_rand

    assert found("meanmin") > 0.75
    assert found("centroid") < 0.2


@pytest.mark.parametrize("metric", DISTANCES)
def test_any_distance_equals_its_matrix(metric):
    direct = DistanceClustering(metric=metric, scale=None).fit(SHAPES[:12])
    assert np.array_equal(direct.labels_, fitted("kmedoids", pairwise(SHAPES[:12], metric=metric)).labels_)
    assert np.isfinite(direct.silhouette_)


def test_medoids_agree_with_trying_every_pair():
    best = min(combinations(range(30), 2), key=lambda pair: MATRIX[:, pair].min(axis=1).sum())
    model = fitted("kmedoids")
    assert model.medoids_.tolist() == list(best)
    assert model.silhouette_ == pytest.approx(silhouette_score(MATRIX, model.labels_, metric="precomputed"))


@pytest.mark.parametrize("radius", [None, 0.8, 1.2, 2.0])
def test_optics_cut_at_a_radius_gives_dbscans_clusters_of_core_bags(radius):
    dbscan, optics = fitted("dbscan", radius=radius), fitted("optics", radius=radius)
    core = (dbscan.radius_ >= MATRIX).sum(axis=1) >= 5
    assert np.array_equal(dbscan.core_, core)
    assert agreement(optics.labels_[core], dbscan.labels_[core]).matched == 1
    assert np.array_equal(dbscan.labels_ == -1, (MATRIX[:, core] > dbscan.radius_).all(axis=1))
    assert np.isnan(dbscan.silhouettes_[dbscan.labels_ == -1]).all()


@pytest.mark.parametrize("linkage", ["average", "complete", "single"])
def test_the_tree_is_cut_as_scikit_learn_cuts_it(linkage):
    expected = AgglomerativeClustering(4, metric="precomputed", linkage=linkage).fit_predict(MATRIX)
    assert agreement(fitted("hierarchical", n_clusters=4, linkage=linkage).labels_, expected).matched == 1


@pytest.mark.parametrize("n_clusters", [1, 3, 6])
def test_ties_still_give_the_clusters_asked_for(n_clusters):
    assert fitted("hierarchical", 1 - np.eye(6), n_clusters=n_clusters).n_clusters_ == n_clusters


@pytest.mark.parametrize("method", METHODS)
def test_identical_bags_are_no_noise(method):
    assert DistanceClustering(method).fit_predict(np.ones((6, 2, 2))).min() == 0


def test_one_cluster_has_no_silhouette():
    assert np.isnan(fitted("dbscan", radius=100).silhouette_)


def test_bad_input_is_named():
    with pytest.raises(DataError, match="only 30 bags"):
        fitted("kmedoids", n_clusters=31)
    with pytest.raises(DataError, match="symmetric"):
        fitted("kmedoids", np.triu(MATRIX))
    with pytest.raises(ValueError, match="'kmeans'"):
        fitted("kmeans")


def test_noise_agrees_with_no_class():
    result = agreement([0, 0, -1, -1], ["a", "a", "b", "b"])
    assert result.matched == 0.5
    assert result.adjusted_rand < 1
    assert result.counts.tolist() == [[0, 2], [2, 0]]


def test_both_clusterers_take_x_and_forget_their_last_fit():
    bags = [[[0.0]], [[1.0]], [[8.0]], [[9.0]]]
    model = DistanceClustering().fit(X=bags)
    assert hasattr(model, "medoids_")
    model.set_params(method="hierarchical", metric="precomputed").fit(X=1 - np.eye(3))
    assert not hasattr(model, "medoids_") and not hasattr(model, "n_features_in_")
    assert MIEM(2, 2, 0).fit(X=bags).predict(X=bags).tolist() == [0, 0, 1, 1]
