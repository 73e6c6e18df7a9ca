"""What every estimator of bags shares: scikit-learn's ``X=``, a clean start, and features checked by name."""

import warnings
from collections.abc import Callable, Iterable
from functools import wraps
from inspect import isfunction, signature
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.validation import check_is_fitted

from milcore.bags import Bags, BagsLike, DataError, by_name, check_bags, is_named, names_of, reusable


def quiet_solver() -> warnings.catch_warnings:
    """Hide the warning of a solver that stops early, since its model is still usable."""
    return warnings.catch_warnings(action="ignore", category=ConvergenceWarning)


class BagEstimator(BaseEstimator):
    """``fit`` begins with ``_training_bags``, and whatever uses the fit begins with ``_new_bags``."""

    def __init_subclass__(cls, **kwargs: Any) -> None:
        super().__init_subclass__(**kwargs)
        for name, method in list(vars(cls).items()):
            if isfunction(method) and not name.startswith("_") and "bags" in signature(method).parameters:
                setattr(cls, name, _accepting_X(method))

    def _forget_fit(self) -> None:
        for name in [name for name in vars(self) if name.endswith("_")]:
            delattr(self, name)

    def _training_bags(self, bags: BagsLike) -> Bags:
        """Forget the last fit, check the bags, and note their features."""
        self._forget_fit()
        bags = reusable(bags)
        names = names_of(bags)
        checked = check_bags(_matched(bags, names))
        self.n_features_in_ = checked[0].shape[1]
        if names:
            self.feature_names_in_ = np.array(names, dtype=object)
        return checked

    def _new_bags(self, bags: BagsLike) -> Bags:
        check_is_fitted(self)
        names = list(getattr(self, "feature_names_in_", []))
        return check_bags(_matched(reusable(bags), names), self.n_features_in_)


def _accepting_X(method: Callable[..., Any]) -> Callable[..., Any]:
    """Let the argument ``bags`` also go by ``X``, as scikit-learn calls it."""

    @wraps(method)
    def renamed(*args: Any, **kwargs: Any) -> Any:
        bags = {"bags": kwargs.pop("X")} if "X" in kwargs else {}
        return method(*args, **bags, **kwargs)

    return renamed


def _matched(bags: Any, names: list[str]) -> BagsLike:
    """Order the features by name, and refuse a DataFrame with other columns."""
    for index, bag in enumerate(bags if names and isinstance(bags, Iterable) else ()):
        if is_named(bag) and sorted(bag) != sorted(names):
            lacking, extra = (sorted(set(a) - set(b)) for a, b in ((names, bag), (bag, names)))
            raise DataError(
                f"The bag at index {index} has other columns than the training bags. "
                f"Missing: {', '.join(lacking) or 'none'}. Unknown: {', '.join(extra) or 'none'}."
            )
    return by_name(bags, names)
