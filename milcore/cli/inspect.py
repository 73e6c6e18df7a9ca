"""Describe a file: its bags, classes and features, how it was read, and what the data check finds."""

import argparse
from collections import Counter

import numpy as np

from milcore.cli import reading
from milcore.cli.console import Console
from milcore.io import positive_class
from milcore.io.table import counted, listing

add_arguments = reading.add_file


def run(args: argparse.Namespace, console: Console) -> None:
    data = reading.read_file(args)
    sizes = data.sizes
    lines = [
        ", ".join(map(counted, (len(data), sizes.sum(), data.n_features), ("bag", "instance", "feature"))),
        f"Bag sizes: {sizes.min():,} to {sizes.max():,}, median {np.median(sizes):g}",
        f"Features: {listing(data.feature_names, 8)}",
    ]
    if data.labels is None:
        lines.append("Classes: no labels")
    elif data.labels.dtype.kind == "f":
        lines.append(f"Label: a quantity, from {data.labels.min():g} to {data.labels.max():g}")
    else:
        names = dict(enumerate(data.truth.class_names or ())) if data.truth else {}
        counts = Counter(names.get(label, label) for label in np.sort(data.labels).tolist())
        shown = ", ".join(f"{name!r}: {counted(n, 'bag')}" for name, n in list(counts.items())[:10])
        lines.append(f"Classes: {shown}{f' and {len(counts) - 10:,} more' if len(counts) > 10 else ''}")
        if len(counts) == 2:
            positive = positive_class(data.labels)
            lines.append(f"Positive class: {names.get(positive, positive)!r}")
    if data.instance_labels is not None:
        lines.append(f"Instance labels: {listing(np.unique(np.concatenate(data.instance_labels)).tolist())}")
    if data.bag_table is not None:
        lines.append(f"Bag table: {listing(data.bag_table, 8)}")
    if data.groups is not None:
        lines.append(f"Groups: {len(set(data.groups)):,}, by {data.group_column!r}")
    found = reading.findings(data) or ["Nothing found."]
    parts = {"Plan": str(data.plan).splitlines(), "Reading": data.notes, "Data check": found}
    for title, items in parts.items():
        lines += ["", f"{title}:", *(f"- {item}" for item in items)] if items else []
    console.write("".join(f"{line}\n" for line in lines).encode())
