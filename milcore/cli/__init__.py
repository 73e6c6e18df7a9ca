"""The ``milcore`` command. Alone it starts the dashboard, and each subcommand does one job without it."""

import argparse
import os
import sys
import warnings
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

import milcore
from milcore.cli import dashboard

# Each is a module of this package, which is loaded only when it is the one to run.
_COMMANDS = {
    "inspect": "Describe a file: its bags, how it was read, and what the data check finds.",
    "distances": "Write the matrix of distances between all bags.",
    "compare": "Cross-validate classifiers on the same folds, and name the best and the kind of problem.",
    "cluster": "Group the bags, by their concepts (MI-EM) or by a distance. Labels are not needed.",
    "predict": "Train on one file, and give a class and a probability to each bag of another.",
    "export": "Write a talk or a lesson as one HTML file that needs no server.",
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message} (see --help)\n")


def make_parser(argv: Sequence[str] | None = None) -> argparse.ArgumentParser:
    """Make the parser for all commands, or with the arguments of only those that ``argv`` names."""
    parser = _Parser(prog="milcore", description="Multi-instance data. With no command, start the dashboard.")
    parser.add_argument("--version", action="version", version=f"milcore {milcore.__version__}")
    dashboard.add_arguments(parser)
    parser.set_defaults(run=dashboard.run, output=None)
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    for name, summary in _COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary)
        if argv is not None and name != next((word for word in argv if word in _COMMANDS), None):
            continue
        module = import_module(f"milcore.cli.{name}")
        module.add_arguments(command)
        command.add_argument("-o", "--output", metavar="FILE", help="write here, not to standard output")
        command.add_argument("-q", "--quiet", action="store_true", help="no notes and no progress bars")
        command.set_defaults(run=module.run)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    try:
        args = make_parser(sys.argv[1:] if argv is None else argv).parse_args(argv)
        from milcore.cli.console import Console

        console = Console(args)
        with warnings.catch_warnings(record=args.run is not dashboard.run) as caught:
            args.run(args, console)
        if any(warning.category.__name__ == "ConvergenceWarning" for warning in caught or ()):
            console.note("A method stopped before it had converged, so its figures may be a little off.")
        console.print_notes()
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        # The reader, such as head, has seen enough. Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except OSError as error:
        return _fail(f"{error.filename}: {error.strerror}." if error.filename else str(error))
    except MemoryError:
        return _fail("There is not enough memory. Use fewer bags, or --sample.")
    except ValueError as error:
        return _fail(str(error))
    return 0


def _fail(message: str) -> int:
    print("milcore:", *message.split(), file=sys.stderr)
    return 1
