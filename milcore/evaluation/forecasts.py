"""How long cross-validation will take, from the cost in each classifier's registry entry."""

import numpy as np

from milcore.bags import BagSet
from milcore.classify import CLASSIFIERS
from milcore.evaluation.samples import Sample, sample_for
from milcore.evaluation.validation import shares_matrix
from milcore.scaling import Scale, fit_scaling


def estimated_seconds(
    name: str, data: BagSet, n_fits: int = 1, scale: Scale = None, sample: Sample = None
) -> float:
    """Forecast how long a registered classifier takes over ``n_fits`` folds, from the size of the data."""
    info = CLASSIFIERS[name]
    sizes = np.minimum(data.sizes, sample_for(info.make(), data, sample) or data.sizes.max())
    whole = info.cost(len(data), int(sizes.sum()), data.n_features)
    if shares_matrix(info.make()) and fit_scaling(data.bags, scale).kind is None:
        return whole + (n_fits - 1) * info.cost(len(data), 0, data.n_features)
    return n_fits * whole
