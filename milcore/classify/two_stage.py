"""Two stages (after Weidmann, Frank and Pfahringer, 2003): instances to concepts, concept counts to class."""

from collections.abc import Iterable
from dataclasses import KW_ONLY, dataclass
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.neighbors import KNeighborsClassifier
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils import check_random_state

from milcore.bags import Array, Bags, BagsLike, DataError, Progress, check_per_instance
from milcore.classify.base import BagClassifier
from milcore.classify.training import Training, best_candidate, class_scores, fit_weighted
from milcore.features import as_shares, assign_concepts, count_concepts, find_concepts

_CONCEPT_NUMBERS = (2, 3, 4, 8, 16, 32, 64)


@dataclass(eq=False, repr=False)
class TwoStageClassifier(BagClassifier):
    """Each instance gets a concept, and a bag is classified by its counts of the concepts.

    Parameters
    ----------
    n_concepts : int or "auto"
        Without instance labels, k-means finds this many concepts. "auto" chooses on the training bags.
    concept_estimator : scikit-learn classifier or None
        With instance labels, it learns the concepts. The default is nearest neighbours.
    estimator : scikit-learn classifier or None
        It classifies the counts. The default is a forest, which can ask for exactly one keeper, as a linear
        model cannot.
    shares : bool or "auto"
        Whether it sees each concept's share of the bag instead. That is right wherever a bag's size only says
        how many instances were measured. "auto" takes shares unless counts do better on the training bags.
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
    concepts_ : ndarray
        The instance labels, or the numbers of the concepts found.
    concept_estimator_, estimator_ : object
        The two fitted stages.
    shares_ : bool
        Whether the second stage sees shares.
    classes_ : ndarray
        The classes, sorted.
    pos_label_ : label
        The positive class.

    References
    ----------
    Weidmann, Frank and Pfahringer, ECML 2003.

    Examples
    --------
    >>> from milcore.datasets import make_teams
    >>> teams = make_teams(random_state=0)
    >>> model = TwoStageClassifier(random_state=0).fit(teams, teams.labels, teams.instance_labels)
    >>> model.concept_counts(teams[:2]).tolist(), model.predict(teams[:2]).tolist()
    ([[1, 10], [5, 1]], [1, 0])
    """

    n_concepts: int | str = "auto"
    concept_estimator: Any = None
    estimator: Any = None
    _: KW_ONLY
    shares: bool | Literal["auto"] = "auto"
    random_state: int | np.random.RandomState | None = None

    def fit(
        self,
        bags: BagsLike,
        y: ArrayLike | None,
        instance_labels: Iterable[ArrayLike] | None = None,
        *,
        groups: ArrayLike | None = None,
        progress: Progress | None = None,
    ) -> Self:
        """Learn the concepts, and then the classes from their counts.

        Parameters
        ----------
        bags : BagSet or sequence of arrays
            The bags, each of instances × features.
        y : array-like
            One label for each bag.
        instance_labels : sequence of arrays, optional
            The concept of each instance, as one array for each bag, so that scikit-learn slices it with the
            folds.
        groups : array-like, optional
            One value for each bag. Bags that share one are held out together. A BagSet brings its own.
        progress : callable, optional
            It is told the finished share, from 0 to 1, and may raise to stop the work.

        Returns
        -------
        self
            The fitted estimator.
        """
        data = self._prepare(bags, y, groups, progress)
        known = check_per_instance(instance_labels, data.bags, "instance labels")
        rng = check_random_state(self.random_state)
        if known is None:
            self._unused("without instance_labels", concept_estimator=None)
            numbers = _CONCEPT_NUMBERS if self.n_concepts == "auto" else [self.n_concepts]
            models = find_concepts(data.bags, numbers, rng)
            self.concept_estimator_: Any = self._choose({each: each.n_clusters for each in models}, data)
            self.concepts_ = np.arange(self.concept_estimator_.n_clusters)
        else:
            self._unused("with instance_labels", n_concepts="auto")
            self._learn_concepts(np.concatenate(data.bags), np.concatenate(known))
            self._choose({self.concept_estimator_: len(self.concepts_)}, data)
        forest = ExtraTreesClassifier(60, max_features=0.5, random_state=rng.randint(2**31))
        estimator = forest if self.estimator is None else self.estimator
        vectors = self._vectors(self._counts(data.bags))
        self.estimator_ = fit_weighted(estimator, vectors, data.codes, data.weights)
        data.report(1.0)
        return self

    def instance_concepts(self, bags: BagsLike) -> list[Array]:
        """Give each instance its concept.

        Parameters
        ----------
        bags : BagSet or sequence of arrays
            The bags, each of instances × features.

        Returns
        -------
        list of ndarray
            For each bag, its instances' positions in ``concepts_``.
        """
        return assign_concepts(self.concept_estimator_, self._scaled(bags))

    def concept_counts(self, bags: BagsLike) -> Array:
        """Count each bag's instances in each concept.

        Parameters
        ----------
        bags : BagSet or sequence of arrays
            The bags, each of instances × features.

        Returns
        -------
        ndarray of shape (bags, concepts)
            The counts.
        """
        return self._counts(self._scaled(bags))

    def _learn_concepts(self, instances: Array, labels: Array) -> None:
        try:
            self.concepts_, concepts = np.unique(labels, return_inverse=True)
        except TypeError:
            raise DataError("Some instance labels are missing, or they mix numbers and text.") from None
        neighbours = KNeighborsClassifier(min(5, len(instances)), weights="distance")
        estimator = neighbours if self.concept_estimator is None else self.concept_estimator
        self.concept_estimator_ = fit_weighted(estimator, instances, concepts)

    def _choose(self, models: dict[Any, int], data: Training) -> Any:
        """Choose between shares and counts, and return the best of these models of so many concepts."""
        # One tree is a quick stand-in for the forest, and like it can single out a count.
        tree, candidates, options = DecisionTreeClassifier(min_samples_leaf=2, random_state=0), [], []
        for number, (model, n_concepts) in enumerate(models.items()):
            data.report(0.9 * number / len(models))
            counts = count_concepts(assign_concepts(model, data.bags), n_concepts)
            for shares in (True, False) if self.shares == "auto" else (bool(self.shares),):
                candidates.append((tree, as_shares(counts) if shares else counts))
                options.append((model, shares))
        model, self.shares_ = options[best_candidate(candidates, data)]
        return model

    def _counts(self, bags: Bags) -> Array:
        return count_concepts(assign_concepts(self.concept_estimator_, bags), len(self.concepts_))

    def _vectors(self, counts: Array) -> Array:
        return as_shares(counts) if self.shares_ else counts

    def _class_scores(self, bags: Bags) -> Array:
        return class_scores(self.estimator_, self._vectors(self._counts(bags)))

    def _instance_scores(self, bags: Bags) -> list[Array]:
        """Measure how far a bag's score drops without each instance, which only lowers one count."""
        concepts = assign_concepts(self.concept_estimator_, bags)
        counts = count_concepts(concepts, len(self.concepts_))
        owners, present = np.nonzero(counts)
        fewer = counts[owners] - np.eye(len(self.concepts_), dtype=int)[present]
        margins = self._lead(class_scores(self.estimator_, self._vectors(np.vstack([counts, fewer]))))
        drops = np.zeros(counts.shape)
        drops[owners, present] = margins[owners] - margins[len(bags) :]
        return [row[concept] for row, concept in zip(drops, concepts, strict=True)]
