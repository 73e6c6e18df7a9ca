"""EM-DD and Diverse Density: find the point near every positive bag and far from all negative ones."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from typing import Any

from numpy.typing import ArrayLike

from milcore.bags import Array, check_at_least
from milcore.classify.nldd import TrainingBags, descend, largest_p, noisy_or
from milcore.classify.restarts import ConceptClassifier, ConceptStep


@dataclass(eq=False, repr=False)
class EMDD(ConceptClassifier):
    """EM-DD alternates between picking each bag's best instance and moving the concept to fit them.

    An instance belongs to the concept with p(x) = exp(−Σ_d s_d² (x_d − h_d)²), and a bag's P is its largest
    p. Training lowers NLDD = −Σ_positive log P − Σ_negative log(1 − P).

    Parameters
    ----------
    n_restarts : int
        The number of runs, each from a promising instance of a positive bag.
    start : array-like or None
        A point in the data's units, from which to run once instead.
    max_iter, tol : int, float
        A run ends after so many rounds, or once the NLDD falls by no more than ``tol``.
    n_jobs : int or None
        The number of workers, as in scikit-learn.
    random_state : int, RandomState or None
        The seed of whatever is drawn.
    m_step_iter : int
        The most steps of L-BFGS in an M-step. More cost time, and fit the chosen instances more closely.
    scale : "auto", "standard" or None
        Whether to standardise the features. "auto" does, unless they share one unit.
    class_weight : "balanced", dict or None
        The weights of the classes, as in scikit-learn.
    pos_label : label or None
        The positive class. By default the names of the classes decide, or else the data.

    Attributes
    ----------
    concept_, scales_ : ndarray of shape (features,)
        h and s, in the data's units.
    nldd_ : float
        The NLDD at h and s.
    restarts_ : list of list of ConceptStep
        The steps of every run.
    history_ : list of ConceptStep
        The steps of the best run.
    threshold_ : float
        A bag is positive if log(P / (1 − P)) exceeds it. It is chosen on the training bags.
    classes_ : ndarray
        The classes, sorted.
    pos_label_ : label
        The positive class.

    References
    ----------
    Zhang and Goldman, NIPS 14, 2001.

    Examples
    --------
    >>> bags = [[[0], [5]], [[5.2], [9]], [[0], [9]], [[1], [8]]]
    >>> EMDD().fit(bags, [1, 1, 0, 0]).concept_.round(1)
    array([5.1])
    """

    n_restarts: int = 6
    _: KW_ONLY
    start: ArrayLike | None = None
    max_iter: int = 15
    tol: float = 0.1
    n_jobs: int | None = None
    random_state: Any = 0
    m_step_iter: int = 10

    def _run(
        self, data: TrainingBags, h: Array, s: Array, tick: Callable[[], None] | None = None
    ) -> list[ConceptStep]:
        check_at_least(self.m_step_iter, 1, "m_step_iter")
        nldd = data.nldd(largest_p, h, s)
        steps = [ConceptStep("start", h, s, nldd)]
        for _ in range(self.max_iter):
            # Negative bags choose too. Without them nothing would stop s from falling to 0.
            chosen = data.best_instances(h, s)
            steps.append(ConceptStep("E", h, s, nldd, chosen))

            new_h, new_s = descend(data.only(chosen), h, s, self.m_step_iter, tick)
            new_nldd = data.nldd(largest_p, new_h, new_s)
            steps.append(ConceptStep("M", new_h, new_s, new_nldd, chosen))

            fall = nldd - new_nldd
            if fall > 0:
                h, s, nldd = new_h, new_s, new_nldd
            if fall <= self.tol:
                break
        return [*steps, ConceptStep("stop", h, s, nldd)]


@dataclass(eq=False, repr=False)
class DiverseDensity(ConceptClassifier):
    """Diverse Density finds the point near an instance of every positive bag and far from all negative ones.

    An instance belongs to the concept with p(x) = exp(−Σ_d s_d² (x_d − h_d)²), and a bag holds the concept
    with P = 1 − Π(1 − p). L-BFGS lowers NLDD = −Σ_positive log P − Σ_negative log(1 − P) directly, so a run
    has two steps: its start and its end.

    Parameters
    ----------
    n_restarts : int
        The number of runs, each from a promising instance of a positive bag.
    start : array-like or None
        A point in the data's units, from which to run once instead.
    max_iter : int
        The most steps of L-BFGS.
    average : bool
        Which of several nearly equal optima is lowest is a matter of chance, so a new bag's P is the mean
        over ``optima_``. False keeps the lowest alone.
    n_jobs : int or None
        The number of workers, as in scikit-learn.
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
    optima_ : list of ConceptStep
        The ends of the runs within √(number of bags) of the lowest NLDD.
    concept_, scales_ : ndarray of shape (features,)
        h and s, in the data's units.
    nldd_ : float
        The NLDD at h and s.
    restarts_ : list of list of ConceptStep
        The steps of every run.
    history_ : list of ConceptStep
        The steps of the best run.
    threshold_ : float
        A bag is positive if log(P / (1 − P)) exceeds it. It is chosen on the training bags.
    classes_ : ndarray
        The classes, sorted.
    pos_label_ : label
        The positive class.

    References
    ----------
    Maron and Lozano-Pérez, NIPS 10, 1998.

    Examples
    --------
    >>> bags = [[[0], [5]], [[5.2], [9]], [[0], [9]], [[1], [8]]]
    >>> DiverseDensity().fit(bags, [1, 1, 0, 0]).concept_.round(1)
    array([5.1])
    """

    _pool = staticmethod(noisy_or)
    _starts_apart = False  # Neighbouring optima are what the average is taken over.

    n_restarts: int = 8
    _: KW_ONLY
    start: ArrayLike | None = None
    max_iter: int = 50
    average: bool = True
    n_jobs: int | None = None
    random_state: Any = 0

    def _run(
        self, data: TrainingBags, h: Array, s: Array, tick: Callable[[], None] | None = None
    ) -> list[ConceptStep]:
        end = descend(data, h, s, self.max_iter, tick)
        return [
            ConceptStep("start", h, s, data.nldd(noisy_or, h, s)),
            ConceptStep("stop", *end, data.nldd(noisy_or, *end)),
        ]
