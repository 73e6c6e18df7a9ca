"""Restarts, and the choice of a number of groups by BIC = parameters × log N − 2 × log-likelihood."""

from collections.abc import Callable
from numbers import Integral
from typing import Any

from joblib import Parallel, delayed

from milcore.bags import DataError, Progress

# The search ends once this many numbers in a row have done no better.
_PATIENCE = 3


def candidates(number: Any, what: str, most: int, available: int, of: str) -> range:
    """The numbers of groups to try: the one given, or for "auto" all that the data allows up to ``most``."""
    if number == "auto":
        # With one member each, the groups would fit perfectly and say nothing.
        return range(1, min(most, available // 2) + 1)
    if not isinstance(number, Integral) or int(number) < 1:
        raise ValueError(f"n_{what} must be a whole number above 0, or 'auto', not {number!r}.")
    if int(number) > available:
        raise DataError(f"{number} {what} need at least as many {of}, but there are only {available}.")
    return range(int(number), int(number) + 1)


def lowest_bic(
    fit: Callable[[int, int], Any],
    numbers: range,
    seeds: list[int],
    span: tuple[float, float],
    n_jobs: int | None,
    progress: Progress | None,
) -> tuple[Any, dict[int, float]]:
    """The ``fit(number, seed)`` with the lowest ``bic``, and the lowest for each number tried.

    ``span`` is the part of the progress bar that this search fills.
    """
    report = progress or (lambda share: None)
    best: Any = None
    bics: dict[int, float] = {}
    done, step = 0, (span[1] - span[0]) / (len(numbers) * len(seeds))
    for number in numbers:
        for result in Parallel(n_jobs, return_as="generator")(delayed(fit)(number, seed) for seed in seeds):
            report(span[0] + step * done)
            done += 1
            bics[number] = min(result.bic, bics.get(number, result.bic))
            if best is None or result.bic < best.bic:
                best, best_number = result, number
        if number - best_number == _PATIENCE:
            break
    report(span[1])
    return best, bics
