"""A multi-instance decision tree, whose positive leaves read as rules."""

import heapq
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import count
from typing import Any

import numpy as np

from milcore.bags import Array, Bags, bag_sizes, unstack
from milcore.classify.base import BinaryBagClassifier
from milcore.classify.training import Training

# The ends of an interval are first sought among this many evenly spaced ranks.
_GRID = 48


@dataclass(frozen=True, eq=False)
class Rule:
    """A positive leaf: the instances with box[0] < x ≤ box[1]."""

    box: Array
    explained: int
    """The positive training bags that it was the first to explain."""
    negatives: int
    """The negative training bags that have an instance in it."""

    def holds(self, instances: Array) -> Array:
        return ((self.box[0] < instances) & (instances <= self.box[1])).all(axis=1)

    def conditions(self, feature_names: Sequence[str]) -> str:
        parts = []
        for name, low, high in zip(feature_names, *self.box, strict=True):
            digits = 4
            while f"{low:.{digits}g}" == f"{high:.{digits}g}" and digits < 17:
                digits += 2
            if np.isfinite(high):
                above = f"{low:.{digits}g} < " if np.isfinite(low) else ""
                parts.append(f"{above}{name} ≤ {high:.{digits}g}")
            elif np.isfinite(low):
                parts.append(f"{name} > {low:.{digits}g}")
        return " and ".join(parts) or "any values"


@dataclass(eq=False, repr=False, kw_only=True)
class MITree(BinaryBagClassifier):
    """A tree on instances retires a positive bag once a leaf explains it.

    The node that could explain the most positive bags is taken next. A bag is positive if one of its
    instances meets one of the rules.

    Parameters
    ----------
    purity : float
        A node becomes a rule once positive bags make up this share of the bags that reach it.
    min_support : float
        Growth ends when no node could explain this share of the positive bags.
    max_depth : int
        At this depth the majority decides.
    scale : "auto", "standard" or None
        Whether to standardise the features. "auto" does, unless they share one unit.
    class_weight : "balanced", dict or None
        The weights of the classes, as in scikit-learn.
    pos_label : label or None
        The positive class. By default the names of the classes decide, or else the data.

    Attributes
    ----------
    rules_ : list of Rule
        Each rule's ``box`` in the data's units, the positive bags that it ``explained``, and the
        ``negatives`` that it lets in.
    classes_ : ndarray
        The classes, sorted.
    pos_label_ : label
        The positive class.

    References
    ----------
    Blockeel, Page and Srinivasan, ICML 2005.

    Examples
    --------
    >>> bags = [[[0], [5]], [[6], [9]], [[0], [9]], [[1], [8]]]
    >>> print(MITree().fit(bags, [1, 1, 0, 0]))
    1 if some instance has 3 < x1 ≤ 7
    otherwise 0
    """

    purity: float = 0.95
    min_support: float = 0.05
    max_depth: int = 30

    _is_one_sided = True

    def _fit_binary(self, data: Training) -> None:
        bags, positive, weights = data.bags, data.positive, data.weights
        instances, owner = np.concatenate(bags), np.repeat(np.arange(len(bags)), bag_sizes(bags))
        unexplained, order = positive.copy(), count()
        self._rules: list[Rule] = []

        def reached(rows: Array) -> Array:
            return np.bincount(owner[rows], minlength=len(bags)) > 0

        def push(rows: Array, box: Array, depth: int) -> None:
            support = (reached(rows) & unexplained).sum()
            if support >= max(1, self.min_support * positive.sum()):
                heapq.heappush(queue, (-support, next(order), rows, box, depth))

        queue: list[tuple[int, int, Array, Array, int]] = []
        push(np.arange(len(instances)), np.outer([-np.inf, np.inf], np.ones(instances.shape[1])), 0)
        while queue:
            data.report(1 - unexplained.sum() / positive.sum())
            priority, _, rows, box, depth = heapq.heappop(queue)
            rows = rows[(unexplained | ~positive)[owner[rows]]]
            explains, wrong = reached(rows) & positive, reached(rows) & ~positive
            if explains.sum() < -priority:  # Some of its bags have retired since it was queued.
                push(rows, box, depth)
                continue
            purity = weights[explains].sum() / (weights[explains | wrong].sum() or 1.0)
            is_leaf = purity >= self.purity or depth >= self.max_depth
            split = None if is_leaf else best_split(instances[rows], positive[owner[rows]])
            if split is not None:
                feature, cut = split
                below, lower, upper = instances[rows, feature] <= cut, box.copy(), box.copy()
                lower[1, feature] = upper[0, feature] = cut
                push(rows[below], lower, depth + 1)
                push(rows[~below], upper, depth + 1)
            elif purity > 0.5:
                rule = _simplified(Rule(box, 0, int(wrong.sum())), instances[~(positive | wrong)[owner]])
                explains = reached(rule.holds(instances)) & unexplained
                self._rules.append(replace(rule, explained=int(explains.sum())))
                unexplained &= ~explains
        self.rules_ = [replace(rule, box=self.scaling_.unscaled(rule.box)) for rule in self._rules]

    def _misfit(self, data: Training) -> float:
        """Count the rules and the bags called wrongly alike, since enough rules explain any class."""
        return len(self._rules) + int(((self._margin(data.bags) > 0) != data.positive).sum())

    def _instance_margins(self, bags: Bags) -> list[Array]:
        """Return the log-odds of the best rule that an instance meets, and −1 if it meets none."""
        instances = np.concatenate(bags)
        margins = np.full(len(instances), -1.0)
        for rule in self._rules:
            odds = np.log1p(rule.explained / (rule.negatives + 1))
            margins = np.where(rule.holds(instances), np.maximum(margins, odds), margins)
        return unstack(margins, bags)

    def describe(self, feature_names: Sequence[str] | None = None) -> str:
        """Write the rules in words, as ``print(tree)`` does.

        Parameters
        ----------
        feature_names : sequence of str, optional
            By default they are x1, x2 and so on.

        Returns
        -------
        str
            One rule on each line.
        """
        names = feature_names or [f"x{number + 1}" for number in range(self.n_features_in_)]
        binary = len(self.classes_) == 2
        trees = {self._positive: self} if binary else dict(enumerate(self.estimators_))
        rules = [(self.classes_[code], rule) for code, tree in trees.items() for rule in tree.rules_]
        lines = [f"{label} if some instance has {rule.conditions(names)}" for label, rule in rules]
        return "\n".join([*lines, f"otherwise {self.classes_[1 - self._positive if binary else 0]}"])

    def __str__(self) -> str:
        return self.describe() if hasattr(self, "classes_") else repr(self)


def _simplified(rule: Rule, negatives: Array) -> Rule:
    """Return the rule without the conditions that keep out no negative instance that the others let in."""
    box = rule.box.copy()
    sides = np.argwhere(np.isfinite(box))
    fails = np.array([(negatives[:, f] <= box[side, f]) != side for side, f in sides])
    for index, (side, feature) in enumerate(sides):
        if not (fails[index] & (fails.sum(axis=0) == 1)).any():
            box[side, feature], fails[index] = (-np.inf, np.inf)[side], False
    return replace(rule, box=box)


def best_split(instances: Array, positive: Array) -> tuple[int, float] | None:
    """Return a feature and a cut, or None if all instances are the same.

    A concept inside the background barely shows on either side of any one cut. So this looks two cuts ahead:
    it finds the interval of one feature that is richest in positive instances, by the Gini gain, and cuts at
    one of its ends.
    """
    n = len(instances)
    order = instances.argsort(axis=0)
    values = np.take_along_axis(instances, order, axis=0)
    # Row i describes the cut before rank i. No cut falls between equal values.
    surplus = np.vstack([np.zeros(instances.shape[1]), (positive[order] - positive.mean()).cumsum(axis=0)])
    allowed = np.pad(values[1:] > values[:-1], [(1, 1), (0, 0)], constant_values=True)
    if not allowed[1:-1].any():
        return None

    def gain(first: Any, last: Any, feature: Any) -> Array:
        size = last - first
        score = (surplus[last, feature] - surplus[first, feature]) / np.sqrt(np.maximum(size * (n - size), 1))
        possible = (size > 0) & (size < n) & allowed[first, feature] & allowed[last, feature]
        return np.where(possible, score, -np.inf)

    ranks, features = np.arange(n + 1), np.arange(instances.shape[1])
    next_allowed = np.minimum.accumulate(np.where(allowed, ranks[:, None], n)[::-1])[::-1]
    grid = next_allowed[np.unique(np.linspace(0, n, _GRID + 1).astype(int))]
    grid = np.vstack([grid[:1], next_allowed[1], grid[1:]])
    firsts, lasts = (grid[ends] for ends in np.triu_indices(len(grid), 1))
    pair, feature = np.unravel_index(gain(firsts, lasts, features).argmax(), firsts.shape)
    first = gain(ranks, lasts[pair, feature], feature).argmax()
    last = gain(first, ranks, feature).argmax()
    rank = first if first > n - last else last
    low, high = values[rank - 1 : rank + 1, feature]
    middle = (low + high) / 2
    return int(feature), float(middle if middle < high else low)
