"""Write a talk or a lesson as one HTML file that needs no server."""

import argparse
import os
import sys

from milcore.cli.console import Console
from milcore.dashboard import load


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="TALK", help="lecture, another bundled lesson, or a talk's file")
    parser.add_argument("--data", metavar="DIR", help="the folder of the data files that its steps name")
    parser.add_argument("--notes", action="store_true", help="the lecturer's copy, which prints the notes")


def run(args: argparse.Namespace, console: Console) -> None:
    if not args.output and sys.stdout.isatty():
        raise ValueError("Name the file to write, as in -o lecture.html.")
    if args.data:
        os.environ["MILCORE_DATA"] = args.data
    with console.progress("Drawing the steps") as progress:
        console.write(load("pages.teaching.talks.offline").export(args.file, progress, args.notes))
