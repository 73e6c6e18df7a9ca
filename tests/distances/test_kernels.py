import numpy as np
import pytest
from scipy.spatial.distance import cdist

from milcore.distances import convolution_kernel, pairwise


def random_bags(n_features, offset=0.0):
    rng = np.random.default_rng(0)
    return [rng.normal(size=(size, n_features)) + offset for size in (1, 4, 600, 9, 4)]


@pytest.mark.parametrize("normalise", [False, True, "size"])
@pytest.mark.parametrize("kernel", ["rbf", "linear"])
@pytest.mark.parametrize(("n_features", "offset"), [(2, 0), (20, 0), (20, 1e8)])
def test_kernel_agrees_with_a_double_loop(kernel, normalise, n_features, offset):
    bags = random_bags(n_features, offset)

    def total(a, b):
        return (a @ b.T if kernel == "linear" else np.exp(-cdist(a, b, "sqeuclidean") / 18)).sum()

    expected = np.array([[total(a, b) for b in bags] for a in bags])
    norms = {False: np.ones(5), True: np.sqrt(expected.diagonal()), "size": [len(bag) for bag in bags]}
    expected /= np.outer(norms[normalise], norms[normalise])
    options = {"kernel": kernel, "width": 3, "normalise": normalise}
    matrix = convolution_kernel(bags, **options)
    np.testing.assert_allclose(matrix, expected, rtol=1e-9)
    np.testing.assert_allclose(convolution_kernel(bags[:3], bags, **options), expected[:3], rtol=1e-9)
    assert np.linalg.eigvalsh(matrix).min() > -1e-9 * matrix.max()


def test_a_wide_kernel_is_average_link_of_squared_distances():
    bags = random_bags(2)
    mean = convolution_kernel(bags, width=1000, normalise="size")
    expected = pairwise(bags, metric="meanmean", ground="sqeuclidean")
    np.testing.assert_allclose(2 * 1000**2 * (1 - mean), expected, rtol=1e-4)


def test_a_bag_that_sums_to_the_origin_gives_no_nan():
    assert convolution_kernel([[[1], [-1]], [[2]]], kernel="linear", normalise=True).tolist() == [
        [0, 0],
        [0, 1],
    ]


@pytest.mark.parametrize("options", [{"kernel": "poly"}, {"width": 0}, {"width": "1"}, {"normalise": "yes"}])
def test_bad_options_are_named(options):
    with pytest.raises(ValueError, match=next(iter(options))):
        convolution_kernel([[[0]]], **options)
