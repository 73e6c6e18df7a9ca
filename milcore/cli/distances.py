"""Write the matrix of distances between all bags."""

import argparse
from collections.abc import Iterator

import pandas as pd
import pyarrow as pa
from pyarrow import csv

from milcore.bags import Array
from milcore.cli import options, reading
from milcore.cli.console import Console
from milcore.distances import pairwise, with_omega
from milcore.io.writing import guarded, table_to_csv
from milcore.scaling import fit_scaling

_ROWS_AT_ONCE = 250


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
    """Write a few rows at a time. Arrow turns numbers into text about ten times as fast as pandas."""
    yield table_to_csv(pd.DataFrame(columns=["bag", *ids]))
    for rows in (slice(start, start + _ROWS_AT_ONCE) for start in range(0, len(ids), _ROWS_AT_ONCE)):
        table = pa.table([list(map(guarded, ids[rows])), *matrix[rows].T.copy()], ["bag", *ids])
        csv.write_csv(table, out := pa.BufferOutputStream(), csv.WriteOptions(include_header=False))
        yield out.getvalue().to_pybytes()
