"""How long a classifier will take on the current data."""

from milcore.classify import CLASSIFIERS
from milcore.evaluation import estimated_seconds, forecast_folds
from pages.common.compute import Compute
from pages.drawing.study import Study

_TIMED_FROM_SECONDS = 40


def seconds_for(study: Study, compute: Compute, name: str, n_fits: int, sample: int | None = None) -> float:
    """Return a guess at the time for some fits or, if that is long, a forecast from timing small pieces."""
    guess = estimated_seconds(name, study.data, n_fits, study.scale, sample)
    if guess < _TIMED_FROM_SECONDS:
        return guess
    label, model = f"Timing {CLASSIFIERS[name].title}", CLASSIFIERS[name].make(scale=study.scale)
    return compute(label, forecast_folds, model, study.data, n_fits, sample)
