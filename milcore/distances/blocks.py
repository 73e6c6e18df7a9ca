"""Matrices over bags, computed tile by tile so that memory stays bounded."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

import numpy as np
from joblib import Parallel, delayed

from milcore.bags import Array, Bags, BagsLike, Progress, bag_sizes, by_name, check_bags, names_of, reusable
from milcore.distances.ground import prepare, raw_distances

# The most values in one table of instances by instances: 32 MB.
TABLE_LIMIT = 4_000_000

# Matrix products give |x − y|² with an error near 1e-16 |x|². Results under this share of |x|² are redone.
DOUBT = 1e-5

# With few features a product is so cheap that two of them beat one that is read both ways.
FEW_FEATURES = 16

_CELL_SIZE = 96
_MOST_BAGS_IN_A_BLOCK = 512

SUM_BLOCK = 512


@dataclass(eq=False)
class Block:
    """Some bags, stacked. ``left @ other.right`` gives squared distances between two blocks' instances."""

    members: Array
    """The bags' positions in the caller's list."""
    sizes: Array
    points: Array
    centre: Array

    @cached_property
    def starts(self) -> Array:
        return np.cumsum(self.sizes) - self.sizes

    @cached_property
    def spans(self) -> list[slice]:
        return [slice(start, start + size) for start, size in zip(self.starts, self.sizes, strict=True)]

    @cached_property
    def left(self) -> Array:
        """Return a row (x, |x|², 1) for each instance, measured from the centre."""
        centred = self.points - self.centre
        return np.column_stack([centred, np.einsum("ij,ij->i", centred, centred), np.ones(len(centred))])

    @cached_property
    def right(self) -> Array:
        """Return a column (−2x, 1, |x|²) for each instance."""
        right = np.empty(self.left.shape[::-1])
        np.multiply(self.left[:, :-2].T, -2, out=right[:-2])
        right[-2], right[-1] = 1, self.left[:, -2]
        return right

    @cached_property
    def doubt(self) -> Array:
        """Give each instance the squared distance below which a matrix product cannot be trusted."""
        return DOUBT * self.left[:, -2]

    @cached_property
    def cells(self) -> list[Array]:
        """Group the instances into small cells, by halving along the widest feature."""
        cells = [np.arange(len(self.points))]
        while len(cells[-1]) > _CELL_SIZE:
            ordered = (c[self.points[c, np.ptp(self.points[c], axis=0).argmax()].argsort()] for c in cells)
            cells = [half for cell in ordered for half in np.array_split(cell, 2)]
        return cells


Tile: TypeAlias = Callable[[Block, Block], Array]


def check_sides(bags: BagsLike, other: BagsLike | None) -> tuple[Bags, Bags | None]:
    rows = check_bags(bags := reusable(bags))
    if other is None:
        return rows, None
    return rows, check_bags(by_name(reusable(other), names_of(bags)), rows[0].shape[1])


def central_point(bags: Bags, ground: str) -> Array:
    """Find a point amid the data, made of its own coordinates, so that whole numbers and ties stay exact."""
    sample = prepare(np.array([bag[0] for bag in bags[:: 1 + len(bags) // 64]]), ground)
    return np.sort(sample, axis=0)[len(sample) // 2]


def split(bags: Bags, ground: str, centre: Array, n_instances: int) -> list[Block]:
    """Stack the bags by size, in blocks of up to ``n_instances``. A larger bag is a block of its own."""
    sizes = bag_sizes(bags)
    groups: list[list[int]] = []
    room = 0
    for index in np.argsort(sizes, kind="stable"):
        if sizes[index] > room or len(groups[-1]) == _MOST_BAGS_IN_A_BLOCK:
            groups.append([])
            room = n_instances
        groups[-1].append(index)
        room -= sizes[index]
    stacked = [prepare(np.concatenate([bags[i] for i in group]), ground) for group in groups]
    return [Block(np.array(g), sizes[g], points, centre) for g, points in zip(groups, stacked, strict=True)]


def tiled_matrix(
    tile: Tile,
    bags: Bags,
    other: Bags | None,
    *,
    ground: str,
    block_size: int,
    n_jobs: int | None,
    progress: Progress | None,
    prefer: str | None = "threads",
) -> Array:
    """Assemble a symmetric function's (..., bags, other) array. With no ``other``, half is computed."""
    centre = central_point(other or bags, ground)
    rows = split(bags, ground, centre, block_size)
    if other is None:
        pairs = [(a, b) for index, a in enumerate(rows) for b in rows[index:]]
    else:
        columns = split(other, ground, centre, block_size)
        pairs = [(a, b) for a in rows for b in columns]
    work = np.cumsum([len(a.points) * len(b.points) for a, b in pairs])
    tiles = Parallel(n_jobs, prefer=prefer, return_as="generator")(delayed(tile)(a, b) for a, b in pairs)
    matrix = np.empty(0)
    for (a, b), values, done in zip(pairs, tiles, work / work[-1], strict=True):
        if not matrix.size:
            matrix = np.empty((*values.shape[:-2], len(bags), len(other or bags)))
        if a is b:
            values = np.triu(values) + np.triu(values, 1).swapaxes(-1, -2)
        matrix[..., a.members[:, None], b.members] = values
        if other is None:
            matrix[..., b.members, a.members[:, None]] = values
        if progress:
            progress(float(done))
    return matrix


def chunks(n_rows: int, n_columns: int, limit: int = TABLE_LIMIT) -> list[slice]:
    """Cut the rows into runs of no more than ``limit`` values."""
    step = max(1, limit // n_columns)
    return [slice(start, start + step) for start in range(0, n_rows, step)]


def pair_sums(a: Block, b: Block, ground: str, transform: Callable[[Array], Array]) -> Array:
    """Sum ``transform`` of the raw distances between instances, for each bag of a and each of b."""
    by_instance = [
        np.add.reduceat(transform(raw_table(a, rows, b, ground)), b.starts, axis=1)
        for rows in chunks(len(a.points), len(b.points))
    ]
    return np.add.reduceat(np.concatenate(by_instance), a.starts, axis=0)


def raw_table(a: Block, rows: slice, b: Block, ground: str) -> Array:
    """Measure raw distances from some of a's instances to all of b's, as exactly as by subtraction."""
    points = a.points[rows]
    if ground == "manhattan" or points.shape[1] <= FEW_FEATURES:
        return raw_distances(points, b.points, ground)
    table = a.left[rows] @ b.right
    i, j = np.divmod(np.flatnonzero(table <= a.doubt[rows, None]), len(b.points))
    if len(i) > table.size / 8:
        return raw_distances(points, b.points, ground)
    for part in chunks(len(i), points.shape[1]):
        gaps = points[i[part]] - b.points[j[part]]
        table[i[part], j[part]] = np.einsum("ij,ij->i", gaps, gaps)
    return table
