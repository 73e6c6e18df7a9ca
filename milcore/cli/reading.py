"""The options that say how a file is read, and the reader's questions in their words."""

import argparse
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import fields
from functools import partial
from inspect import signature
from shlex import quote
from typing import Any

from milcore.bags import BagSet, DataError
from milcore.cli.arguments import at_least
from milcore.cli.console import Console
from milcore.io import Limits, QuestionError, check_data, read_bags, read_new_bags

# Answers whose flag is not simply the option's name and value.
_FLAGS = {"mixed-labels": "--any-positive", "no-dayfirst": "--monthfirst", "new-bag": "--new-one-bag"}
_OWN_TO_NEW = ("bag", "part", "as_of")


def add_file(parser: argparse.ArgumentParser, name: str = "FILE") -> None:
    """Add a file and its options, each under the name of an argument of ``read_bags``."""
    parser.add_argument("file", metavar=name, help="a table of instances, or a folder or zip of several")
    add = parser.add_argument_group("reading", "What is not named is proposed, or asked for.").add_argument
    yes, no = partial(add, action="store_const", const=True), partial(add, action="store_const", const=False)
    add("--bag", metavar="COLUMN", action="append", help="the column of bag ids; repeat it for several")
    add("--bag-pattern", metavar="REGEX", help="the part of that column that names the bag")
    add("--label", metavar="COLUMN", help="the column of labels")
    no("--no-label", dest="label", help="read no labels")
    add("--concept", metavar="COLUMN", help="the column of instance labels")
    add("--features", metavar="COLUMN", nargs="+", help="the feature columns")
    add("--bag-table", metavar="FILE", help="a sheet with one row per bag, such as its labels")
    add("--group", metavar="COLUMN", help="the column that ties related bags together, such as the patient")
    no("--no-group", dest="group", help="treat all bags as unrelated")
    yes("--encode", help="also fill gaps, and mark them in features")
    no("--no-encode", dest="encode", help="leave out categories and dates")
    add("--transform", metavar="[COLUMN=]HOW", action="append", help="log, arcsinh or arcsinh/150")
    add("--as-of", metavar="DATE", help="count dates as days before this cut-off")
    yes("--dayfirst", help="01/02/2026 is in February")
    no("--monthfirst", dest="dayfirst", help="01/02/2026 is in January")
    add("--positive", metavar="CLASS", help="the positive class")
    add("--split", type=float, metavar="VALUE", help="a label that is a quantity is positive above this")
    add("--missing", choices=["drop", "fill"], help="drop rows with gaps, or fill the gaps with medians")
    add("--any-positive", action="store_true", help="a bag is positive if any of its instances is")
    add("--decimal", choices=[".", ","], metavar="MARK", help="the decimal mark, . or ,")
    add("--part", metavar="NAME", help="a workbook's sheet, a file in an archive, or a MATLAB variable")
    add("--encoding", help="a text encoding other than UTF-8, UTF-16 and Windows-1252")
    add("--limit", type=_limit, action="append", default=[], metavar="WHAT=N", help="such as bags=50000")


def add_new_file(parser: argparse.ArgumentParser) -> None:
    """Add the file of new bags, and the options in which it may differ from the training data."""
    parser.add_argument("new", metavar="NEW", help="the bags to predict, which are read as TRAINING is")
    add = parser.add_argument_group("reading NEW", "Only where it differs from TRAINING.").add_argument
    add("--new-bag", metavar="COLUMN", action="append", help="its bag column; repeat it for several")
    add("--new-one-bag", dest="new_bag", action="store_const", const=False, help="each file is one bag")
    add("--new-part", metavar="NAME", help="its sheet or archived file")
    add("--new-bag-table", metavar="FILE", help="a sheet with one row per bag, such as known labels")
    add("--new-as-of", metavar="DATE", help="its own cut-off for dates")


def read_file(args: argparse.Namespace, console: Console | None = None) -> BagSet:
    """Read the command's file, and note its plan."""
    given = {name: value for name, value in vars(args).items() if name in signature(read_bags).parameters}
    given |= {"mixed_labels": "any" if args.any_positive else "error", "missing": args.missing or "error"}
    by_column = {name: how for name, _, how in (each.rpartition("=") for each in args.transform or ())}
    if "" in by_column and len(by_column) > 1:
        raise DataError("Give --transform either once for all features, or as COLUMN=HOW for each.")
    given |= {"transform": by_column.get("", by_column), "limits": Limits(**dict(args.limit))}
    # The reader's warnings are among its notes too.
    with _answered_by_flags(), warnings.catch_warnings(action="ignore", category=UserWarning):
        data = read_bags(args.file, **given)
    if console:
        console.note(f"Plan. {'. '.join(str(data.plan).splitlines())}.", *data.notes)
    return data


def read_labelled(args: argparse.Namespace, console: Console) -> BagSet:
    """Read the command's file, insist on labels, and note what the data check finds."""
    if (data := read_file(args, console)).labels is None:
        advice = "Name their column with --label, or their sheet with --bag-table."
        raise DataError(" ".join(["The bags have no labels.", advice, *data.notes]))
    console.note(*(f"Data check: {message}" for message in findings(data)))
    return data


def findings(data: BagSet) -> list[str]:
    """List what the data check finds, and reading has not noted already."""
    return [finding.message for finding in check_data(data) if finding.message not in data.notes]


def read_new(args: argparse.Namespace, like: BagSet, console: Console) -> BagSet:
    """Read the new bags by the training data's plan."""
    given = {name: getattr(args, f"new_{name}") for name in (*_OWN_TO_NEW, "bag_table")}
    given |= {"decimal": args.decimal, "dayfirst": args.dayfirst, "limits": Limits(**dict(args.limit))}
    with _answered_by_flags(f"{args.new}: ", _OWN_TO_NEW):
        new = read_new_bags(args.new, like, **given)
    console.note(*(f"{args.new}: {note}" for note in new.notes))
    return new


@contextmanager
def _answered_by_flags(where: str = "", own_to_new: tuple[str, ...] = ()) -> Iterator[None]:
    def flag(option: str, value: Any) -> str:
        prefix = "new-" if option in own_to_new else "no-" if value is False else ""
        name = prefix + option.replace("_", "-")
        if isinstance(value, bool) or option == "mixed_labels":
            return _FLAGS.get(name, f"--{name}")
        values = value if isinstance(value, list) else [value]
        return f"--limit {value}=N" if name == "limits" else " ".join(f"--{name} {quote(v)}" for v in values)

    try:
        yield
    except QuestionError as question:
        flags = " or ".join(flag(*answer) for answer in question.answers)
        raise DataError(f"{where}{question.cause} Add {flags}") from None
    except DataError as error:
        raise DataError(f"{where}{error}") from None


def _limit(text: str) -> tuple[str, int]:
    name, _, value = text.partition("=")
    names = [field.name for field in fields(Limits)]
    if name not in names:
        raise argparse.ArgumentTypeError(f"expected one of {', '.join(names)}, as in bags=50000")
    return name, at_least(1)(value)
