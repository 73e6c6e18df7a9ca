"""Write the matrix of distances between all bags."""

import argparse
import csv
from collections.abc import Iterator
from io import StringIO

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from milcore.bags import Array
from milcore.cli import options, reading
from milcore.cli.console import Console
from milcore.distances import pairwise, with_omega
from milcore.io import table_to_csv
from milcore.scaling import fit_scaling

_VALUES_AT_ONCE = 200_000


def add_arguments(parser: argparse.ArgumentParser) -> None:
    reading.add_file(parser)
    options.add_distance(parser)
    options.add_computing(parser, seed=False)
    options.add_sample(parser)


def run(args: argparse.Namespace, console: Console) -> None:
    data = options.sampled(reading.read_file(args, console), args, console)
    metric, params = options.distance_options(args)
    scaling = fit_scaling(data.bags, options.scale_option(args))
    options.forecast_distances(data, args, console)
    bags, scaled = scaling.apply(data.bags), "standardised" if scaling.kind else "not scaled"
    params = with_omega(metric, params, bags)
    with console.progress(metric) as progress:
        matrix = pairwise(bags, metric=metric, n_jobs=args.jobs, progress=progress, **params)
    console.write(csv_pieces(matrix, data.ids))
    console.note(f"{metric} distances, on features that are {scaled}.")


def csv_pieces(matrix: Array, ids: list[str]) -> Iterator[bytes]:
    """A few rows at a time. Arrow turns numbers into text about ten times as fast as pandas."""
    yield (header := table_to_csv(pd.DataFrame(columns=["bag", *ids])))
    _, *safe_ids = next(csv.reader(StringIO(header.decode("utf-8-sig"))))
    for rows in np.array_split(np.arange(len(ids)), 1 + matrix.size // _VALUES_AT_ONCE):
        cells = pa.array(matrix[rows].ravel()).cast(pa.string())
        lines = pc.binary_join(pa.ListArray.from_arrays(np.arange(len(rows) + 1) * len(ids), cells), ",")
        for row, line in zip(rows, lines.to_pylist(), strict=True):
            quoted = safe_ids[row].replace('"', '""')
            yield f'"{quoted}",{line}\n'.encode()
