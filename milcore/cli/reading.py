"""The options that say how a file is read, and the reader's questions in their words."""

import argparse
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import fields
from shlex import quote
from typing import Any

from milcore.bags import BagSet, DataError
from milcore.cli.arguments import at_least
from milcore.cli.console import Console
from milcore.io import Limits, QuestionError, read_bags, read_new_bags

_AS_GIVEN = (
    *("bag", "bag_pattern", "label", "features", "concept", "group", "positive", "split"),
    *("part", "encoding", "bag_table", "encode", "as_of", "dayfirst", "decimal"),
)
# Answers whose flag is not simply the option's name and value.
_FLAGS = {
    ("mixed_labels", "any"): "--any-positive",
    ("dayfirst", False): "--monthfirst",
    ("bag", False): "--new-one-bag",
}
_OWN_TO_NEW = ("bag", "part", "as_of")


def add_file(parser: argparse.ArgumentParser, name: str = "FILE") -> None:
    parser.add_argument("file", metavar=name, help="a table of instances, or a folder or zip of several")
    add = parser.add_argument_group(
        "reading", "A role that is not named is proposed, or asked for."
    ).add_argument
    add("--bag", metavar="COLUMN", action="append", help="the column of bag ids; repeat it for several")
    add("--bag-pattern", metavar="REGEX", help="the part of that column that names the bag")
    add("--label", metavar="COLUMN", help="the column of labels")
    add("--no-label", dest="label", action="store_const", const=False, help="read no labels")
    add("--concept", metavar="COLUMN", help="the column of instance labels")
    add("--features", metavar="COLUMN", nargs="+", help="the feature columns")
    add("--bag-table", metavar="FILE", help="a sheet with one row per bag, such as its labels")
    add("--group", metavar="COLUMN", help="the column that ties related bags together, such as the patient")
    add("--no-group", dest="group", action="store_const", const=False, help="treat all bags as unrelated")
    add("--encode", action="store_const", const=True, help="also fill gaps, and mark them in features")
    add(
        "--no-encode", dest="encode", action="store_const", const=False, help="leave out categories and dates"
    )
    add("--transform", metavar="[COLUMN=]HOW", action="append", help="log, arcsinh or arcsinh/150")
    add("--as-of", metavar="DATE", help="count dates as days before this cut-off")
    add("--dayfirst", action="store_const", const=True, help="01/02/2026 is in February")
    add("--monthfirst", dest="dayfirst", action="store_const", const=False, help="01/02/2026 is in January")
    add("--positive", metavar="CLASS", help="the positive class")
    add("--split", type=float, metavar="VALUE", help="a label that is a quantity is positive above this")
    add("--missing", choices=["drop", "fill"], help="drop rows with gaps, or fill the gaps with medians")
    add("--any-positive", action="store_true", help="a bag is positive if any of its instances is")
    add("--decimal", choices=[".", ","], metavar="MARK", help="the decimal mark, . or ,")
    add("--part", metavar="NAME", help="a workbook's sheet, a file in an archive, or a MATLAB variable")
    add("--encoding", help="a text encoding other than UTF-8, UTF-16 and Windows-1252")
    add("--limit", type=_limit, action="append", default=[], metavar="WHAT=N", help="such as bags=50000")


def add_new_file(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("new", metavar="NEW", help="the bags to predict, which are read as TRAINING is")
    add = parser.add_argument_group("reading NEW", "Only where it differs from TRAINING.").add_argument
    add("--new-bag", metavar="COLUMN", action="append", help="its bag column; repeat it for several")
    add("--new-one-bag", dest="new_bag", action="store_const", const=False, help="each file is one bag")
    add("--new-part", metavar="NAME", help="its sheet or archived file")
    add("--new-bag-table", metavar="FILE", help="a sheet with one row per bag, such as known labels")
    add("--new-as-of", metavar="DATE", help="its own cut-off for dates")


def read_file(args: argparse.Namespace, console: Console | None = None) -> BagSet:
    given = {name: getattr(args, name) for name in _AS_GIVEN}
    given |= {"mixed_labels": "any" if args.any_positive else "error", "missing": args.missing or "error"}
    by_column = {name: how for name, _, how in (each.rpartition("=") for each in args.transform or ())}
    if "" in by_column and len(by_column) > 1:
        raise DataError("Give --transform either once for all features, or as COLUMN=HOW for each.")
    # The reader's warnings are among its notes too.
    with _answered_by_flags(), warnings.catch_warnings(action="ignore", category=UserWarning):
        data = read_bags(
            args.file, transform=by_column.get("", by_column), limits=Limits(**dict(args.limit)), **given
        )
    if console:
        console.note(f"Plan. {'. '.join(str(data.plan).splitlines())}.", *data.notes)
    return data


def read_labelled(args: argparse.Namespace, console: Console) -> BagSet:
    if (data := read_file(args, console)).labels is None:
        advice = "Name their column with --label, or their sheet with --bag-table."
        raise DataError(" ".join(["The bags have no labels.", advice, *data.notes]))
    return data


def read_new(args: argparse.Namespace, like: BagSet, console: Console) -> BagSet:
    own = {name: getattr(args, f"new_{name}") for name in (*_OWN_TO_NEW, "bag_table")}
    with _answered_by_flags(f"{args.new}: ", _OWN_TO_NEW):
        limits = Limits(**dict(args.limit))
        new = read_new_bags(
            args.new, like, decimal=args.decimal, dayfirst=args.dayfirst, limits=limits, **own
        )
    console.note(*(f"{args.new}: {note}" for note in new.notes))
    return new


@contextmanager
def _answered_by_flags(where: str = "", own_to_new: tuple[str, ...] = ()) -> Iterator[None]:
    def flag(option: str, value: Any) -> str:
        if option == "limits":
            return f"--limit {value}=N"
        name = f"{'new-' if option in own_to_new else ''}{option.replace('_', '-')}"
        if isinstance(value, list):
            return " ".join(f"--{name} {quote(each)}" for each in value)
        usual = (
            f"--{name}"
            if value is True
            else f"--no-{name}"
            if value is False
            else f"--{name} {quote(str(value))}"
        )
        return _FLAGS.get((option, value), usual)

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
