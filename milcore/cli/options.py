"""Options that several commands share: distances, sampling, and forecasting the work."""

import argparse
from typing import Any

from milcore import distances
from milcore.bags import BagSet
from milcore.classify import CLASSIFIERS
from milcore.classify.base import BagClassifier
from milcore.cli.arguments import at_least
from milcore.cli.console import Console
from milcore.distances import DISTANCES, GROUNDS
from milcore.evaluation.samples import Sample, sample_instances, sample_size
from milcore.scaling import Scale

ADVICE = "--sample N keeps N instances of each bag, which is quicker."


def add_distance(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("distance").add_argument
    add("--metric", choices=DISTANCES, metavar="NAME", help=f"{', '.join(DISTANCES)} (default: meanmin)")
    add("--ground", choices=GROUNDS, metavar="NAME", help=f"between instances: {', '.join(GROUNDS)}")
    add("--position", type=float, help="the dial's position")
    add("--penalty", type=float, help="matching's cost for an unmatched instance")


def distance_options(args: argparse.Namespace) -> tuple[str, dict[str, Any]]:
    given = {name: getattr(args, name) for name in ("ground", "position", "penalty")}
    return args.metric or "meanmin", {name: value for name, value in given.items() if value is not None}


def add_computing(parser: argparse.ArgumentParser, seed: bool = True, jobs: bool = True) -> None:
    add, auto = parser.add_argument, "auto, the default, standardises unless the features share one unit"
    add("--scale", choices=["auto", "standard", "none"], default="auto", help=auto)
    if seed:
        add("--seed", type=at_least(0), default=0, help="for folds and restarts (default: 0)")
    if jobs:
        add("-j", "--jobs", type=int, metavar="N", help="workers; -1 for one a core")


def scale_option(args: argparse.Namespace) -> Scale:
    return None if args.scale == "none" else args.scale


def classifier(name: str, args: argparse.Namespace) -> BagClassifier:
    model = CLASSIFIERS[name].make(scale=scale_option(args))
    return model.set_params(random_state=args.seed) if "random_state" in model.get_params() else model


def add_sample(parser: argparse.ArgumentParser, default: Sample = None) -> None:
    slow = ", for the methods that are slow on large bags (default: 30,000 in total)" if default else ""
    about = f"use a sample of N instances of each bag, or all{slow}"
    parser.add_argument("--sample", type=_size, default=default, metavar="N", help=about)


def _size(text: str) -> Sample:
    return "auto" if text == "auto" else None if text in ("all", "0") else at_least(1)(text)


def sampled(data: BagSet, args: argparse.Namespace, console: Console) -> BagSet:
    if size := sample_size(data, args.sample):
        console.note(f"This uses {size:,} random instances of each bag.")
    return sample_instances(data, size)


def forecast_distances(data: BagSet, args: argparse.Namespace, console: Console) -> None:
    metric, params = distance_options(args)
    console.forecast(distances.estimated_seconds(data, metric, params.get("ground", "euclidean")), ADVICE)
