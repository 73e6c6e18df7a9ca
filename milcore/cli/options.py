"""Options that several commands share: reading a file as they say, sampling it, and forecasting the work."""

import argparse
import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import fields
from shlex import quote
from typing import Any

from milcore import distances
from milcore.bags import BagSet, DataError
from milcore.classify import CLASSIFIERS
from milcore.classify.base import BagClassifier
from milcore.cli.console import LONG_SECONDS, Console
from milcore.distances import DISTANCES, GROUNDS
from milcore.evaluation import estimated_seconds, forecast_folds, sample_instances, sample_size
from milcore.evaluation.samples import Sample
from milcore.io import Limits, read_bags, read_new_bags
from milcore.io.checks import doubtful_positive
from milcore.io.limits import QuestionError
from milcore.scaling import Scale

# How each of the reader's questions is answered here, where the flag is not simply its name.
_ANSWERS = {
    "bag": "--bag COLUMN",
    "label": "--label COLUMN",
    "missing": "--missing drop, or fill; --encode fills gaps in features and marks them",
    "mixed_labels": "--any-positive, --positive",
    "bag_table": "--bag-table FILE",
}

ADVICE = "--sample N keeps N instances of each bag, which is quicker."


def add_file(parser: argparse.ArgumentParser, name: str = "FILE") -> None:
    parser.add_argument(
        "file", metavar=name, help="a table of instances, or a folder or zip with one file per bag"
    )
    add = parser.add_argument_group("reading", "Columns that are not named are guessed.").add_argument
    add("--bag", metavar="COLUMN", help="the column of bag ids")
    add("--label", metavar="COLUMN", help="the column of labels")
    add("--no-label", dest="label", action="store_const", const=False, help="read no labels")
    add("--concept", metavar="COLUMN", help="the column of instance labels")
    add("--features", metavar="COLUMN", nargs="+", help="the feature columns")
    add("--bag-table", metavar="FILE", help="a sheet with one row per bag, such as its labels")
    add("--group", metavar="COLUMN", help="the column that ties related bags together, such as the patient")
    add("--no-group", dest="group", action="store_const", const=False, help="treat all bags as unrelated")
    add("--encode", action="store_true", help="turn categories, dates and gaps into features")
    add("--positive", metavar="CLASS", help="the positive class")
    add("--missing", choices=["drop", "fill"], help="drop rows with gaps, or fill the gaps with medians")
    add("--any-positive", action="store_true", help="a bag is positive if any of its instances is")
    add("--decimal", choices=[".", ","], metavar="MARK", help="the decimal mark, . or ,")
    add("--part", metavar="NAME", help="a workbook's sheet, a file in an archive, or a MATLAB variable")
    add("--encoding", help="a text encoding other than UTF-8, UTF-16 and Windows-1252")
    add("--limit", type=_limit, action="append", default=[], metavar="WHAT=N", help="such as bags=50000")


def reading_options(args: argparse.Namespace) -> dict[str, Any]:
    return {"missing": args.missing or "error", "decimal": args.decimal, "limits": Limits(**dict(args.limit))}


def read_file(args: argparse.Namespace, console: Console | None = None) -> BagSet:
    roles = {name: getattr(args, name) for name in ("bag", "label", "features", "concept", "group")}
    others = {name: getattr(args, name) for name in ("positive", "part", "encoding", "bag_table", "encode")}
    given = roles | others | reading_options(args)
    # The reader's warnings are among its notes too.
    with _answered_by_flags(), warnings.catch_warnings(action="ignore", category=UserWarning):
        data = read_bags(args.file, mixed_labels="any" if args.any_positive else "error", **given)
    if console:
        console.note(*data.notes, *positive_warning(args, data))
    return data


def read_labelled(args: argparse.Namespace, console: Console) -> BagSet:
    if (data := read_file(args, console)).labels is None:
        advice = "Name their column with --label, or their sheet with --bag-table."
        raise DataError(" ".join(["The bags have no labels.", advice, *data.notes]))
    return data


def read_new(args: argparse.Namespace, like: BagSet, console: Console) -> BagSet:
    """The bags to predict, read with the training file's flags where they have none of their own."""
    own = {"bag": args.new_bag or args.bag, "part": args.new_part, "bag_table": args.new_bag_table}
    with _answered_by_flags(f"{args.new}: ", bag="--new-bag COLUMN", part="--new-part NAME"):
        new = read_new_bags(args.new, like, encoding=args.encoding, **own, **reading_options(args))
    console.note(*(f"{args.new}: {note}" for note in new.notes))
    return new


def positive_warning(args: argparse.Namespace, data: BagSet) -> list[str]:
    other = None if args.positive else doubtful_positive(data)
    if other is None or data.labels is None:
        return []
    advice = f"If you look for {other!r}, add --positive {quote(other)}."
    return [f"Warning: the positive class is {str(max(data.labels))!r}. {advice}"]


@contextmanager
def _answered_by_flags(where: str = "", **flags: str) -> Iterator[None]:
    try:
        yield
    except QuestionError as question:
        text, flag = str(question), (_ANSWERS | flags).get(question.option, f"--{question.option}")
        if question.option == "limits":
            text, flag = text.partition(" Or pass")[0], f"--limit {question.choices[0]}=N"
        raise DataError(f"{where}{text} ({flag})") from None
    except DataError as error:
        raise DataError(f"{where}{error}") from None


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
    parser.add_argument(
        "--scale",
        choices=["auto", "standard", "none"],
        default="auto",
        help="auto, the default, standardises unless the features plainly share one unit",
    )
    if seed:
        parser.add_argument("--seed", type=at_least(0), default=0, help="for folds and restarts (default: 0)")
    if jobs:
        parser.add_argument("-j", "--jobs", type=int, metavar="N", help="workers; -1 for one a core")


def scale_option(args: argparse.Namespace) -> Scale:
    return None if args.scale == "none" else args.scale


def at_least(lowest: int) -> Callable[[str], int]:
    def whole_number(text: str) -> int:
        if not text.isdecimal() or int(text) < lowest:
            raise argparse.ArgumentTypeError(f"expected a whole number from {lowest} up, not {text!r}")
        return int(text)

    return whole_number


def _limit(text: str) -> tuple[str, int]:
    name, _, value = text.partition("=")
    names = [field.name for field in fields(Limits)]
    if name not in names:
        raise argparse.ArgumentTypeError(f"expected one of {', '.join(names)}, as in bags=50000")
    return name, at_least(1)(value)


def classifier(name: str, args: argparse.Namespace) -> BagClassifier:
    model = CLASSIFIERS[name].make(scale=scale_option(args))
    return model.set_params(random_state=args.seed) if "random_state" in model.get_params() else model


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
    console.forecast(distances.estimated_seconds(data, metric, params.get("ground", "euclidean")), ADVICE)
