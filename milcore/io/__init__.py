"""Files in, bags out."""

import gzip
import io
from collections.abc import Sequence
from pathlib import Path
from typing import BinaryIO

import pandas as pd

from milcore.bags import BagSet
from milcore.io.labels import positive_class
from milcore.io.writing import bags_to_csv, table_to_csv

__all__ = ["bags_to_csv", "positive_class", "read_bags", "table_to_csv"]


def read_bags(
    path: str | Path | BinaryIO,
    bag: str | None = None,
    label: str | None = None,
    features: Sequence[str] | None = None,
) -> BagSet:
    """Read a long table: one row an instance."""
    content = Path(path).read_bytes() if isinstance(path, str | Path) else path.read()
    content = gzip.decompress(content) if content[:2] == b"\x1f\x8b" else content
    bag, label = bag or "bag", label or "label"
    table = pd.read_csv(io.BytesIO(content), dtype={bag: str}, float_precision="round_trip")
    names = list(features or [name for name in table if name not in (bag, label)])
    groups = table.groupby(bag, sort=False)
    members = [groups.indices[key] for key in table[bag].unique()]
    values = table[names].to_numpy(float)
    labels = groups[label].first().to_numpy() if label in table else None
    ids = list(table[bag].unique())
    return BagSet([values[m] for m in members], labels, ids, names, rows=[m + 2 for m in members])
