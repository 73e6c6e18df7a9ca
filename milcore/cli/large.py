"""What commands do about large data: sample its instances, and say how long the work will take."""

import argparse
from collections.abc import Mapping
from functools import partial
from typing import Any

from milcore import distances
from milcore.bags import BagSet
from milcore.cli.console import LONG_SECONDS, Console
from milcore.cli.options import at_least, distance_options
from milcore.evaluation import (
    estimated_seconds,
    forecast,
    forecast_folds,
    sample_instances,
    sample_size,
)
from milcore.evaluation.samples import Sample

ADVICE = "--sample N keeps N instances of each bag, which is quicker."


def add_sample(parser: argparse.ArgumentParser, default: Sample = None) -> None:
    parser.add_argument(
        "--sample",
        type=_size,
        default=default,
        metavar="N",
        help="use N random instances of each bag, or all"
        + (", for the methods that are slow on large bags (default: 30,000 in total)" if default else ""),
    )


def _size(text: str) -> Sample:
    return "auto" if text == "auto" else None if text in ("all", "0") else at_least(1)(text)


def sampled(data: BagSet, args: argparse.Namespace, console: Console) -> BagSet:
    if size := sample_size(data, args.sample):
        console.note(f"This uses {size:,} random instances of each bag.")
    return sample_instances(data, size)


def forecast_fits(
    models: Mapping[str, Any], data: BagSet, n_fits: int, console: Console, sample: Sample = None
) -> dict[str, float]:
    """Seconds for each registered classifier, timed on small pieces if a first guess says that it is slow."""
    seconds = {}
    for name, model in models.items():
        seconds[name] = estimated_seconds(name, data, n_fits, model.scale, sample)
        if seconds[name] > LONG_SECONDS and not console.quiet:
            seconds[name] = forecast_folds(model, data, n_fits, sample)
    return seconds


def forecast_distances(data: BagSet, args: argparse.Namespace, console: Console) -> None:
    metric, params = distance_options(args)
    guess = distances.estimated_seconds(data, metric, params.get("ground", "euclidean"))
    if guess > LONG_SECONDS / 2 and not console.quiet:
        console.forecast(forecast(partial(distances.pairwise, metric=metric, **params), data), ADVICE)
