import re

import numpy as np
import pytest
from scipy.cluster.hierarchy import dendrogram
from scipy.spatial.distance import cdist, pdist, squareform

from milcore import BagSet
from milcore.cluster import DistanceClustering
from milcore.datasets import make_concept_mixture
from pages.drawing.groups import distance_map
from pages.drawing.study import make_study
from pages.scenes.clustering import pictures
from tests.harness import (
    call_scene,
    control,
    healthy,
    open_page,
    state,
)


@pytest.mark.parametrize("method", ["kmedoids", "dbscan", "optics", "hierarchical"])
def test_every_method_finds_the_two_kinds_of_bag(method):
    shown = call_scene("clustering", data="mixture", bags=150, method=method, scene="miem")
    assert shown.facts["n_clusters"] == 2
    assert min(shown.facts["adjusted_rand"], shown.facts["miem_agreement"]) > 0.6
    shown.check_code()


@pytest.mark.parametrize("method", ["dbscan", "optics", "hierarchical"])
def test_two_equal_bags_still_get_a_picture(method):
    assert call_scene("clustering", BagSet([[[1, 1]], [[1, 1]]]), method=method, scene="clusters").frames


def test_the_centroid_distance_loses_the_shape():
    assert call_scene("clustering", data="centroid-fails", scene="clusters").facts["adjusted_rand"] == 1
    assert (
        call_scene("clustering", data="centroid-fails", metric="centroid", scene="clusters").facts[
            "adjusted_rand"
        ]
        < 0.1
    )


def test_too_small_a_radius_leaves_only_noise():
    shown = call_scene("clustering", data="mixture", bags=150, method="dbscan", radius=0, scene="clusters")
    assert shown.facts["n_noise"] == 150
    assert "0 clusters" in shown.frames[-1]["sentence"]


def test_the_map_is_exact_where_a_plane_allows():
    distances = pdist(np.random.default_rng(0).normal(size=(20, 2)))
    assert np.allclose(pdist(distance_map(squareform(distances))), distances)


def test_the_dendrogram_is_scipys_and_the_cut_crosses_one_branch_a_cluster():
    study = make_study(make_concept_mixture(30, random_state=0))
    model = DistanceClustering("hierarchical", n_clusters=3).fit(study.data)
    panel = pictures.dendrogram(study, model, 29, is_cut=True)
    paths = {shape["key"]: shape["attributes"].get("d") for shape in panel.shapes}
    tree, cut = (
        (np.array(re.findall(r"[\d.]+", paths[key]), float).reshape(-1, 2) - panel.axes[0]["offset"])
        / panel.axes[0]["scale"]
        for key in ("tree 29", "cut")
    )
    x, y = tree.T.reshape(2, -1, 4)
    expected = dendrogram(model.tree_, no_plot=True)
    joints = np.hstack([(np.array(expected["icoord"]) - 5) / 10, expected["dcoord"]])
    assert cdist(joints, np.hstack([x, y])).min(axis=1).max() < 0.02
    assert ((y[:, [0, 3]] < cut[0, 1]) & (y[:, [1, 2]] > cut[0, 1])).sum() == 3


@pytest.mark.parametrize(
    ("name", "value"),
    [("metric", "hausdorff"), ("ground", "manhattan"), ("scale", "standard"), ("bags", 40)],
)
def test_a_radius_ends_with_what_gave_it_meaning(name, value):
    app = open_page("clustering", data="mixture", bags=30, method="dbscan", radius=0.9)
    assert control(app, "radius").value == 0.9
    assert "radius" not in state(healthy(control(app, name).set_value(value).run())).own["clustering"]


@pytest.mark.parametrize("method", ["kmedoids", "dbscan", "optics", "hierarchical"])
def test_every_method_finds_the_three_shapes(method):
    assert call_scene("clustering", scene="clusters", method=method).facts["matched"] > 0.9


@pytest.mark.parametrize("page", ["clustering", "miem"])
def test_a_file_that_is_sorted_by_class_opens_on_bags_of_both(page):
    data = BagSet(make_concept_mixture(40, random_state=0).bags, ["yes"] * 20 + ["no"] * 20)
    scene = call_scene(page, data, scene={"clustering": "distances", "miem": "concepts"}[page])
    frames = scene.frames
    shown = [int(key[5:]) for key in frames[0]["figures"][0]["shapes"] if re.fullmatch(r"name \d+", key)]
    assert sorted(data.labels[shown]) == ["no"] * 6 + ["yes"] * 6
