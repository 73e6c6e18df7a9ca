"""The ``milcore`` command. Alone it starts the dashboard, and each subcommand does one job without it."""

import argparse
import os
import sys
import warnings
from collections.abc import Sequence
from typing import NoReturn

from sklearn.exceptions import ConvergenceWarning

import milcore
from milcore.cli import cluster, compare, dashboard, distances, export, inspect, predict
from milcore.cli.console import Console


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message} (see --help)\n")


def make_parser() -> argparse.ArgumentParser:
    parser = _Parser(prog="milcore", description="Multi-instance data. With no command, start the dashboard.")
    parser.add_argument("--version", action="version", version=f"milcore {milcore.__version__}")
    dashboard.add_arguments(parser)
    parser.set_defaults(run=dashboard.run, output=None)
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    for module in (inspect, distances, compare, cluster, predict, export):
        name = module.__name__.rpartition(".")[2]
        command = commands.add_parser(name, help=module.__doc__, description=module.__doc__)
        module.add_arguments(command)
        command.add_argument("-o", "--output", metavar="FILE", help="write here, not to standard output")
        command.add_argument("-q", "--quiet", action="store_true", help="no notes and no progress bars")
        command.set_defaults(run=module.run)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    args = make_parser().parse_args(argv)
    try:
        console = Console(args)
        with warnings.catch_warnings(record=args.run is not dashboard.run) as caught:
            args.run(args, console)
        if any(issubclass(warning.category, ConvergenceWarning) for warning in caught or ()):
            console.note(
                "A method stopped before it had fully converged, so its figures may be a little off."
            )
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
