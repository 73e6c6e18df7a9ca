import tracemalloc
from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from joblib import parallel_config
from scipy.optimize import linprog
from scipy.spatial.distance import cdist

from milcore import DataError
from milcore.distances import (
    DISTANCES,
    GROUNDS,
    distance,
    estimated_seconds,
    explain,
    nearest_distances,
    pairwise,
    pairwise_dial,
)
from milcore.distances.registry import choose

CHOICES = [(name, {}) for name in DISTANCES] + [
    *(("dial", {"position": t}) for t in (-1, -0.7, -0.25, 0.3, 0.9, 1)),
    ("matching", {"penalty": 2.5}),
]


def table(a, b, ground):
    return cdist(a, b, ground.replace("manhattan", "cityblock"))


def brute_force(a, b, metric, ground="euclidean", position=0, penalty=None, omega=None):
    d = table(a, b, ground)
    there, back = d.min(axis=1), d.min(axis=0)
    if metric == "dial":
        sides = []
        for values in (there, back):
            k = max(1, (1 - abs(position)) * len(values))
            ranked = [*sorted(values, reverse=position > 0), 0]
            sides.append((sum(ranked[: int(k)]) + k % 1 * ranked[int(k)]) / k)
        return (1 - max(position, 0)) * np.mean(sides) + max(position, 0) * max(sides)
    if metric == "matching":
        if len(a) > len(b):
            a, b, d = b, a, d.T
        if penalty is None and omega is None and ground == "cosine":
            penalty = 1
        omega = np.zeros(a.shape[1]) if omega is None else omega
        w = table(b, [omega], ground)[:, 0] if penalty is None else np.full(len(b), penalty)
        orders = map(list, permutations(range(len(b))))
        return min(d[range(len(a)), order[: len(a)]].sum() + w[order[len(a) :]].sum() for order in orders)
    if metric == "emd":
        n, m = d.shape
        sums = np.vstack([np.kron(np.eye(n), np.ones(m)), np.kron(np.ones(n), np.eye(m))])
        return linprog(d.ravel(), A_eq=sums, b_eq=[1 / n] * n + [1 / m] * m).fun
    return {
        "minmin": d.min,
        "meanmin": lambda: (there.mean() + back.mean()) / 2,
        "hausdorff": lambda: max(there.max(), back.max()),
        "meanmean": d.mean,
        "centroid": lambda: table([a.mean(axis=0)], [b.mean(axis=0)], ground).item(),
    }.get(metric, lambda: distance(a, b, metric, ground=ground))()  # A new entry is its own definition.


def random_bags(sizes, n_features, offset=0.0, seed=0):
    rng = np.random.default_rng(seed)
    return [rng.normal(size=(size, n_features)) + offset for size in sizes]


@pytest.mark.parametrize("ground", GROUNDS)
@pytest.mark.parametrize(("metric", "params"), CHOICES)
def test_value_links_and_matrix_agree_with_brute_force(metric, params, ground):
    bags = random_bags([1, 3, 5, 3], 3)
    bags.append(bags[1][[0, 0, 2, 2]])
    params = {**params, "ground": ground}
    matrix = pairwise(bags, metric=metric, **params)
    assert np.array_equal(matrix, matrix.T)
    assert pairwise(bags[:2], bags, metric, **params) == pytest.approx(matrix[:2], abs=1e-12)
    for i, j in np.ndindex(matrix.shape):
        found = explain(bags[i], bags[j], metric, **params)
        expected = pytest.approx(brute_force(bags[i], bags[j], metric, **params), abs=1e-9)
        assert matrix[i, j] == expected
        assert found.value == expected
        assert distance(bags[i], bags[j], metric, **params) == expected
        if DISTANCES[metric].links:
            assert sum(link.weight * link.length for link in found.links) == found.value
            assert min(link.weight for link in found.links) > 0


@pytest.mark.parametrize("offsets", [(0, 0), (1e9, 1e9), (1e8, -1e8)], ids=["near", "far", "two far clumps"])
@pytest.mark.parametrize(
    ("sizes", "n_features"),
    [
        ([1, 40, 7, 400, 900, 30, 7, 5, 60, 7], 2),
        ([1, 400, 7, 400, 1100, 900, 7], 2),
        ([1, 200, 9, 330, 9, 560], 20),
        ([2100, 2, 2001], 3),
    ],
    ids=["products", "pruned", "many features", "larger than a block"],
)
@pytest.mark.parametrize("ground", ["euclidean", "manhattan"])
def test_fast_paths_lose_no_digits(sizes, n_features, offsets, ground):
    bags = [bag + offsets[i % 2] for i, bag in enumerate(random_bags(sizes, n_features))]
    bags += [bags[1].copy(), bags[1][:5] + 1e-6]
    found = {metric: pairwise(bags, metric=metric, ground=ground) for metric in ("meanmin", "meanmean")}
    positions = [-1, -0.4, 1]
    swept = pairwise_dial(bags, positions=positions, ground=ground)
    for i, j in zip(*np.triu_indices(len(bags), 1), strict=True):
        for metric, matrix in found.items():
            assert matrix[i, j] == pytest.approx(brute_force(bags[i], bags[j], metric, ground), rel=1e-10)
        expected = [brute_force(bags[i], bags[j], "dial", ground, t) for t in positions]
        assert swept[:, i, j] == pytest.approx(expected, rel=1e-10)
    assert not swept[:, 1, -2].any()
    assert not swept.diagonal(axis1=1, axis2=2).any()
    assert not pairwise(bags, bags, "hausdorff", ground=ground).diagonal().any()


@pytest.mark.parametrize("scale", [1e-12, 1e12])
@pytest.mark.parametrize("metric", DISTANCES)
def test_distances_scale_with_the_data(metric, scale):
    bags = random_bags([4, 9, 30, 17], 20)
    scaled = pairwise([bag * scale for bag in bags], metric=metric)
    assert scaled / scale == pytest.approx(pairwise(bags, metric=metric), rel=1e-10)


@pytest.mark.parametrize(("metric", "params"), CHOICES)
@pytest.mark.parametrize("n_features", [2, 30])
def test_the_matrix_engine_gives_what_the_definitions_do(metric, params, n_features):
    bags = random_bags([1, 17, 130, 17, 60, 300], n_features)
    info, given = choose(metric, params, n_features)
    expected = [[info.value(a, b, given) for b in bags] for a in bags]
    np.testing.assert_allclose(pairwise(bags, metric=metric, **params), expected, rtol=1e-9, atol=1e-9)


def test_matching_needs_no_table_of_a_huge_bag_against_itself():
    bags = random_bags([100_000, 3, 2], 2)
    matrix = pairwise(bags, metric="matching")
    assert matrix[0, 1] == pytest.approx(explain(bags[0], bags[1], "matching").value)
    assert pairwise(bags, bags, "matching") == pytest.approx(matrix)


def test_whole_numbers_keep_their_ties():
    bags = list(np.random.default_rng(0).integers(0, 9, (60, 5, 30)))
    squared = pairwise(bags, metric="hausdorff", ground="sqeuclidean")
    assert np.array_equal(squared, squared.round())


def test_the_dials_stops_are_exactly_the_named_distances():
    bags = random_bags(range(1, 90), 2)
    swept = pairwise_dial(bags, positions=np.linspace(-1, 1, 21))
    for index, metric in [(0, "minmin"), (10, "meanmin"), (20, "hausdorff")]:
        assert np.array_equal(swept[index], pairwise(bags, metric=metric))
    assert (np.diff(swept, axis=0) >= -1e-12).all()


@pytest.mark.parametrize("ground", GROUNDS)
@pytest.mark.parametrize("n_features", [2, 20])
def test_nearest_distances(ground, n_features):
    bags = random_bags([1100, 1, 40, 3], n_features)
    points = np.vstack([bags[2], *random_bags([2100], n_features, seed=1)])
    found = nearest_distances(points, bags, ground)
    expected = np.column_stack([table(points, bag, ground).min(axis=1) for bag in bags])
    np.testing.assert_allclose(found, expected, atol=1e-10)
    assert not found[:40, 2].any()


small_bags = arrays(float, st.tuples(st.integers(1, 5), st.just(2)), elements=st.integers(-4, 4))


@given(small_bags, small_bags, st.sampled_from(CHOICES))
def test_order_of_bags_and_instances_does_not_matter(a, b, choice):
    metric, params = choice
    assert explain(a, b, metric, **params).value == pytest.approx(distance(b[::-1], a, metric, **params))


@pytest.mark.parametrize(("metric", "params"), [*CHOICES[:-1], ("matching", {"omega": [3, -2]})])
def test_links_are_as_long_as_they_are_drawn(metric, params):
    for a, b in permutations(random_bags([3, 6], 2)):
        found = explain(a, b, metric, **params)
        starts, ends = found.ends(a, b)
        assert np.linalg.norm(starts - ends, axis=1) == pytest.approx([link.length for link in found.links])


def test_a_constant_penalty_stays_on_its_instance():
    a, b = [[0, 0], [9, 9]], [[1, 0]]
    found = explain(a, b, "matching", penalty=4)
    assert [(link.a, link.b, link.length) for link in found.links] == [(0, 0, 1), (1, None, 4)]
    assert [end[1].tolist() for end in found.ends(a, b)] == [[9, 9], [9, 9]]


def test_rounding_lights_no_extra_link():
    a, b = random_bags([10, 10], 2)
    assert len(explain(a, b, "dial", position=-0.7).links) == 6


def test_formulas_hold_the_numbers_and_stay_short():
    a, b = [[0], [4], [8]], [[1]]
    assert r"\frac{1 + 3 + 7}{3}" in explain(a, b).formula
    assert r"\frac{1 + 0.5 \cdot 3}{1.5}" in explain(a, b, "dial", position=-0.5).formula
    assert explain(a, b, "hausdorff").formula.endswith("d(a_{3}, b_{1}) = 7")
    assert all(len(explain(*random_bags([90, 70], 2), metric).formula) < 300 for metric in DISTANCES)


@pytest.mark.parametrize("metric", ["meanmin", "meanmean", "matching"])
def test_workers_change_nothing_and_progress_ends_at_one(metric):
    bags, shares = random_bags(range(20, 50), 20), []
    with parallel_config("threading"):
        shared = pairwise(bags, metric=metric, n_jobs=2, progress=shares.append)
    assert np.array_equal(shared, pairwise(bags, metric=metric))
    assert len(shares) > 1
    assert shares == sorted(shares)
    assert shares[-1] == 1


@pytest.mark.parametrize("metric", ["meanmin", "meanmean"])
def test_memory_stays_bounded_for_huge_bags(metric):
    bags = random_bags([6000, 6000], 17)
    tracemalloc.start()
    pairwise(bags[:1], bags[1:], metric)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 6000 * 6000 * 8 / 4


@pytest.mark.parametrize(
    ("params", "message"),
    [
        ({"metric": "nearest"}, "Unknown metric 'nearest'. Choose from minmin"),
        ({"ground": "l2"}, "Unknown ground distance"),
        ({"postion": 0}, "Unknown parameter 'postion'"),
        ({"position": 0.5}, "parameter of 'dial', not of 'meanmin'"),
        ({"metric": "dial", "position": 1.5}, "from -1"),
        ({"metric": "dial", "position": float("nan")}, "from -1"),
        ({"metric": "matching", "penalty": -1}, "0 or more"),
        ({"metric": "matching", "omega": [1]}, "each of the 2 features"),
        ({"metric": "matching", "omega": [1, 1], "penalty": 1}, "not both"),
        ({"ground": "cosine"}, "undefined at the origin"),
    ],
)
@pytest.mark.parametrize("function", [distance, explain])
def test_bad_choices_are_named(function, params, message):
    with pytest.raises(ValueError, match=message):
        function([[0, 0]], [[1, 1]], **params)


def test_bags_of_different_widths_are_refused():
    with pytest.raises(DataError, match="3 features"):
        pairwise([[[0, 0]]], [[[0, 0, 0]]])


def test_the_forecast_grows_with_the_work():
    small, large = random_bags([10] * 20, 2), random_bags([300] * 40, 2)
    assert estimated_seconds(small) < estimated_seconds(large) < estimated_seconds(large, "matching")


def test_hausdorff_is_written_as_the_larger_of_both_directions():
    formula = explain([[0.0]], [[1.0], [5.0]], "hausdorff").formula
    assert r"\max_a \min_b" in formula
    assert r"\max_b \min_a" in formula
    assert formula.endswith("d(a_{1}, b_{2}) = 5")
