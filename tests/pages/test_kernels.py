import numpy as np
import pytest
from sklearn.decomposition import KernelPCA

from milcore.datasets import make_distribution
from milcore.distances import convolution_kernel
from milcore.evaluation.kernels import kernel_pca
from tests.harness import check_shown_code, control, facts, healthy, open_page


@pytest.mark.parametrize(
    ("preset", "low", "high"),
    [
        ("RBF sees shape", 0.99, 1),
        ("Linear does not", 0, 0.65),
        ("Narrow finds a concept", 0.9, 1),
        ("Wide misses it", 0, 0.7),
    ],
)
def test_presets_do_what_their_names_say(preset, low, high):
    app = healthy(open_page("kernels").button_group(key="preset").set_value(preset).run())
    assert low <= facts(app)["auc"] <= high


def test_the_width_moves_along_the_curve_and_towards_average_link():
    app = open_page("kernels", data="concept", m=7, width=0.0625)
    narrow = dict(facts(app))
    assert narrow["auc"] == pytest.approx(narrow["aucs"][1])
    wide = facts(healthy(control(app, "width").set_value(4.0).run()))
    assert wide["auc"] == pytest.approx(narrow["aucs"][-1])
    assert wide["correlation"] < -0.99 < narrow["correlation"]


def test_the_script_agrees_on_standardised_data():
    check_shown_code(open_page("kernels", data="digits", bags=30, scale="standard", normalise="none"))


def test_the_map_is_scikit_learns_kernel_pca():
    matrix = convolution_kernel(make_distribution(20, random_state=0), normalise=True)
    expected = KernelPCA(2, kernel="precomputed").fit_transform(matrix)
    np.testing.assert_allclose(abs(kernel_pca(matrix)[0]), abs(expected), atol=1e-9)
