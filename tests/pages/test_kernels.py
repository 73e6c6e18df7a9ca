import numpy as np
import pytest
from sklearn.decomposition import KernelPCA

from milcore import BagSet
from milcore.datasets import make_distribution
from milcore.distances import convolution_kernel
from pages.common.data.examples import two_bags
from pages.scenes.kernels.results import kernel_pca
from tests.harness import call_scene, control, every_fact, facts, healthy, open_page


@pytest.mark.parametrize(
    ("preset", "low", "high"),
    [
        ("RBF sees shape", 0.99, 1),
        ("Fails: linear does not", 0, 0.65),
        ("Narrow finds a concept", 0.9, 1),
        ("Fails: wide misses it", 0, 0.7),
    ],
)
def test_presets_do_what_their_names_say(preset, low, high):
    app = healthy(control(open_page("kernels", scene="svm"), "data").set_value(preset).run())
    assert low <= facts(app)["auc"] <= high


def test_the_width_moves_along_the_curve_and_towards_average_link():
    app = open_page("kernels", data="concept", m=7, width=0.0625)
    narrow = every_fact(app)
    assert narrow["auc"] == pytest.approx(narrow["aucs"][1])
    wide = every_fact(healthy(control(app, "width").set_value(4.0).run()))
    assert wide["auc"] == pytest.approx(narrow["aucs"][-1])
    assert wide["correlation"] < -0.99 < narrow["correlation"]


def test_two_bags_kernel_is_the_sum_over_their_pairs():
    shown, (a, b) = call_scene("kernels", scene="sum", normalise="none"), two_bags()
    terms = [np.exp(-((x - y) ** 2).sum() / (2 * shown.facts["sigma"] ** 2)) for x in a for y in b]
    assert shown.facts["value"] == pytest.approx(sum(terms))
    assert {f"{term:.2f}" for term in terms} <= set(shown.frames[-1]["figures"][0]["words"])


def test_the_script_agrees_on_standardised_data():
    call_scene(
        "kernels", data="digits", bags=30, scale="standard", normalise="none", scene="svm"
    ).check_code()


def test_the_map_is_scikit_learns_kernel_pca():
    matrix = convolution_kernel(make_distribution(20, random_state=0), normalise=True)
    expected = KernelPCA(2, kernel="precomputed").fit_transform(matrix)
    np.testing.assert_allclose(abs(kernel_pca(matrix)[0]), abs(expected), atol=1e-9)


def test_without_classes_the_matrix_sets_alike_bags_side_by_side():
    rng = np.random.default_rng(0)
    data = BagSet([rng.normal(20 * (bag % 3), 1, (6, 2)) for bag in range(30)])
    table = call_scene("kernels", data, scene="svm").screen.frames[0].figures[1]
    is_alike = np.asarray(table["data"][0]["z"]) > 0.7
    np.testing.assert_array_equal(is_alike, np.kron(np.eye(3), np.ones((10, 10))))
