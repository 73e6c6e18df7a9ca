"""Options that several commands share, and reading a file as they say."""

import argparse
from collections.abc import Callable
from dataclasses import fields
from typing import Any

from milcore.bags import BagSet, DataError
from milcore.classify import CLASSIFIERS
from milcore.classify.base import BagClassifier
from milcore.cli.console import Console
from milcore.distances import DISTANCES, GROUNDS
from milcore.io import Limits
from milcore.io.assemble import assemble
from milcore.io.formats import read_table
from milcore.io.roles import guess_roles
from milcore.scaling import Scale


def add_file(parser: argparse.ArgumentParser, name: str = "FILE") -> None:
    parser.add_argument(
        "file", metavar=name, help="bags as CSV, Excel, Parquet, ARFF or MATLAB, or an archive"
    )
    add = parser.add_argument_group("reading", "Columns that are not named are guessed.").add_argument
    add("--bag", metavar="COLUMN", help="the column of bag ids")
    add("--label", metavar="COLUMN", help="the column of labels")
    add("--no-label", dest="label", action="store_const", const=False, help="read no labels")
    add("--concept", metavar="COLUMN", help="the column of instance labels")
    add("--features", metavar="COLUMN", nargs="+", help="the feature columns")
    add("--positive", metavar="CLASS", help="the positive class")
    add("--missing", choices=["drop", "fill"], help="drop rows with gaps, or fill the gaps with medians")
    add("--any-positive", action="store_true", help="a bag is positive if any of its instances is")
    add("--decimal", choices=[".", ","], metavar="MARK", help="the decimal mark, . or ,")
    add("--part", metavar="NAME", help="a workbook's sheet, or a file in an archive")
    add("--encoding", help="a text encoding other than UTF-8, UTF-16 and Windows-1252")
    add("--limit", type=_limit, action="append", default=[], metavar="WHAT=N", help="such as bags=50000")


def reading_options(args: argparse.Namespace) -> dict[str, Any]:
    return {"missing": args.missing or "error", "decimal": args.decimal, "limits": Limits(**dict(args.limit))}


def read_file(args: argparse.Namespace, console: Console | None = None) -> BagSet:
    options = reading_options(args)
    table = read_table(args.file, part=args.part, encoding=args.encoding, limits=options["limits"])
    roles = guess_roles(table, args.bag, args.label, args.concept, args.features)
    mixed: Any = "any" if args.any_positive else "error"
    try:
        data = assemble(table, roles, positive=args.positive, mixed_labels=mixed, **options)
    except DataError as error:
        if roles.bag and not roles.candidates:
            raise
        raise DataError(f"{error} (--{next(iter(roles.candidates), 'bag')} COLUMN)") from None
    if console:
        console.note(*data.notes)
    return data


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
