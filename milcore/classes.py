"""Which class is the positive one, where nobody has named it."""

import re
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

_NATURAL_PAIRS: list[tuple[Any, Any]] = [
    *((0, 1), (-1, 1), ("no", "yes"), ("n", "y"), ("f", "t"), ("negative", "positive"), ("neg", "pos")),
]
# What people call the class that they are not looking for.
_ORDINARY = {
    *("healthy", "normal", "control", "controls", "ctrl", "benign", "good", "ok", "sound", "pass", "passed"),
    *("clean", "inactive", "negative", "absent", "none", "other", "background", "wildtype", "wt", "placebo"),
    *("stayed", "retained", "legitimate", "genuine", "ham", "safe", "stable", "valid", "intact", "false"),
    *("baseline", "sham", "vehicle", "mock", "dmso", "wild", "typical", "nominal", "regular"),
    *("legit", "conforming", "working", "accept", "accepted", "stay", "reference"),
}
_DENIALS = {"no", "non", "not", "without", "free"}


def positive_class(labels: ArrayLike) -> Any:
    """Choose the class that counts as positive unless another is named.

    Parameters
    ----------
    labels : array-like
        The bags' labels, or just the classes.

    Returns
    -------
    label
        The class that the names single out, as "yes" beside "no" or "cancer" beside "normal".
        Otherwise it is the second in sorted order.

    Examples
    --------
    >>> positive_class(["cancer", "normal", "cancer"]), positive_class(["east", "west"])
    ('cancer', 'west')
    """
    plain = plain_positive(labels)
    return np.unique(np.asarray(labels)).tolist()[:2][-1] if plain is None else plain


def plain_positive(labels: ArrayLike) -> Any:
    """Of two classes, return the one that their names make positive, or None if the names leave it open.

    >>> plain_positive(["active", "not active"]), plain_positive(["east", "west"])
    ('active', None)
    """
    classes = np.unique(np.asarray(labels)).tolist()
    if len(classes) != 2:
        return None
    names = [name.strip().casefold() if isinstance(name, str) else name for name in classes]
    for is_negative in (_precedes, _is_ordinary, _denies):
        first, second = is_negative(*names), is_negative(*names[::-1])
        if first != second:
            return classes[1] if first else classes[0]
    return None


def is_natural_pair(classes: ArrayLike) -> bool:
    """Say whether these are one or both of a pair such as no and yes, whose second is the positive one."""
    return any(set(np.asarray(classes).tolist()) <= set(pair) for pair in _NATURAL_PAIRS)


def _precedes(name: Any, other: Any) -> bool:
    """Say whether the name is the negative of a natural pair, or differs by a sign, as HER2- from HER2+."""
    signed = re.sub("[-−]$", "+", str(name)) == other != name
    return signed or (name, other) in [*_NATURAL_PAIRS, ("0", "1"), ("-1", "1"), ("-1", "+1")]


def _is_ordinary(name: Any, other: Any) -> bool:
    """Say whether the name is that of an ordinary case. "Loss of control" is a loss, and no control."""
    head = _words(re.split(r"[ _-]of[ _-]", str(name))[0])
    return bool(head & _ORDINARY) and not _words(name) & _DENIALS


def _denies(name: Any, other: Any) -> bool:
    """Say whether the name only denies something that is sought: "no tumour" does, and "not ok" does not."""
    prefixed = re.fullmatch(rf"(in|un|no[nt]?)[ _-]?{re.escape(str(other))}", str(name))
    return bool(prefixed or _words(name) & _DENIALS) and not _words(name) & _ORDINARY


def _words(name: Any) -> set[str]:
    return set(re.findall(r"[^\W_]+", str(name)))
