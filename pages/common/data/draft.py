"""Data with an edit log played over it. Unlike a BagSet, a draft may be empty."""

from dataclasses import dataclass, replace
from itertools import count, groupby
from typing import Any

import numpy as np

from milcore.bags import Array, BagSet, DataError, Truth
from pages.common.data.edit_log import MISFIT, Edit, read_log


@dataclass
class DraftBag:
    key: int
    """Its position in the source, or a later number. Keys stay when positions shift."""
    id: str
    code: int
    """Its label's position in the draft's classes."""
    points: Array
    keys: Array
    """One an instance, of the same kind."""


class Draft:
    """The bags that a log of edits leaves of a source, or of an empty canvas.

    >>> Draft(None, "1~n1_0_0~a0_3_4~n0_9_9~d0_0").to_data().bags
    [array([[3., 4.]]), array([[9., 9.]])]
    """

    def __init__(self, source: BagSet | None, log: str = "") -> None:
        self.source = source
        self.labelled = source is None or source.labels is not None
        self.classes = _classes_on_offer(source)
        self.bags: list[DraftBag] = []
        if source is not None:
            labels = [0] * len(source) if source.labels is None else source.labels.tolist()
            codes = {label: code for code, label in enumerate(self.classes)}
            self.bags = [
                DraftBag(key, source.ids[key], codes[labels[key]], bag, np.arange(len(bag)))
                for key, bag in enumerate(source.bags)
            ]
        self._names = {bag.id for bag in self.bags}
        self._numbers = count(len(self.bags) + 1)
        self._keys = count(0 if source is None else source.sizes.sum())
        self.edits = read_log(log)
        if self.edits and source is not None and source.n_features != 2:
            raise DataError(MISFIT)
        try:
            for edit in self.edits:
                self._play(edit)
        except IndexError:
            raise DataError(MISFIT) from None

    def _play(self, edit: Edit) -> None:
        key = next(self._keys)
        if edit.kind == "n":
            name = next(name for name in map(str, self._numbers) if name not in self._names)
            code = range(len(self.classes))[edit.positions[0]]
            self.bags.append(DraftBag(key, name, code, np.array([edit.point]), np.array([key])))
            return
        bag, at = self.bags[edit.positions[0]], edit.positions[-1]
        if edit.kind == "a":
            bag.points, bag.keys = np.vstack([bag.points, edit.point]), np.append(bag.keys, key)
        elif edit.kind == "m":
            bag.points = bag.points.copy()
            bag.points[range(len(bag.keys))[at]] = edit.point
        elif edit.kind == "d":
            at = range(len(bag.keys))[at]
            bag.points, bag.keys = np.delete(bag.points, at, axis=0), np.delete(bag.keys, at)
        elif edit.kind == "l":
            bag.code, self.labelled = range(len(self.classes))[at], True
        if edit.kind == "b" or not len(bag.keys):
            del self.bags[edit.positions[0]]

    def find(self, bag_key: int, instance_key: int) -> tuple[int, int] | None:
        """Return where the instance with these keys is now, unless it has been deleted."""
        for position, bag in enumerate(self.bags):
            if bag.key == bag_key and instance_key in bag.keys:
                return position, bag.keys.tolist().index(instance_key)
        return None

    def classes_to_choose_from(self) -> list[Any]:
        """Return the classes that may be positive: those in use, or all while the bags are of one class."""
        used = sorted({bag.code for bag in self.bags})
        if len(used) > 1:
            return [self.classes[code] for code in used]
        return self.classes if self.labelled else []

    def to_data(self) -> BagSet:
        """Make a BagSet, which keeps what was known about the source only where that still holds."""
        bags, ids = [bag.points for bag in self.bags], [bag.id for bag in self.bags]
        labels = np.array([self.classes[bag.code] for bag in self.bags]) if self.labelled else None
        if self.source is None:
            return BagSet(bags, labels, ids)
        source, kinds = self.source, {edit.kind for edit in self.edits}
        rows = None if kinds & {"n", "a"} else self._of_survivors(source.rows)
        concepts = None if kinds & {"n", "a", "m"} else self._of_survivors(source.instance_labels)
        truth, notes = source.truth, source.notes
        if truth is not None:
            truth = replace(truth, weights=None, concept_distributions=None, mean_sizes=None)
            if truth.region is not None:
                truth, concepts = _with_region(truth, bags, labels)
                if truth.region is None:
                    notes += ("The generator's concept no longer explains the labels, so it is not shown.",)
        if source.instance_labels is not None and concepts is None:
            notes += ("Instance labels are left out, since they may not hold after the edits.",)
        # A new bag has an empty row in the bag table, and is a group of its own.
        keys = [bag.key for bag in self.bags]
        table = None if source.bag_table is None else source.bag_table.reindex(keys)
        groups = source.groups
        if groups is not None:
            groups = np.array([groups[key] if key < len(source) else f"new bag {key}" for key in keys])
        known: Any = {"bag_table": table, "groups": groups, "plan": source.plan}
        return BagSet(bags, labels, ids, source.feature_names, concepts, truth, rows, notes, **known)

    def _of_survivors(self, values: list[Array] | None) -> list[Array] | None:
        return None if values is None else [values[bag.key][bag.keys] for bag in self.bags]

    def code(self, data: BagSet, source_code: str) -> str:
        """Write Python that defines ``data``, as ``to_data`` gave it. Only changed bags are written out."""
        source = self.source
        labels = None if data.labels is None else data.labels.tolist()
        concepts = data.instance_labels and [each.tolist() for each in data.instance_labels]

        def shift(position: int) -> int | None:
            bag = self.bags[position]
            same = source is not None and bag.key < len(source) and bag.points is source.bags[bag.key]
            return bag.key - position if same else None

        parts = []
        for offset, group in groupby(range(len(data)), shift):
            run = list(group)
            if offset is None:
                parts += [repr(data.bags[position].tolist()) for position in run]
            else:
                parts.append(f"*data.bags[{run[0] + offset}:{run[-1] + offset + 1}]")
        extras = f", instance_labels={concepts}" if concepts else ""
        if source is not None:
            extras += f", ids={'data.ids' if data.ids == source.ids else data.ids}"
            extras += ", feature_names=data.feature_names" + (", truth=data.truth" if data.truth else "")
        if data.groups is not None:
            extras += f", groups={data.groups.tolist()}"
        if data.bag_table is not None:
            extras += f", bag_table=data.bag_table.reindex({[bag.key for bag in self.bags]})"
        listed = "".join(f"    {part},\n" for part in parts)
        edited = f"edited = [\n{listed}]\ndata = BagSet(edited, {labels}{extras})"
        return f"from milcore import BagSet\n{source_code}\n{edited}"


def _classes_on_offer(source: BagSet | None) -> list[Any]:
    """Return the source's classes, or two where it has fewer."""
    classes = [0] if source is None or source.labels is None else np.unique(source.labels).tolist()
    if len(classes) > 1:
        return classes
    if classes[0] in (0, 1):
        return [type(classes[0])(value) for value in (0, 1)]
    return [classes[0], "other" if classes[0] != "other" else "another"]


def _with_region(truth: Truth, bags: list[Array], labels: Array | None) -> tuple[Truth, list[Array] | None]:
    """Keep the true concept's box as long as the positive bags, and only those, have an instance in it."""
    low, high = np.asarray(truth.region)
    inside = [((bag >= low) & (bag <= high)).all(axis=1).astype(int) for bag in bags]
    if labels is not None and [each.max() for each in inside] == labels.tolist():
        return truth, inside
    return replace(truth, region=None, concept_names=None), None
