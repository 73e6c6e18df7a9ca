"""What a column's values say about its role."""

import re
from functools import cached_property

import numpy as np

from milcore.bags import Array
from milcore.classes import is_natural_pair
from milcore.io.labels import WHOLE, clean_labels
from milcore.io.numbers import common_unit, is_number, is_word
from milcore.io.table import Table

_DATE = re.compile(
    r"\d{4}[-/.]\d\d?[-/.]\d|\d\d?[-/. ]+(\d\d?|[A-Za-z]{3,9})[-/. ,]+\d\d|[A-Z][a-z]{2,8} \d\d?, \d{4}"
)


class Column:
    """Each property is worked out when first asked for, since most columns are plainly features."""

    def __init__(self, table: Table, name: str) -> None:
        self.table, self.name = table, name

    @cached_property
    def sample(self) -> list[str]:
        """Some of the filled cells, from all over the column."""
        filled = self.table.cells[self.name].drop_null()
        return filled.take(np.arange(0, len(filled), max(1, len(filled) // 60))).cast("string").to_pylist()

    @cached_property
    def is_numeric(self) -> bool:
        """A third or more of it is numbers. A word among them is then an error, with its row."""
        numbers = sum(map(is_number, self.sample))
        if numbers == len(self.sample):
            return numbers > 0
        return 2 * numbers >= max(1, sum(map(is_word, self.sample))) or bool(common_unit(self.sample))

    @cached_property
    def is_empty(self) -> bool:
        return not self.is_numeric and not any(is_word(text) or is_number(text) for text in self.distinct)

    @cached_property
    def is_discrete(self) -> bool:
        """Text or whole numbers, as ids and labels are."""
        if not self.is_numeric:
            return not self.is_empty
        whole = all(WHOLE.fullmatch(text) or not is_number(text) for text in self.sample)
        return whole and not common_unit(self.sample)

    @cached_property
    def _encoded(self) -> tuple[Array, list[str]]:
        return self.table.codes(self.name)

    @property
    def codes(self) -> Array:
        return self._encoded[0]

    @property
    def distinct(self) -> list[str]:
        return self._encoded[1]

    @cached_property
    def groups(self) -> Array:
        """The codes, with an empty cell continuing the value above it."""
        return self.codes[np.maximum.accumulate(np.where(self.codes >= 0, np.arange(len(self.codes)), 0))]

    @property
    def repeats(self) -> bool:
        return len(self.distinct) < len(self.codes)

    @property
    def is_contiguous(self) -> bool:
        """Whether equal values stand together."""
        return bool((np.diff(self.groups) >= 0).all())

    def has_few_values(self, most: int) -> bool:
        folded = {text.casefold() for text in self.sample}
        return self.is_discrete and len(folded) <= most + 1 and len(self._classes[1]) <= most

    @cached_property
    def _classes(self) -> tuple[Array, Array]:
        return clean_labels(self.codes, self.distinct)

    @property
    def classes(self) -> Array:
        """The codes, with different spellings of one label merged."""
        return self._classes[0]

    @property
    def class_values(self) -> Array:
        return self._classes[1]

    @property
    def n_classes(self) -> int:
        return len(self._classes[1])

    @property
    def is_yes_or_no(self) -> bool:
        return self.has_few_values(2) and is_natural_pair(self._classes[1])

    @cached_property
    def is_date(self) -> bool:
        dates = [text for text in self.sample if _DATE.match(text)]
        return not self.is_numeric and 2 * len(dates) > len(self.sample)

    def describes(self, bag: "Column") -> bool:
        """Whether it says something about whole bags."""
        if self.name in self.table.of_bags:
            return True
        few = len(self.distinct) <= 2 * len(bag.distinct)
        return bag.repeats and few and self.n_classes > 0 and self.is_constant_in(bag)

    def is_constant_in(self, bag: "Column") -> bool:
        filled = self.classes >= 0
        return is_function_of(self.classes[filled], bag.groups[filled])

    def counts_rows(self, bag: "Column | None") -> bool:
        """Whether it goes up by one from row to row, through the file or within each bag."""
        if not (self.is_numeric and self.is_discrete) or len(self.codes) < 8 or self.codes.min() < 0:
            return False
        if not all(text.isdigit() for text in self.distinct):
            return False
        values = np.array(self.distinct, dtype=float)[self.codes]
        if (np.diff(values) == 1).all() or bag is None:
            return bool((np.diff(values) == 1).all())
        order = np.argsort(bag.groups, kind="stable")
        same_bag = np.diff(bag.groups[order]) == 0
        return bool(same_bag.sum() >= 4 and (np.diff(values[order])[same_bag] == 1).all())


def is_function_of(values: Array, groups: Array) -> bool:
    """Whether each group has one value."""
    one = np.empty(groups.max(initial=0) + 2, dtype=values.dtype)
    one[groups] = values
    return bool((one[groups] == values).all())


def is_copy_of(values: Array, groups: Array) -> bool:
    """Whether each group has one value, and no two groups the same."""
    return is_function_of(values, groups) and len(np.unique(values)) == len(np.unique(groups))
