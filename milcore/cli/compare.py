"""Cross-validate classifiers on the same folds, and name the best and the kind of problem."""

import argparse
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import joblib

from milcore.classify import CLASSIFIERS, USUAL
from milcore.cli import options, reading
from milcore.cli.arguments import at_least
from milcore.cli.console import Console
from milcore.evaluation import best_method, compare, comparison_table, describe_concepts, diagnose
from milcore.evaluation.folds import feasible_folds, make_folds
from milcore.evaluation.forecasts import estimated_seconds
from milcore.evaluation.samples import sample_for


def add_arguments(parser: argparse.ArgumentParser) -> None:
    reading.add_file(parser)
    add, choices = parser.add_argument, [*CLASSIFIERS, "all"]
    names = f"all, or any of {', '.join(CLASSIFIERS)} (default: {' '.join(USUAL)})"
    add("-c", "--classifiers", nargs="+", choices=choices, default=USUAL, metavar="NAME", help=names)
    add("--folds", type=at_least(2), help="default: 10, or as many as the smallest class allows")
    add("--repeats", type=at_least(1), default=1, help="how often to draw the folds (default: 1)")
    add("--scheduler", metavar="ADDRESS", help="run the folds on this Dask cluster, such as tcp://HOST:8786")
    options.add_computing(parser)
    options.add_sample(parser, "auto")


def run(args: argparse.Namespace, console: Console) -> None:
    data, scale = reading.read_labelled(args, console), options.scale_option(args)
    n_folds = args.folds or feasible_folds(data)
    names = CLASSIFIERS if "all" in args.classifiers else args.classifiers
    models = {name: options.classifier(name, args) for name in names}
    if sizes := {name: size for name in models if (size := sample_for(models[name], data, args.sample))}:
        given = f"{max(sizes.values()):,} instances of each bag go to {', '.join(sizes)}."
        console.note(f"{given} --sample all switches this off.")
    make_folds(data, n_folds)  # Labels that allow no folds are refused before the forecast.
    n_fits = n_folds * args.repeats
    seconds = {name: estimated_seconds(name, data, n_fits, scale, args.sample) for name in models}
    slowest, total = max(seconds, key=seconds.__getitem__), sum(seconds.values())
    console.forecast(total, f"The slowest is {slowest}. -c, --sample and --jobs can shorten it.")
    folds = {"n_folds": n_folds, "n_repeats": args.repeats, "random_state": args.seed}
    n_jobs = args.jobs or (-1 if args.scheduler else None)
    with _workers(args.scheduler), console.progress("Cross-validating") as progress:
        results = dict(compare(models, data, **folds, sample=args.sample, n_jobs=n_jobs, progress=progress))
    console.write_table(comparison_table(results))
    console.note(describe_concepts(results))
    if not args.quiet:
        with console.progress("Finding the kind of problem") as progress:
            # With the labels given, the verdict does not repeat what the data check has said.
            known: Any = {"scale": scale, "results": results, "sample": args.sample}
            verdict = diagnose(data, data.labels, progress=progress, **known)
        source = f"From {results[slowest].folds}.".replace("×", "x")
        console.note(str(best_method(results)), f"{verdict} {verdict.next_step}", source)


@contextmanager
def _workers(scheduler: str | None) -> Iterator[None]:
    if scheduler is None:
        yield
        return
    try:
        from distributed import Client
    except ImportError:
        raise ValueError("--scheduler needs Dask. Install milcore with its extra: milcore[dask].") from None
    with Client(scheduler, timeout="10s"), joblib.parallel_config(backend="dask"):
        yield
