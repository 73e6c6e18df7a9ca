"""Labels as people type them."""

import re
from typing import Any
from unicodedata import normalize

import numpy as np
import pyarrow as pa

from milcore.bags import Array, DataError
from milcore.classes import is_natural_pair
from milcore.io.numbers import MISSING, decimal_mark, is_number, parse_numbers
from milcore.io.table import listing

_NO_LABEL = set(MISSING) - {"none", "-"}
_MOST_GRADES = 5
WHOLE = re.compile(r"([+−-]?[0-9]{1,18})([.,]0*)?")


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
