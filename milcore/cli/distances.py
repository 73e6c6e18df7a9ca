"""Write the matrix of distances between all bags."""

import argparse

import pandas as pd

from milcore.cli import options
from milcore.cli.console import Console
from milcore.distances import pairwise
from milcore.io import table_to_csv
from milcore.scaling import fit_scaling


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_file(parser)
    options.add_distance(parser)
    options.add_computing(parser, seed=False)


def run(args: argparse.Namespace, console: Console) -> None:
    data = options.read_file(args, console)
    metric, params = options.distance_options(args)
    scaling = fit_scaling(data.bags, options.scale_option(args))
    with console.progress(metric) as progress:
        matrix = pairwise(
            scaling.apply(data.bags), metric=metric, n_jobs=args.jobs, progress=progress, **params
        )
    console.write(table_to_csv(pd.DataFrame(matrix, pd.Index(data.ids, name="bag"), data.ids)))
    console.note(
        f"{metric} distances, on features that are {'standardised' if scaling.kind else 'not scaled'}."
    )
