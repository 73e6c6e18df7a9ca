"""Why a bag got its class: the instances that decide, and what is unusual about them."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from milcore.bags import Array, BagSet, Progress
from milcore.evaluation import CrossValidation, fit_copy, instance_scores, judge, labelled, positive_code
from milcore.evaluation.predictions import decide, stray

_MOST_DECIDING = 6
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
    def strongest(self) -> int | None:
        """The instance with the highest score, unless all score alike."""
        return int(self.scores.argmax()) if np.ptp(self.scores) > 1e-9 else None

    @property
    def singled_out(self) -> list[int]:
        if self.stray is not None:
            return [self.stray]
        return list(self.deciding) or ([] if self.strongest is None else [self.strongest])


def find_reasons(
    model: Any,
    bag: Array,
    progress: Progress | None = None,
    *,
    training: BagSet | None = None,
    threshold: float | None = None,
    held_out: CrossValidation | None = None,
) -> Reasons:
    """Take out the instance that speaks most for the bag's class, again and again, until the class changes.

    Two witnesses hide each other, since the bag keeps its score without either. So the rest are scored anew
    after each removal. The search is greedy, and ends at half the bag.

    >>> from milcore.classify import AggregateClassifier
    >>> model = AggregateClassifier("minimax").fit([[[0], [1]], [[0], [9]]] * 2, ["no", "yes"] * 2)
    >>> reasons = find_reasons(model, np.array([[0.0], [9.0], [1.0], [8.0]]))
    >>> reasons.deciding, reasons.otherwise
    ((1, 3), 'no')
    """

    def class_of(instances: Array) -> int:
        return int(decide(held_out, *judge(model, [instances]), threshold)[0])

    own = class_of(bag)
    code = positive_code(model) if len(model.classes_) == 2 else own
    sign = 1 if code == own else -1
    scores = current = instance_scores(model, bag, code)
    known = np.concatenate(training.bags) if training else bag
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


def unusual_features(instance: Array, training: BagSet, count: int = 3) -> list[tuple[int, float]]:
    """The features that lie over two standard deviations from the training instances' mean, and how far.

    >>> unusual_features(np.array([0.0, 4.0]), BagSet([[[-1, -1], [1, 1]]]))
    [(1, 4.0)]
    """
    known = np.concatenate(training.bags)
    deviations = (instance - known.mean(axis=0)) / np.where(np.ptp(known, axis=0), known.std(axis=0), np.inf)
    farthest = np.argsort(-np.abs(deviations), kind="stable")[:count]
    return [
        (int(feature), float(deviations[feature])) for feature in farthest if abs(deviations[feature]) > 2
    ]


def training_bags_for(result: CrossValidation, bag: int) -> Array:
    """The positions of the bags that trained the model which judged this one."""
    return next(train for train, test in result.folds.splits if bag in test)


def refit(estimator: Any, data: BagSet, positions: Array) -> Any:
    return fit_copy(estimator, labelled(data[positions]))
