"""Labels as people type them, and which of them is the positive one."""

import re
from typing import Any
from unicodedata import normalize

import numpy as np
import pyarrow as pa
from numpy.typing import ArrayLike

from milcore.bags import Array, DataError
from milcore.io.numbers import MISSING, decimal_mark, is_number, parse_numbers
from milcore.io.table import listing

# In each pair the positive class sorts second, where scikit-learn expects it.
_NATURAL_PAIRS: list[set[Any]] = [
    *({0, 1}, {-1, 1}, {"no", "yes"}, {"n", "y"}, {"f", "t"}, {"negative", "positive"}, {"neg", "pos"}),
]
_NO_LABEL = set(MISSING) - {"none", "-"}
# What people call the class that they are not looking for.
_ORDINARY = {
    *("healthy", "normal", "control", "ctrl", "benign", "good", "ok", "sound", "pass", "passed", "clean"),
    *("inactive", "negative", "absent", "none", "other", "background", "wildtype", "wt", "placebo"),
    *("stayed", "retained", "legitimate", "genuine", "ham", "safe"),
}
_MOST_GRADES = 5
WHOLE = re.compile(r"([+−-]?[0-9]{1,18})([.,]0*)?")


def positive_class(labels: ArrayLike) -> Any:
    """The class that estimators and AUC treat as positive: ``classes_[1]``, the second in sorted order.

    Reading a file arranges that this is the natural one (1, yes, positive, True) or the one chosen.

    >>> positive_class(["yes", "no", "yes"])
    'yes'
    """
    return np.unique(np.asarray(labels)).tolist()[:2][-1]


def is_natural_pair(classes: Array) -> bool:
    """Whether these are one or both of a pair such as no and yes, whose positive class is plain."""
    return any(set(classes.tolist()) <= pair for pair in _NATURAL_PAIRS)


def suggested_positive(classes: Array) -> Any:
    """Of two classes the second, unless it merely denies the first, or names the ordinary case.

    >>> suggested_positive(np.array(["active", "inactive"]))
    'active'
    """
    first, second = classes.tolist()
    denial = re.fullmatch(rf"(in|un|no[nt]?)[ _-]?{re.escape(str(first))}", str(second), re.IGNORECASE)
    ordinary = [str(name).casefold() in _ORDINARY for name in (first, second)]
    return first if denial or ordinary == [False, True] else second


def clean_labels(codes: Array, texts: list[str]) -> tuple[Array, Array]:
    """Each row's position among the sorted classes, or -1 for no label, and those classes.

    Spellings that differ only in case or spacing are one class. Numbers and truth values are typed,
    except that a few grades such as 0.5 and 1.5 stay the names of classes.

    >>> clean_labels(np.array([0, 1, 2, 3]), ["Yes", "no", "YES", "?"])
    (array([ 1,  0,  1, -1]), array(['no', 'yes'], dtype='<U3'))
    """
    keys = {i: " ".join(normalize("NFKC", text).casefold().split()) for i, text in enumerate(texts)}
    keys = {i: key for i, key in keys.items() if key not in _NO_LABEL}
    wholes = {i: match for i, key in keys.items() if (match := WHOLE.fullmatch(key))}
    values: dict[int, Any]
    if len(wholes) == len(keys):
        values = {i: int(match[1].replace("−", "-")) for i, match in wholes.items()}
    elif len(keys) > _MOST_GRADES and all(map(is_number, keys.values())):
        column = pa.chunked_array([list(keys.values())])
        values = dict(zip(keys, parse_numbers(column, decimal_mark(column) or "."), strict=True))
    elif set(keys.values()) <= {"true", "false"}:
        values = {i: key == "true" for i, key in keys.items()}
    elif is_natural_pair(np.array(list(keys.values()))):
        values = dict(keys)
    else:
        counts = np.bincount(codes[codes >= 0], minlength=len(texts))
        commonest = {keys[i]: texts[i] for i in sorted(keys, key=lambda i: (counts[i], -i))}
        values = {i: commonest[key] for i, key in keys.items()}
    classes, positions = np.unique(list(values.values()), return_inverse=True)
    position_of_text = np.full(len(texts) + 1, -1)
    position_of_text[list(values)] = positions
    return position_of_text[codes], classes


def find_class(classes: Array, wanted: Any) -> int:
    """The position of a class, however it is spelled."""
    for position, name in enumerate(classes.tolist()):
        if name == wanted or str(name).casefold() == str(wanted).strip().removeprefix("+").casefold():
            return position
    raise DataError(f"There is no class {wanted!r}. The classes are {listing(classes.tolist())}.")
