"""Why a bag got its class: the instances that decide, or the features in which it is like that class."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.stats import mannwhitneyu

from milcore.bags import Array, BagSet, Progress
from milcore.evaluation import CrossValidation, fit_copy, instance_scores, judge, labelled, positive_code
from milcore.evaluation.predictions import decide, stray

_MOST_DECIDING, _MOST_TRAITS = 6, 3
# Scoring a bag's instances can take one prediction an instance, so a larger bag is scored only once.
_MOST_RESCORED = 100


@dataclass(frozen=True, eq=False)
class Reasons:
    scores: Array
    """One an instance, as in ``instance_table``."""
    deciding: tuple[int, ...] = ()
    """A few instances without which the bag gets another class. Empty if none were found."""
    otherwise: Any = None
    """That class."""
    stray: int | None = None
    """An instance that lies far outside the training range, so that nothing else can be relied on."""

    @property
    def singled_out(self) -> list[int]:
        """The stray instance, or those that decide, or else the highest scoring one unless all are alike."""
        strongest = [int(self.scores.argmax())] if np.ptp(self.scores) > 1e-9 else []
        return [self.stray] if self.stray is not None else list(self.deciding) or strongest


def find_reasons(model: Any, bag: Array, progress: Progress | None = None, **rule: Any) -> Reasons:
    """Take out the instance that speaks most for the bag's class, again and again, until the class changes.

    Two witnesses hide each other, since the bag keeps its score without either. So the rest are scored anew
    after each removal. The search is greedy, and ends at half the bag. The ``rule`` may hold the ``training``
    bags, whose range is checked, and a ``threshold`` with the ``held_out`` results that calibrate it.

    >>> from milcore.classify import AggregateClassifier
    >>> model = AggregateClassifier("minimax").fit([[[0], [1]], [[0], [9]]] * 2, ["no", "yes"] * 2)
    >>> reasons = find_reasons(model, np.array([[0.0], [9.0], [1.0], [8.0]]))
    >>> reasons.deciding, reasons.otherwise
    ((1, 3), 'no')
    """

    def class_of(instances: Array) -> int:
        return int(decide(rule.get("held_out"), *judge(model, [instances]), rule.get("threshold"))[0])

    own = class_of(bag)
    code = positive_code(model) if len(model.classes_) == 2 else own
    sign = 1 if code == own else -1
    scores = current = instance_scores(model, bag, code)
    known = np.concatenate(rule["training"].bags) if "training" in rule else bag
    if place := stray(model, bag, known.min(axis=0), known.max(axis=0)):
        return Reasons(scores, stray=place[0])
    kept, removed = np.arange(len(bag)), []
    for step in range(min(_MOST_DECIDING, len(bag) // 2)):
        if progress:
            progress(step / _MOST_DECIDING)
        if step and len(bag) <= _MOST_RESCORED:
            current = instance_scores(model, bag[kept], code)
        worst = (sign * current).argmax()
        removed.append(int(kept[worst]))
        kept, current = np.delete(kept, worst), np.delete(current, worst)
        if (other := class_of(bag[kept])) != own:
            return Reasons(scores, tuple(removed), model.classes_.tolist()[other])
    return Reasons(scores)


def traits(own: Array, alike: Array, others: Array) -> list[tuple[int, int]]:
    """Find where two classes differ and a bag sides with the first, as positions of features and aspects.

    ``own`` is the bag's features × aspects, and the classes have one such matrix for each of their bags. The
    wider the gap and the fewer of the other class come as far as the bag, the earlier a feature stands.

    >>> bags = np.random.default_rng(0).normal(size=(40, 3, 1))
    >>> traits(np.array([[0.0], [5.0], [0.0]]), bags[:20] + [[0], [5], [5]], bags[20:])
    [(1, 0)]
    """
    usual, other = np.median(alike, axis=0), np.median(others, axis=0)
    test, side = mannwhitneyu(alike, others, method="asymptotic"), np.sign(usual - other)
    gap = side * (test.statistic / (len(alike) * len(others)) - 0.5)
    fits = (gap >= 0.15) & (test.pvalue < 0.05) & (abs(own - usual) < abs(own - other))
    strengths = np.where(fits, gap * (side * (own - others) > 0).mean(axis=0), 0)
    strengths[:, 0] *= 1.1  # The mean is the easiest to grasp.
    best = np.argsort(-strengths.max(axis=1), kind="stable")[:_MOST_TRAITS]
    return [(int(j), int(strengths[j].argmax())) for j in best if strengths[j].any()]


def training_bags_for(result: CrossValidation, bag: int) -> Array:
    """Return the positions of the bags that trained the model which judged this one."""
    return next(train for train, test in result.folds.splits if bag in test)


def refit(estimator: Any, data: BagSet, positions: Array) -> Any:
    return fit_copy(estimator, labelled(data[positions]))
