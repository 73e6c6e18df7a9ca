"""Labels as people type them, and which of them is the positive one."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike


def positive_class(labels: ArrayLike) -> Any:
    """The class that estimators and AUC treat as positive: ``classes_[1]``, the second in sorted order.

    Reading a file arranges that this is the natural one (1, yes, positive, True) or the one chosen.

    >>> positive_class(["yes", "no", "yes"])
    'yes'
    """
    return np.unique(np.asarray(labels)).tolist()[:2][-1]
