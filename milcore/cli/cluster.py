"""Group the bags, by their concepts (MI-EM) or by a distance. Labels are not needed."""

import argparse
from typing import Any

import pandas as pd

from milcore.cli import options, reading
from milcore.cli.arguments import at_least
from milcore.cli.console import Console
from milcore.cluster import MIEM, DistanceClustering, agreement, describe_law
from milcore.cluster.by_distance import NOISE
from milcore.evaluation.predictions import class_names
from milcore.io.table import counted

_DISTANCE = ("metric", "ground", "position", "penalty")
_TAKES = {
    "miem": ("clusters", "concepts", "no_size_term"),
    "kmedoids": ("clusters", *_DISTANCE),
    "hierarchical": ("clusters", "linkage", *_DISTANCE),
    "dbscan": ("radius", "min_bags", *_DISTANCE),
    "optics": ("radius", "min_bags", *_DISTANCE),
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    reading.add_file(parser)
    add = parser.add_argument
    add("--method", choices=_TAKES, default="miem", help="default: miem")
    add("-k", "--clusters", type=_count, metavar="N", help="default: 2; for miem, auto chooses by BIC")
    add("--concepts", type=_count, metavar="N", help="for miem: a number or auto (default: 3)")
    add("--no-size-term", action="store_const", const=True, help="for miem: ignore how large a bag is")
    add("--linkage", choices=["single", "average", "complete"], help="for hierarchical (default: average)")
    add("--radius", type=float, help="for dbscan and optics (default: chosen from the data)")
    add("--min-bags", type=at_least(2), metavar="N", help="for dbscan and optics (default: 5)")
    options.add_distance(parser)
    options.add_computing(parser)
    options.add_sample(parser)


def run(args: argparse.Namespace, console: Console) -> None:
    model = _model(args)
    whole = reading.read_file(args, console)
    data = options.sampled(whole, args, console)
    if isinstance(model, DistanceClustering):
        options.forecast_distances(data, args, console)
    with console.progress("Clustering") as progress:
        clusters = model.fit(data, progress=progress).labels_
    known = {} if data.labels is None else {"label": class_names(data.labels, data)}
    found = ["noise" if cluster == NOISE else str(cluster + 1) for cluster in clusters]
    table = pd.DataFrame({"bag": data.ids, **known, "size": whole.sizes, "cluster": found})
    if isinstance(model, MIEM):
        table["posterior"] = model.predict_proba(data).max(axis=1)
        console.note(f"{counted(model.n_clusters_, 'cluster')} over {counted(model.n_concepts_, 'concept')}.")
        if not args.no_size_term:
            console.note(describe_law(model.size_law_))
    else:
        table["silhouette"] = model.silhouettes_
        silhouette = f", with a silhouette of {model.silhouette_:.2f}" if model.n_clusters_ > 1 else ""
        console.note(f"{counted(model.n_clusters_, 'cluster')}{silhouette}.")
    if data.labels is not None:
        rand = agreement(clusters, data.labels).adjusted_rand
        console.note(f"Adjusted Rand index with the labels: {rand:.2f}.")
    console.write_table(table)


def _model(args: argparse.Namespace) -> MIEM | DistanceClustering:
    given = {name for names in _TAKES.values() for name in names if getattr(args, name) is not None}
    for name in sorted(given - set(_TAKES[args.method])):
        raise ValueError(f"--{name.replace('_', '-')} is not an option of --method {args.method}.")
    shared: Any = {"n_clusters": args.clusters or 2, "scale": options.scale_option(args), "n_jobs": args.jobs}
    if args.method == "miem":
        shared["size_term"] = False if args.no_size_term else "auto"
        return MIEM(n_concepts=args.concepts or 3, random_state=args.seed, **shared)
    if args.clusters == "auto":
        raise ValueError(f"--method {args.method} needs a number of clusters, not auto.")
    metric, params = options.distance_options(args)
    own = {name: getattr(args, name) for name in given & {"linkage", "radius", "min_bags"}}
    return DistanceClustering(args.method, metric, metric_params=params, **own, **shared)


def _count(text: str) -> int | str:
    return text if text == "auto" else at_least(1)(text)
