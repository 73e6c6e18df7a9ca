import itertools
from dataclasses import FrozenInstanceError
from itertools import combinations, pairwise

import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment
from scipy.sparse import csr_array
from scipy.sparse.csgraph import maximum_bipartite_matching
from scipy.spatial.distance import cdist

from milcore import DataError
from milcore.distances import distance
from milcore.matching import cover_fault, hungarian_steps, pad_to_square

FAMILIES = {
    "real": lambda rng, n: rng.random((n, n)),
    "ties": lambda rng, n: rng.integers(0, 4, (n, n)),
    "all equal": lambda rng, n: np.full((n, n), rng.random()),
    "any scale": lambda rng, n: rng.integers(0, 9, (n, n)) * 10 ** rng.uniform(-250, 250),
    "mixed scales": lambda rng, n: 10 ** rng.uniform(-20, 20, (n, n)),
    "forbidden cells": lambda rng, n: np.where(rng.random((n, n)) < 0.3, 1e18, rng.random((n, n))),
    "far from zero": lambda rng, n: 1e9 + rng.random((n, n)),
    "negative": lambda rng, n: rng.normal(size=(n, n)) - 3,
    "products": lambda rng, n: np.outer(rng.random(n), rng.random(n)),
    "grid distances": lambda rng, n: cdist(*rng.integers(0, 4, (2, n, 2))),
}


@pytest.mark.parametrize("family", FAMILIES)
def test_steps_end_at_scipys_optimum_and_every_cover_is_minimal(family):
    rng = np.random.default_rng(0)
    for _ in range(300):
        n = rng.integers(1, 9)
        cost = FAMILIES[family](rng, n)
        steps, best = hungarian_steps(cost), cost[linear_sum_assignment(cost)].sum()
        last = steps[-1]
        assert sorted(last.assignment) == list(range(n))
        assert not last.matrix[range(n), last.assignment].any()
        for total in (cost[range(n), last.assignment].sum(), last.lower_bound):
            assert abs(total - best) <= 1e-13 * abs(best)
        assert all(a.lower_bound <= b.lower_bound + 1e-14 * abs(best) for a, b in pairwise(steps))
        for step in steps[1:]:
            assert step.matrix.min() == 0
            if step.kind == "cover":
                zeros = step.matrix == 0
                assert step.times_covered[zeros].all()
                assert step.n_lines == (maximum_bipartite_matching(csr_array(zeros)) >= 0).sum()
                assert all(zeros[pair] for pair in step.pairs)


def test_each_step_is_the_one_on_paper():
    cost = np.random.default_rng(3).integers(0, 60, (12, 12))
    steps = hungarian_steps(cost)
    kinds = [step.kind for step in steps]
    rounds = kinds.count("adjust")
    assert rounds >= 2
    assert kinds == ["start", "rows", "columns", *["cover", "adjust"] * rounds, "cover", "assign", "permute"]
    assert np.array_equal(steps[1].matrix, cost - cost.min(axis=1, keepdims=True))
    assert np.array_equal(steps[2].matrix, steps[1].matrix - steps[1].matrix.min(axis=0))
    for cover, step in pairwise(steps):
        if step.kind == "adjust":
            assert step.delta == cover.delta == cover.matrix[cover.times_covered == 0].min()
            assert np.array_equal(step.matrix, cover.matrix + step.delta * (cover.times_covered - 1))
            assert step.lower_bound == cover.lower_bound + step.delta * (12 - cover.n_lines)


@pytest.mark.parametrize(
    ("factor", "offset"), [(0.1, 0), (np.pi * 1e-30, 0), (np.e * 1e30, 0), (0.1, 1e6), (1, 1e15)]
)
def test_the_zeros_are_the_same_in_any_unit(factor, offset):
    rng = np.random.default_rng(1)
    for _ in range(100):
        cost = rng.integers(0, 20, (7, 7))
        for exact, scaled in zip(
            hungarian_steps(cost)[1:], hungarian_steps(cost * factor + offset)[1:], strict=True
        ):
            assert np.array_equal(exact.matrix == 0, scaled.matrix == 0)


def test_steps_are_frozen_and_the_input_is_not():
    cost = np.eye(2)
    steps = hungarian_steps(cost)
    cost[0, 0] = 9
    assert steps[0].matrix[0, 0] == 1
    assert not any(step.matrix.flags.writeable for step in steps)
    with pytest.raises(FrozenInstanceError):
        steps[0].kind = "rows"


@pytest.mark.parametrize("sizes", [(2, 5), (5, 2), (3, 3)])
def test_padding_gives_the_matching_distance(sizes):
    a, b = (np.random.default_rng(size).normal(size=(size, 2)) + i for i, size in enumerate(sizes))
    for penalty, spare in [(0.7, 0.7), (None, np.linalg.norm(max(a, b, key=len), axis=1))]:
        total = hungarian_steps(pad_to_square(cdist(a, b), spare))[-1].lower_bound
        assert total == pytest.approx(distance(a, b, "matching", penalty=penalty))


def test_exactly_the_minimal_covers_are_accepted():
    rng = np.random.default_rng(0)
    choices = [chosen for count in range(4) for chosen in combinations(range(3), count)]
    for _ in range(40):
        matrix = rng.integers(0, 3, (3, 3))
        lines = [(rows, columns) for rows in choices for columns in choices]
        covers = [(r, c) for r, c in lines if np.delete(np.delete(matrix, r, 0), c, 1).all()]
        fewest = min(len(r) + len(c) for r, c in covers)
        accepted = [(r, c) for r, c in lines if cover_fault(matrix, r, c) is None]
        assert accepted == [(r, c) for r, c in covers if len(r) + len(c) == fewest]


def test_a_wrong_cover_is_explained():
    assert "2 lines where 1 will do" in cover_fault([[0, 1], [0, 1]], [0, 1], [])
    assert cover_fault([[0]], [], [4]) == "There is no column 5."


@pytest.mark.parametrize(
    ("cost", "message"),
    [
        ([[1, 2]], "1 × 2"),
        ([], "rows and columns"),
        ([[1, 2], [3]], "equal length"),
        ([[1, np.nan], [3, 4]], "row 1, column 2"),
        ([[1, 2], [-np.inf, 4]], "row 2, column 1"),
    ],
)
def test_bad_costs_are_named(cost, message):
    with pytest.raises(DataError, match=message):
        hungarian_steps(cost)


@pytest.mark.parametrize("seed", range(20))
def test_every_minimal_cover_leads_to_the_optimum(seed):
    cost = np.random.default_rng(seed).integers(0, 6, (4, 4))
    first, best = hungarian_steps(cost)[3], cost[linear_sum_assignment(cost)].sum()
    for lines in itertools.combinations(range(8), first.n_lines):
        cover = tuple(line for line in lines if line < 4), tuple(line - 4 for line in lines if line >= 4)
        if (np.delete(np.delete(first.matrix, cover[0], axis=0), cover[1], axis=1) == 0).any():
            with pytest.raises(DataError, match="not covered"):
                hungarian_steps(cost, covers={3: cover})
            continue
        steps = hungarian_steps(cost, covers={3: cover})
        assert (steps[3].covered_rows, steps[3].covered_cols) == cover
        assert steps[-1].lower_bound == cost[range(4), steps[-1].assignment].sum() == best
