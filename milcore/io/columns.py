"""One column of a table, and what its values say about it."""

import re
from functools import cached_property
from typing import Any
from unicodedata import normalize

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from milcore.bags import Array
from milcore.classes import is_natural_pair
from milcore.io.names import signs
from milcore.io.numbers import MISSING, common_unit, is_number, is_word, parse_numbers
from milcore.io.writing import GUARD

_SPACES = re.compile("[ \u00a0\u2007\u202f]+")
_WHOLE = re.compile(r"([+−-]?[0-9]{1,18})([.,]0*)?")
_CODE = re.compile(r"0\d|\d{16}")
_DATE = re.compile(
    r"\d{4}[-/.]\d\d?[-/.]\d|\d\d?([-/.])(\d\d?|[A-Za-z]{3,9})\1\d\d|\d\d?\.? [A-Za-z]{3,9},? \d{4}"
    r"|[A-Z][a-z]{2,8} \d\d?, \d{4}|(19|20)\d\d-(0[1-9]|1[0-2])$"
    r"|(Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)(-\d\d|[a-z]*[- ]\d{4})$"
)
# A spreadsheet's count of days, or the like of 20260630.
_DATE_NUMBER = re.compile(r"[2-6]\d{4}([.,]\d+)?|(19|20)\d\d[01]\d[0-3]\d")
_UNIX_TIME = re.compile(r"1\d{9}(\d{3})?")
_NO_CLASS = set(MISSING) - {"none", "-"}
_YES_OR_NO = dict.fromkeys(("yes", "y", "true", "t", "1", "positive", "pos"), "yes")
_YES_OR_NO |= dict.fromkeys(("no", "n", "false", "f", "0", "negative", "neg"), "no")
_MOST_GRADES = 5


class Column:
    """A column's cells. Each property is worked out when first asked for, since most columns are features."""

    def __init__(self, name: str, cells: pa.ChunkedArray, of_bags: bool = False) -> None:
        self.name, self.cells, self.of_bags = name, cells, of_bags
        self._mixed: dict[str, Array] = {}

    def called(self, *wanted: str) -> bool:
        """Say whether its name has any of these ``signs``."""
        return not signs(self.name).isdisjoint(wanted)

    @cached_property
    def sample(self) -> list[str]:
        """Some of the filled cells, from all over the column."""
        filled = self.cells.drop_null()
        return filled.take(np.arange(0, len(filled), max(1, len(filled) // 60))).cast("string").to_pylist()

    @cached_property
    def is_numeric(self) -> bool:
        """Whether a third or more of it is numbers. A word among them is then an error, with its row."""
        numbers = [text for text in self.sample if is_number(text)]
        if len(numbers) == len(self.sample) or common_unit(self.sample):
            return bool(self.sample) and not self.is_date
        n_words = sum(map(is_word, self.sample))
        # Grades such as 1, 2 and 3+ are categories.
        are_grades = n_words >= 6 and len(set(self.sample)) <= 8 and all(map(_WHOLE.fullmatch, numbers))
        return 2 * len(numbers) >= max(1, n_words) and not are_grades

    @cached_property
    def is_empty(self) -> bool:
        return not self.is_numeric and not any(is_word(text) or is_number(text) for text in self.distinct)

    @cached_property
    def is_discrete(self) -> bool:
        """Whether it holds text or whole numbers, as ids and labels do."""
        if not self.is_numeric:
            return not self.is_empty
        whole = all(_WHOLE.fullmatch(text) or not is_number(text) for text in self.sample)
        return whole and not common_unit(self.sample)

    @cached_property
    def is_date(self) -> bool:
        """Whether it is mostly dates. Numbers are dates only where the name says so too."""
        for form, names in ((_DATE_NUMBER, ["date"]), (_UNIX_TIME, ["date", "clock"])):
            if self.called(*names) and self.sample and all(map(form.fullmatch, self.sample)):
                return True
        return 2 * len(list(filter(_DATE.match, self.sample))) > len(self.sample)

    @property
    def has_meaning(self) -> bool:
        """Whether it could have a role. Numbers under a stock name such as f12 are features."""
        return self.called("word", "id") or not self.is_numeric

    @cached_property
    def _encoded(self) -> tuple[Array, list[str]]:
        encoded = self.cells.combine_chunks().dictionary_encode()
        texts = [tidy(text) for text in pc.cast(encoded.dictionary, pa.string()).to_pylist()]
        merged, distinct = pd.factorize(np.array([*texts, None], dtype=object))
        return merged[encoded.indices.fill_null(-1).to_numpy()], list(distinct)

    @property
    def codes(self) -> Array:
        """Each row's place among the distinct texts, or -1 for an empty cell."""
        return self._encoded[0]

    @property
    def distinct(self) -> list[str]:
        return self._encoded[1]

    @property
    def texts(self) -> Array:
        """Each row's text, or None."""
        return np.array([*self.distinct, None], dtype=object)[self.codes]

    @cached_property
    def groups(self) -> Array:
        """The codes, with an empty cell continuing the value above it."""
        return self.codes[np.maximum.accumulate(np.where(self.codes >= 0, np.arange(len(self.codes)), 0))]

    @cached_property
    def blocks(self) -> Array:
        """Each row's block of equal values that stand together, counted from 0."""
        return np.cumsum(np.diff(self.groups, prepend=self.groups[0]) != 0)

    @property
    def repeats(self) -> bool:
        return len(self.distinct) < len(self.codes)

    @property
    def is_contiguous(self) -> bool:
        """Whether each value's rows stand together."""
        return bool(self.blocks[-1] < len(self.distinct) + (self.groups[0] < 0))

    @property
    def is_in_blocks(self) -> bool:
        """Whether equal values stand together, in one block each or in a few."""
        return self.is_contiguous or 2 * self.blocks[-1] < len(self.codes) * (1 - 1 / len(self.distinct))

    @cached_property
    def _classes(self) -> tuple[Array, Array]:
        return clean_labels(*self._encoded)

    @property
    def classes(self) -> Array:
        """The codes, with different spellings of one value merged, and in sorted order."""
        return self._classes[0]

    @property
    def class_values(self) -> Array:
        return self._classes[1]

    @property
    def n_classes(self) -> int:
        return len(self._classes[1])

    def has_few_values(self, most: int) -> bool:
        folded = {text.casefold() for text in self.sample}
        return self.is_discrete and len(folded) <= most + 3 and self.n_classes <= most

    @property
    def is_yes_or_no(self) -> bool:
        return self.has_few_values(2) and is_natural_pair(self.class_values)

    def per_bag(self, bag: "Column") -> Array:
        """Return a class that each bag has, or -1. The last entry stands for rows with no bag."""
        return value_of_each(self.classes, bag.groups, len(bag.distinct))

    def mixed_bags(self, bag: "Column") -> Array:
        """Return the codes of the bags in which it has several values."""
        if bag.name not in self._mixed:
            differs = (self.classes >= 0) & (self.classes != self.per_bag(bag)[bag.groups])
            self._mixed[bag.name] = np.unique(bag.groups[differs & (bag.groups >= 0)])
        return self._mixed[bag.name]

    def describes(self, bag: "Column", but_for_slips: bool = False) -> bool:
        """Say whether it is the same throughout each bag, or in all but a tenth of them."""
        most = 2 * len(bag.distinct)
        if len(set(self.sample)) > most or len(self.distinct) > most or not self.n_classes:
            return False
        if not len(mixed := self.mixed_bags(bag)) or not but_for_slips:
            return (bag.repeats or self.of_bags) and not len(mixed)
        # Small bags agree by chance, and a rare event leaves all other bags with one and the same value.
        telling = np.setdiff1d(np.flatnonzero(np.bincount(bag.groups[bag.groups >= 0]) > 2), mixed)
        _, counts = np.unique(self.per_bag(bag)[telling], return_counts=True)
        return len(mixed) <= max(1, len(telling) / 10) and len(telling) - counts.max(initial=0) >= 3

    def n_pairs(self, other: "Column") -> int:
        """Count the different pairs of its value and the other column's."""
        return len(pd.unique(other.groups.astype(np.int64) * (len(self.codes) + 1) + self.groups))

    def names_rows_of(self, bag: "Column") -> bool:
        """Say whether hardly any value occurs twice in a bag, among enough rows for that to tell."""
        chances = len(self.codes) - len(bag.distinct)
        return chances >= 8 and len(self.codes) - self.n_pairs(bag) <= chances / 50

    def counts_rows_of(self, bag: "Column") -> bool:
        """Say whether it numbers the rows of each bag, as 1, 2, 3 or T1, T2, T3 do."""
        if not self.is_discrete or not self.names_rows_of(bag):
            return False
        digits = pd.Series(self.distinct, dtype="string").str.extract(r"(\d{1,15})$")[0].astype(float)
        spans = pd.Series(digits.to_numpy()[self.groups]).groupby(bag.groups).agg(["min", "max", "size"])
        return bool((spans["max"] - spans["min"] + 1 == spans["size"]).all())

    @property
    def is_code(self) -> bool:
        """Whether its digits would not survive as numbers, as those of 007 would not."""
        return any(map(_CODE.match, self.sample))

    def values(self, mark: str | None) -> pd.Series:
        """Return the cells as they came: numbers where nothing is lost by that, and otherwise text."""
        if self.is_numeric and not self.is_code:
            numbers = pd.Series(parse_numbers(self.cells, mark))
            if not any(map(is_word, self.cells.filter(numbers.isna().to_numpy()).cast("string").to_pylist())):
                is_whole = ((numbers % 1 == 0) & (numbers.abs() < 2**53)).all()
                return numbers.astype(int) if is_whole else numbers
        return pd.Series(self.texts)


def tidy(text: str) -> str:
    """Give accents and spaces one spelling, and take off the apostrophe that we write before a formula."""
    return GUARD.sub("", _SPACES.sub(" ", normalize("NFC", text).replace("\u200b", "")))


def clean_labels(codes: Array, texts: list[str]) -> tuple[Array, Array]:
    """Return each row's position among the sorted classes, or -1 for none, and those classes.

    Spellings that differ only in case or spacing are one class, and so are yes and Y. Numbers and truth
    values are typed, except that a few grades such as 0.5 and 1.5 stay the names of classes.

    >>> clean_labels(np.array([0, 1, 2, 3]), ["Yes", "no", "Y", "?"])
    (array([ 1,  0,  1, -1]), array(['no', 'yes'], dtype='<U3'))
    """
    keys = {i: " ".join(normalize("NFKC", text).casefold().split()) for i, text in enumerate(texts)}
    keys = {i: key for i, key in keys.items() if key not in _NO_CLASS}
    wholes = {i: match for i, key in keys.items() if (match := _WHOLE.fullmatch(key))}
    spellings = set(keys.values())
    values: dict[int, Any]
    if len(wholes) == len(keys):
        values = {i: int(match[1].replace("−", "-")) for i, match in wholes.items()}
    elif len(keys) > _MOST_GRADES and all(map(is_number, spellings)):
        values = dict(zip(keys, parse_numbers(pa.chunked_array([list(keys.values())])), strict=True))
    elif spellings <= {"true", "false"}:
        values = {i: key == "true" for i, key in keys.items()}
    elif len(spellings) <= 2 and is_natural_pair(list(spellings)):
        values = dict(keys)
    elif spellings <= _YES_OR_NO.keys() and len(spellings) > 2 and max(map(len, spellings)) > 1:
        values = {i: _YES_OR_NO[key] for i, key in keys.items()}
    else:
        counts = np.bincount(codes[codes >= 0], minlength=len(texts))
        commonest = {keys[i]: texts[i] for i in sorted(keys, key=lambda i: (counts[i], -i))}
        values = {i: commonest[key] for i, key in keys.items()}
    classes, positions = np.unique(list(values.values()), return_inverse=True)
    position_of_text = np.full(len(texts) + 1, -1)
    position_of_text[list(values)] = positions
    return position_of_text[codes], classes


def class_key(value: Any) -> str:
    """Return a text that is equal for all spellings of one class, in whichever file."""
    key = " ".join(str(value).casefold().split()).removeprefix("+") or "+"
    return _YES_OR_NO.get(key, key)


def value_of_each(values: Array, groups: Array, n_groups: int) -> Array:
    """Return one of each group's codes, or -1 where it has none. A last entry stands for the group -1."""
    found = np.full(n_groups + 1, -1)
    found[groups[values >= 0]] = values[values >= 0]
    return found


def is_copy_of(values: Array, groups: Array) -> bool:
    """Say whether each group has one value, and no two groups the same."""
    return np.array_equal(*(pd.factorize(each, use_na_sentinel=False)[0] for each in (values, groups)))
