"""Train a classifier on one file, and give a class and a score to each bag of another."""

import argparse

from milcore.bags import check_labels
from milcore.classify import CLASSIFIERS
from milcore.cli import options
from milcore.cli.console import Console
from milcore.evaluation import instance_table, nearest_bags, prediction_table
from milcore.evaluation.predictions import class_names


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_file(parser, "TRAINING")
    add = parser.add_argument
    add("new", metavar="NEW", help="the bags to predict; its columns are matched by name")
    names = f"{', '.join(CLASSIFIERS)} (default: auto)"
    add("-c", "--classifier", choices=CLASSIFIERS, default="auto", metavar="NAME", help=names)
    add("--new-bag", metavar="COLUMN", help="the bag column of NEW, if it is not as in TRAINING")
    add("--new-part", metavar="NAME", help="the sheet or archived file of NEW")
    add("--instances", metavar="FILE", help="also write each instance's score, under its row number")
    add("--neighbours", metavar="FILE", help="also write each bag's three nearest training bags")
    options.add_computing(parser, jobs=False)


def run(args: argparse.Namespace, console: Console) -> None:
    data = options.read_file(args, console)
    new = options.read_new(args, data, console)
    with console.progress("Training"):
        model = options.classifier(args.classifier, args).fit(data, check_labels(data.labels, len(data)))
    table = prediction_table(model, new, data)
    console.write_table(table)
    if args.instances:
        with console.progress("Scoring instances") as progress:
            console.write_table(instance_table(model, new, progress=progress), args.instances)
    if args.neighbours:
        console.write_table(nearest_bags(new, data, scale=options.scale_option(args)), args.neighbours)
    if len(model.classes_) == 2:
        console.note(f"A score above 0 means {class_names(model.classes_, data)[1]!r}.")
    if "correct" in table:
        console.note(
            f"{table['correct'].sum():,} of {len(table):,} predictions agree with the file's labels."
        )
