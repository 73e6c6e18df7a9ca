"""Instance Bayes: instances inherit their bag's label, and their evidence is combined."""

from dataclasses import KW_ONLY, dataclass
from typing import Any, Literal, TypeAlias, get_args

import numpy as np
from scipy.special import softmax
from sklearn.kernel_approximation import Nystroem
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils import check_random_state

from milcore.bags import Array, Bags, BagsLike, bag_sizes, check_name, unstack
from milcore.classify.base import BagClassifier, ClassWeight
from milcore.classify.training import Training, auc, best_threshold, fit_weighted, log_posteriors

Combiner: TypeAlias = Literal["product", "max", "mean", "vote"]

_MOST_PER_CLASS = 10_000
_LANDMARKS = 200
_BATCH = 20_000


@dataclass(frozen=True, eq=False)
class Evidence:
    """A bag's score for one class against a rival, term by term. With the product, it is the log odds."""

    label: Any
    rival: Any
    start: float
    """The prior log odds for the product; for the other combiners, minus the threshold."""
    terms: Array
    """What each instance adds."""

    @property
    def total(self) -> float:
        return float(self.start + self.terms.sum())


@dataclass(eq=False, repr=False)
class InstanceBayesClassifier(BagClassifier):
    """Instances inherit their bag's label, and their evidence adds up.

    P(c | bag) ∝ P(c) Π P(c | x) / P_instances(c). Dividing by the class's share of the instances turns a
    posterior into a likelihood ratio, whose logarithm is the instance's evidence.

    Parameters
    ----------
    combiner : "product", "max", "mean" or "vote"
        In place of the product, it can take the strongest evidence, the mean posterior or the share of
        instances in favour. These are compared with a threshold set on the training bags.
    estimator : scikit-learn classifier or None
        It learns the class of an instance, and needs ``predict_proba``. The default is logistic regression
        with an RBF kernel, on at most 10,000 instances of each class.
    random_state : int, RandomState or None
        The seed of whatever is drawn.
    scale : "auto", "standard" or None
        Whether to standardise the features. "auto" does, unless they share one unit.
    class_weight : "balanced", dict or None
        The weights of the classes, as in scikit-learn.
    pos_label : label or None
        The positive class. By default the names of the classes decide, or else the data.

    Attributes
    ----------
    estimator_ : scikit-learn classifier
        The fitted classifier of instances.
    priors_, instance_priors_ : ndarray
        Each class's share of the bags, and of the instances.
    classes_ : ndarray
        The classes, sorted.
    pos_label_ : label
        The positive class.

    Examples
    --------
    >>> bags = [[[0], [1]], [[1], [0]], [[8], [9]], [[9], [7]]]
    >>> model = InstanceBayesClassifier(random_state=0).fit(bags, [0, 0, 1, 1])
    >>> np.sign(model.evidence([[[0], [8], [9]]])[0].terms)
    array([-1.,  1.,  1.])
    """

    combiner: Combiner = "product"
    estimator: Any = None
    _: KW_ONLY
    class_weight: ClassWeight = None
    random_state: int | np.random.RandomState | None = None

    @property
    def _is_one_sided(self) -> bool:  # type: ignore[override]
        return self.combiner == "max"

    def evidence(self, bags: BagsLike) -> list[Evidence]:
        """Take apart the positive class's score against its strongest rival.

        Parameters
        ----------
        bags : BagSet or sequence of arrays
            The bags, each of instances × features.

        Returns
        -------
        list of Evidence
            For each bag, the ``start``, what each instance adds (``terms``), and their ``total``.
        """
        explained = []
        for terms in self._terms(self._scaled(bags)):
            scores = self._starts + terms.sum(axis=0)
            scores[self._positive] = -np.inf
            own, rival = self._positive, scores.argmax()
            start = float(self._starts[own] - self._starts[rival])
            leads = terms[:, own] - terms[:, rival]
            explained.append(Evidence(self.classes_[own], self.classes_[rival], start, leads))
        return explained

    def _fit(self, data: Training) -> None:
        bags, codes, weights = data.bags, data.codes, data.weights
        check_name(self.combiner, get_args(Combiner), "combiner")
        rng = check_random_state(self.random_state)
        inherited = np.repeat(codes, bag_sizes(bags))
        classes = range(len(self.classes_))
        shuffled = rng.permutation(len(inherited))
        kept = np.concatenate([shuffled[inherited[shuffled] == c][:_MOST_PER_CLASS] for c in classes])
        instances = np.concatenate(bags)[kept]
        estimator = _kernel_logistic(instances, classes, rng) if self.estimator is None else self.estimator
        self.estimator_ = fit_weighted(estimator, instances, inherited[kept])
        self.instance_priors_ = np.bincount(inherited[kept]) / len(kept)
        self.priors_ = np.bincount(codes, weights) / weights.sum()
        if self.combiner == "product":
            self._starts = np.log(self.priors_)
        else:
            pooled = np.array([_combine(each, self.combiner).sum(axis=0) for each in self._log_ratios(bags)])
            if self._tries_both_classes(self.classes_):
                self._positive = max((1, 0), key=lambda code: auc(pooled[:, code], codes == code))
            pooled = self._tested(pooled)
            self._starts = -np.array([best_threshold(pooled[:, c], codes == c, weights) for c in classes])

    def _log_ratios(self, bags: Bags) -> list[Array]:
        """Return each bag's instances × classes of log P(c | x) / P_instances(c)."""
        instances = np.concatenate(bags)
        batches = np.array_split(instances, 1 + len(instances) // _BATCH)
        posteriors = np.concatenate([log_posteriors(self.estimator_, batch) for batch in batches])
        return unstack(posteriors - np.log(self.instance_priors_), bags)

    def _terms(self, bags: Bags) -> list[Array]:
        """Return each bag's instances × classes of what the instance adds to the class's score."""
        return [self._tested(_combine(ratios, self.combiner)) for ratios in self._log_ratios(bags)]

    def _tested(self, terms: Array) -> Array:
        if self.combiner == "product" or len(self.classes_) > 2:
            return terms
        # With two classes the positive one alone is tested: a bag is negative for want of evidence.
        return np.where(np.arange(2) == self._positive, terms, 0.0)

    def _class_scores(self, bags: Bags) -> Array:
        return self._starts + np.array([terms.sum(axis=0) for terms in self._terms(bags)])

    def _instance_scores(self, bags: Bags) -> list[Array]:
        return [_against_rivals(ratios)[:, self._positive] for ratios in self._log_ratios(bags)]


def _combine(ratios: Array, combiner: Combiner) -> Array:
    if combiner == "product":
        return ratios
    if combiner == "mean":
        return softmax(ratios, axis=1) / len(ratios)
    evidence = _against_rivals(ratios)
    if combiner == "vote":
        return (evidence > 0) / len(ratios)
    return np.where(np.arange(len(ratios))[:, None] == evidence.argmax(axis=0), evidence, 0.0)


def _against_rivals(ratios: Array) -> Array:
    """Return each column less the largest of the other columns."""
    second, first = np.sort(ratios, axis=1)[:, -2:].T[:, :, None]
    return ratios - np.where(ratios == first, second, first)


def _kernel_logistic(instances: Array, classes: range, rng: np.random.RandomState) -> Pipeline:
    gamma = 2 / (instances.var(axis=0).sum() or 1.0)
    n_landmarks = min(_LANDMARKS, len(instances))
    kernel = Nystroem(gamma=gamma, n_components=n_landmarks, random_state=rng.randint(2**31))
    # Equal weights of 3 are C = 3, which scikit-learn's versions spell in different ways.
    logistic = LogisticRegression(class_weight=dict.fromkeys(classes, 3.0), max_iter=500)
    # Centring keeps the kernel's matrix product exact for data far from the origin.
    return make_pipeline(StandardScaler(with_std=False), kernel, logistic)
