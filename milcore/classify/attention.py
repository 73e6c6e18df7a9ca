"""A small neural network that learns which instances of a bag to attend to."""

from dataclasses import KW_ONLY, dataclass
from itertools import count
from typing import Any, Literal, NamedTuple, TypeAlias, get_args

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit
from sklearn.utils import check_random_state

from milcore.bags import Array, Bags, BagsLike, bag_sizes, check_name, stack, unstack
from milcore.classify.base import BinaryBagClassifier
from milcore.classify.training import Training

Pooling: TypeAlias = Literal["attention", "max", "mean"]


class Network(NamedTuple):
    """z = tanh(x W + b) encodes an instance, z·v is its claim to attention, and z·u + c is its log-odds."""

    W: Array
    b: Array
    v: Array
    u: Array
    c: Array

    def flat(self) -> Array:
        return np.concatenate([part.ravel() for part in self])

    def with_values(self, flat: Array) -> "Network":
        pieces = np.split(flat, np.cumsum([part.size for part in self])[:-1])
        return Network(*(piece.reshape(part.shape) for piece, part in zip(pieces, self, strict=True)))

    def forward(self, instances: Array, starts: Array, owner: Array, pooling: Pooling) -> tuple[Array, ...]:
        """Return each instance's code, attention and log-odds, and each bag's log-odds."""
        z = np.tanh(instances @ self.W.astype(instances.dtype) + self.b.astype(instances.dtype))
        claim, own = (z @ np.column_stack([self.v, self.u]).astype(z.dtype)).T.astype(float)
        if pooling == "max":
            attention = (own == np.maximum.reduceat(own, starts)[owner]).astype(float)
        elif pooling == "mean":
            attention = np.ones(len(own))
        else:
            attention = np.exp(claim - np.maximum.reduceat(claim, starts)[owner])
        attention /= np.add.reduceat(attention, starts)[owner]
        return z, attention, own + self.c, np.add.reduceat(attention * own, starts) + self.c

    def loss(
        self, instances: Array, starts: Array, owner: Array, pooling: Pooling, positive: Array, weights: Array
    ) -> tuple[float, "Network"]:
        """Return the bags' weighted cross-entropy, and its gradient by backpropagation."""
        z, attention, own, log_odds = self.forward(instances, starts, owner, pooling)
        by_bag = weights * (expit(log_odds) - positive)
        by_own = by_bag[owner] * attention
        by_claim = by_own * (own - log_odds[owner]) if pooling == "attention" else np.zeros_like(own)
        by_heads = np.array([by_claim, by_own], dtype=z.dtype)
        by_v, by_u = by_heads @ z
        by_input = by_heads.T @ np.array([self.v, self.u], dtype=z.dtype) * (1 - z * z)
        by_W, by_b, by_c = instances.T @ by_input, by_input.sum(axis=0), by_bag.sum(keepdims=True)
        gradient = Network(by_W, by_b, by_v, by_u, by_c)
        return float(weights @ np.logaddexp(0, np.where(positive, -log_odds, log_odds))), gradient


@dataclass(eq=False, repr=False)
class AttentionMIL(BinaryBagClassifier):
    """A small neural network learns how much each instance counts.

    With z = tanh(x W + b), a bag's log-odds are u·Σ a z + c, where the attention a is the softmax of z·v over
    the bag. An instance's score is its attention times its own probability of the positive class.

    Parameters
    ----------
    n_hidden : int
        The width of z.
    alpha : float
        The loss is the cross-entropy plus ``alpha`` / 2 times the squared weights.
    max_iter : int
        The most steps of L-BFGS.
    random_state : int, RandomState or None
        The seed of whatever is drawn.
    pooling : "attention", "max" or "mean"
        "max" gives all the attention to the instance with the largest u·z, and "mean" the same to each.
    scale : "auto", "standard" or None
        Whether to standardise the features. "auto" does, unless they share one unit.
    class_weight : "balanced", dict or None
        The weights of the classes, as in scikit-learn.
    pos_label : label or None
        The positive class. By default the names of the classes decide, or else the data.

    Attributes
    ----------
    network_ : Network
        The weights W, b, v, u and c.
    classes_ : ndarray
        The classes, sorted.
    pos_label_ : label
        The positive class.

    References
    ----------
    Ilse, Tomczak and Welling, ICML 2018.

    Examples
    --------
    >>> bags = [[[0], [5]], [[6], [1]], [[0], [1]], [[1], [2]]]
    >>> AttentionMIL().fit(bags, [1, 1, 0, 0]).predict([[[0], [7]], [[1], [0]]])
    array([1, 0])
    """

    n_hidden: int = 24
    _: KW_ONLY
    alpha: float = 0.02
    max_iter: int = 200
    random_state: Any = 0
    pooling: Pooling = "attention"

    _is_one_sided = True

    def attention(self, bags: BagsLike) -> list[Array]:
        """Say how much each instance counts towards its bag's score for the positive class.

        Parameters
        ----------
        bags : BagSet or sequence of arrays
            The bags, each of instances × features.

        Returns
        -------
        list of ndarray
            For each bag, its instances' weights, which sum to 1.
        """
        scaled = self._scaled(bags)
        model = self if len(self.classes_) == 2 else self.estimators_[self._positive]
        return unstack(model.network_.forward(*model._inputs(scaled))[1], scaled)

    def _fit_binary(self, data: Training) -> None:
        instances, rng = np.concatenate(data.bags), check_random_state(self.random_state)
        # One divisor for all features frees the network from the data's unit and leaves the geometry alone.
        self._centre, self._spread = instances.mean(axis=0), np.sqrt(instances.var(axis=0).sum()) or 1.0
        inputs = self._inputs(data.bags, np.float32)
        W = rng.normal(0, 1, (instances.shape[1], self.n_hidden))
        bias, (attention, output) = rng.normal(0, 0.5, self.n_hidden), rng.normal(0, 0.1, (2, self.n_hidden))
        start = Network(W, bias, attention, output, np.zeros(1))

        def objective(flat: Array) -> tuple[float, Array]:
            loss, gradient = start.with_values(flat).loss(*inputs, data.positive, data.weights)
            return float(loss + self.alpha / 2 * flat @ flat), gradient.flat() + self.alpha * flat

        def report(_: Array) -> None:
            data.report(next(steps) / self.max_iter)

        options, steps = {"maxiter": self.max_iter, "ftol": 1e-5}, count()
        found = minimize(
            objective, start.flat(), jac=True, method="L-BFGS-B", options=options, callback=report
        )
        self.network_, self.loss_ = start.with_values(found.x), float(found.fun)

    def _misfit(self, data: Training) -> float:
        return self.loss_

    def _inputs(self, bags: Bags, dtype: type = np.float64) -> tuple[Array, Array, Array, Pooling]:
        instances, starts = stack(bags)
        owner = np.repeat(np.arange(len(bags)), bag_sizes(bags))
        return (
            ((instances - self._centre) / self._spread).astype(dtype),
            starts,
            owner,
            check_name(self.pooling, get_args(Pooling), "pooling"),
        )

    def _margin(self, bags: Bags) -> Array:
        return self.network_.forward(*self._inputs(bags))[-1]

    def _instance_margins(self, bags: Bags) -> list[Array]:
        _, attention, own, _ = self.network_.forward(*self._inputs(bags))
        return unstack(attention * expit(own), bags)
