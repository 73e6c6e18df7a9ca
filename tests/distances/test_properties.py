from itertools import permutations

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from milcore.distances import DISTANCES, GROUNDS, explain, find_violations, metric_properties, pairwise
from milcore.distances.properties import COMPARED

CHOICES = [(name, {}) for name in DISTANCES] + [
    *(("dial", {"position": t}) for t in (-1, -0.5, -0.05, 0.3, 0.95, 1)),
    *(("matching", {"penalty": w}) for w in (0, 0.2, 500)),
]


def crowded_bags():
    """Small bags on a small grid, so that shared instances, equal centroids and ties are common."""
    rng = np.random.default_rng(0)
    return [rng.integers(1, 4, (rng.integers(1, 5), 2)) for _ in range(30)]


@pytest.mark.parametrize("ground", GROUNDS)
@pytest.mark.parametrize(("metric", "params"), CHOICES)
def test_what_fails_has_an_example_and_what_holds_is_never_violated(metric, params, ground):
    params = {**params, "ground": ground}
    in_data = find_violations(crowded_bags(), metric, **params)
    for name, verdict in metric_properties(metric, **params).items():
        if verdict.holds:
            assert in_data[name].count == 0
        else:
            assert find_violations(verdict.bags, metric, **params)[name].count > 0
            drawn = [explain(verdict.bags[i], verdict.bags[j], metric, **params) for i, j in COMPARED[name]]
            assert [found.value for found in drawn] == pytest.approx(verdict.values)


@pytest.mark.parametrize("metric", DISTANCES)
def test_the_registry_agrees_with_the_computation(metric):
    failing = {name for name, verdict in metric_properties(metric).items() if not verdict.holds}
    assert failing == set(DISTANCES[metric].fails)


def test_a_rare_break_of_the_triangle_inequality_is_found():
    assert not metric_properties(lambda a, b: np.median(cdist(a, b)))["triangle"].holds


@pytest.mark.parametrize(("position", "name"), [(0.9999, "triangle"), (-1e-9, "identity")])
def test_a_failure_that_needs_huge_bags_is_still_a_failure(position, name):
    verdict = metric_properties("dial", position=position)[name]
    assert (verdict.holds, verdict.bags) == (False, None)


@pytest.mark.parametrize("metric", sorted(DISTANCES.keys() - {"matching"}))
def test_only_matching_is_explained_by_penalties(metric):
    assert "penalt" not in metric_properties(metric, ground="cosine")["triangle"].note


def test_half_the_diameter_makes_matching_a_metric():
    assert find_violations(crowded_bags(), "matching", penalty=np.sqrt(8) / 2)["triangle"].count == 0
    assert find_violations(crowded_bags(), "matching", penalty=0.3)["triangle"].count > 0


def test_the_search_agrees_with_a_triple_loop():
    bags = list(np.random.default_rng(0).random((12, 3, 2)))
    d = pairwise(bags, metric="minmin")
    excess = {(a, b, c): d[a, c] - d[a, b] - d[b, c] for a, b, c in permutations(range(12), 3) if a < c}
    found = find_violations(bags, "minmin")["triangle"]
    assert (found.checked, found.count) == (len(excess), sum(value > 0 for value in excess.values()))
    assert found.worst == max(excess, key=excess.get)


def test_copies_of_a_bag_do_not_break_identity():
    assert find_violations([[[0], [1]], [[1], [-0.0], [1]], [[1], [5]]], "minmin")["identity"].count == 2
