"""What every estimator of bags shares: scikit-learn's ``X=``, a clean start, and features checked by name."""

import warnings
from collections.abc import Callable, Iterable, Iterator
from functools import wraps
from inspect import isfunction, signature
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.validation import check_is_fitted

from milcore.bags import Bags, BagSet, BagsLike, DataError, check_bags


def quiet_solver() -> warnings.catch_warnings:
    """A solver that stops early still gives a usable model, and its advice names settings that we hide."""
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
        bags = _reusable(bags)
        names = _feature_names(bags)
        checked = check_bags(_by_name(bags, names))
        self.n_features_in_ = checked[0].shape[1]
        if names:
            self.feature_names_in_ = np.array(names, dtype=object)
        return checked

    def _new_bags(self, bags: BagsLike) -> Bags:
        check_is_fitted(self)
        names = list(getattr(self, "feature_names_in_", []))
        return check_bags(_by_name(_reusable(bags), names), self.n_features_in_)


def _accepting_X(method: Callable[..., Any]) -> Callable[..., Any]:
    """Let the argument ``bags`` also go by ``X``, as scikit-learn calls it."""

    @wraps(method)
    def renamed(*args: Any, **kwargs: Any) -> Any:
        bags = {"bags": kwargs.pop("X")} if "X" in kwargs else {}
        return method(*args, **bags, **kwargs)

    return renamed


def _reusable(bags: BagsLike) -> BagsLike:
    return list(bags) if isinstance(bags, Iterator) else bags


def _feature_names(bags: Any) -> list[str]:
    """A BagSet's own names, or the first DataFrame's, if they can tell the features apart."""
    if isinstance(bags, BagSet):
        numbered = [f"x{number + 1}" for number in range(bags.n_features)]
        names = [] if bags.feature_names == numbered else bags.feature_names
    else:
        names = next(map(list, filter(_is_named, bags)), []) if isinstance(bags, Iterable) else []
    return names if len(set(names)) == len(names) else []


def _by_name(bags: Any, names: list[str]) -> BagsLike:
    """The bags with their named features in the order of ``names``."""
    given = bags.feature_names if isinstance(bags, BagSet) else names
    if given != names and sorted(given) == sorted(names):
        order = [given.index(name) for name in names]
        return [bag[:, order] for bag in bags]
    if not (names and isinstance(bags, Iterable) and any(map(_is_named, bags))):
        return bags
    for index, bag in enumerate(bags):
        if _is_named(bag) and sorted(bag) != sorted(names):
            lacking, extra = (sorted(set(a) - set(b)) for a, b in ((names, bag), (bag, names)))
            raise DataError(
                f"The bag at index {index} has other columns than the training bags. "
                f"Missing: {', '.join(lacking) or 'none'}. Unknown: {', '.join(extra) or 'none'}."
            )
    return [bag[names] if _is_named(bag) else bag for bag in bags]


def _is_named(bag: Any) -> bool:
    return isinstance(bag, pd.DataFrame) and all(isinstance(name, str) for name in bag)
