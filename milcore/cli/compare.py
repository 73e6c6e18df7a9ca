"""Cross-validate classifiers on the same folds, and say what kind of problem the data is."""

import argparse
from collections.abc import Iterator
from contextlib import contextmanager

import joblib

from milcore.bags import check_labels
from milcore.classify import CLASSIFIERS
from milcore.classify.registry import USUAL
from milcore.cli import options
from milcore.cli.console import Console
from milcore.evaluation import compare, comparison_table, diagnose
from milcore.evaluation.folds import feasible_folds
from milcore.evaluation.verdict import OWN_FOLDS

_CONNECT_SECONDS = 10


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_file(parser)
    add = parser.add_argument
    add(
        "-c",
        "--classifiers",
        nargs="+",
        choices=[*CLASSIFIERS, "all"],
        default=USUAL,
        metavar="NAME",
        help=f"all, or any of {', '.join(CLASSIFIERS)} (default: {' '.join(USUAL)})",
    )
    add("--folds", type=options.at_least(2), help="default: 10, or as many as the smallest class allows")
    add("--repeats", type=options.at_least(1), default=1, help="how often to draw the folds (default: 1)")
    add("--scheduler", metavar="ADDRESS", help="run the folds on this Dask cluster, such as tcp://HOST:8786")
    options.add_computing(parser)


def run(args: argparse.Namespace, console: Console) -> None:
    data, scale = options.read_file(args, console), options.scale_option(args)
    n_folds = args.folds or feasible_folds(check_labels(data.labels, len(data)))
    names = CLASSIFIERS if "all" in args.classifiers else args.classifiers
    models = {name: options.classifier(name, args) for name in names}
    n_jobs = args.jobs or (-1 if args.scheduler else None)
    folds = {"n_folds": n_folds, "n_repeats": args.repeats, "random_state": args.seed}
    with _workers(args.scheduler), console.progress("Cross-validating") as progress:
        results = dict(compare(models, data, n_jobs=n_jobs, progress=progress, **folds))
    console.write_table(comparison_table(results))
    if not args.quiet:
        console.note(
            f"{args.repeats} x {n_folds} stratified folds.", f"{diagnose(data, scale=scale)} {OWN_FOLDS}"
        )


@contextmanager
def _workers(scheduler: str | None) -> Iterator[None]:
    if scheduler is None:
        yield
        return
    try:
        from distributed import Client
    except ImportError:
        raise ValueError("--scheduler needs Dask. Install milcore with its extra: milcore[dask].") from None
    with Client(scheduler, timeout=_CONNECT_SECONDS), joblib.parallel_config(backend="dask"):
        yield
