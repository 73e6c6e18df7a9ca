"""Train a classifier on one file, and give a class and a probability to each bag of another."""

import argparse

import pandas as pd

from milcore.classify import CLASSIFIERS
from milcore.cli import options, reading
from milcore.cli.console import Console
from milcore.evaluation import concept_class, estimated_seconds, predictions

_FITS = 11


def add_arguments(parser: argparse.ArgumentParser) -> None:
    reading.add_file(parser, "TRAINING")
    reading.add_new_file(parser)
    add = parser.add_argument
    names = f"{', '.join(CLASSIFIERS)} (default: auto)"
    add("-c", "--classifier", choices=CLASSIFIERS, default="auto", metavar="NAME", help=names)
    add("--instances", metavar="FILE", help="also write each instance's score, under its row number")
    add("--neighbours", metavar="FILE", help="also write each bag's three nearest training bags")
    add("--threshold", type=_probability, metavar="P", help="the least probability that counts as positive")
    options.add_computing(parser, jobs=False)
    options.add_sample(parser)


def run(args: argparse.Namespace, console: Console) -> None:
    data = reading.read_labelled(args, console)
    new = reading.read_new(args, data, console)
    data, new = options.sampled(data, args, console), options.sampled(new, args, console)
    model = options.classifier(args.classifier, args)
    console.forecast(estimated_seconds(args.classifier, data, _FITS, model.scale), options.ADVICE)
    with console.progress("Training") as progress:
        model.fit(data, data.labels, progress=progress)
    with console.progress("Calibrating") as progress:
        can_calibrate = predictions.can_calibrate(model, data)
        held_out = predictions.hold_out(model, data, args.seed, progress) if can_calibrate else None
    table = predictions.prediction_table(model, new, data, threshold=args.threshold, held_out=held_out)
    console.write_table(table)
    if args.instances:
        with console.progress("Scoring instances") as progress:
            console.write_table(predictions.instance_table(model, new, progress=progress), args.instances)
    if args.neighbours:
        console.write_table(predictions.nearest_bags(new, data, scale=model.scale), args.neighbours)
    names = predictions.class_names(sorted(model.classes_, key=lambda label: label == model.pos_label_), data)
    if concept_class(model) is not None:
        console.note(f"Both classes were tried: {names[1]!r} holds the concept.")
    if len(names) == 2:
        rule = "A score above 0" if args.threshold is None else f"A probability of {args.threshold:g} or more"
        console.note(f"{rule} means {names[1]!r}.")
    if held_out:
        known = predictions.held_out_table(held_out, data, args.threshold)
        told = predictions.describe_agreement(known, names)
        console.note(f"On held-out training bags: {told} {predictions.doubt(held_out)}".strip())
    if "correct" in table:
        console.note(f"By the new file's labels: {predictions.describe_agreement(table, names)}")
    console.note(predictions.describe_strays(table))


def _probability(text: str) -> float:
    if not 0 <= pd.to_numeric(text, errors="coerce") <= 1:
        raise argparse.ArgumentTypeError(f"expected a number from 0 to 1, not {text!r}")
    return float(text)
