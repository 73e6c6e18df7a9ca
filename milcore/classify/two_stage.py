"""Two stages (after Weidmann, Frank and Pfahringer, 2003): instances to concepts, concept counts to class."""

from collections.abc import Iterable
from dataclasses import KW_ONLY, dataclass
from typing import Any, Self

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
    """Give each instance a concept, count each bag's concepts, and classify the counts.

    With ``instance_labels``, ``concept_estimator`` learns the concepts (by default, nearest neighbours).
    Without them k-means finds ``n_concepts``, a number that "auto" chooses on the training bags.
    ``estimator`` classifies the counts. The default is a forest, which can ask for exactly one keeper;
    a linear model cannot. With ``shares`` it sees each concept's share of the bag, which is right wherever
    a bag's size only says how many instances were measured.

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
    shares: bool = False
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
        """``instance_labels`` holds one array a bag, so scikit-learn slices it with the folds."""
        data = self._prepare(bags, y, groups, progress)
        known = check_per_instance(instance_labels, data.bags, "instance labels")
        rng = check_random_state(self.random_state)
        if known is None:
            self._unused("without instance_labels", concept_estimator=None)
            self._find_concepts(data.part(0, 0.9), rng)
        else:
            self._unused("with instance_labels", n_concepts="auto")
            self._learn_concepts(np.concatenate(data.bags), np.concatenate(known))
        forest = ExtraTreesClassifier(60, max_features=0.5, random_state=rng.randint(2**31))
        estimator = forest if self.estimator is None else self.estimator
        vectors = self._vectors(self._counts(data.bags))
        self.estimator_ = fit_weighted(estimator, vectors, data.codes, data.weights)
        data.report(1.0)
        return self

    def instance_concepts(self, bags: BagsLike) -> list[Array]:
        """One array a bag: each instance's position in ``concepts_``."""
        return assign_concepts(self.concept_estimator_, self._scaled(bags))

    def concept_counts(self, bags: BagsLike) -> Array:
        """Bags × concepts: what the second stage sees, as they are or as shares."""
        return self._counts(self._scaled(bags))

    def _learn_concepts(self, instances: Array, labels: Array) -> None:
        try:
            self.concepts_, concepts = np.unique(labels, return_inverse=True)
        except TypeError:
            raise DataError("Some instance labels are missing, or they mix numbers and text.") from None
        neighbours = KNeighborsClassifier(min(5, len(instances)), weights="distance")
        estimator = neighbours if self.concept_estimator is None else self.concept_estimator
        self.concept_estimator_ = fit_weighted(estimator, instances, concepts)

    def _find_concepts(self, data: Training, rng: np.random.RandomState) -> None:
        numbers = _CONCEPT_NUMBERS if self.n_concepts == "auto" else [self.n_concepts]
        models = find_concepts(data.bags, numbers, rng)
        # One tree is a quick stand-in for the forest, and like it can single out a count.
        tree, candidates = DecisionTreeClassifier(min_samples_leaf=2, random_state=0), []
        for number, model in enumerate(models):
            data.report(number / len(models))
            counts = count_concepts(assign_concepts(model, data.bags), model.n_clusters)
            candidates.append((tree, self._vectors(counts)))
        self.concept_estimator_ = models[best_candidate(candidates, data)]
        self.concepts_ = np.arange(self.concept_estimator_.n_clusters)

    def _counts(self, bags: Bags) -> Array:
        return count_concepts(assign_concepts(self.concept_estimator_, bags), len(self.concepts_))

    def _vectors(self, counts: Array) -> Array:
        return as_shares(counts) if self.shares else counts

    def _class_scores(self, bags: Bags) -> Array:
        return class_scores(self.estimator_, self._vectors(self._counts(bags)))

    def _instance_scores(self, bags: Bags) -> list[Array]:
        """How far the bag's score drops without the instance, which only lowers its concept's count."""
        concepts = assign_concepts(self.concept_estimator_, bags)
        counts = count_concepts(concepts, len(self.concepts_))
        owners, present = np.nonzero(counts)
        fewer = counts[owners] - np.eye(len(self.concepts_), dtype=int)[present]
        margins = self._lead(class_scores(self.estimator_, self._vectors(np.vstack([counts, fewer]))))
        drops = np.zeros(counts.shape)
        drops[owners, present] = margins[owners] - margins[len(bags) :]
        return [row[concept] for row, concept in zip(drops, concepts, strict=True)]
