"""Where a command's words go: results to standard output or a file, and all else to standard error."""

import argparse
import sys
from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from time import monotonic

import pandas as pd
from tqdm import tqdm

from milcore.bags import Progress
from milcore.io import table_to_csv
from milcore.io.writing import check_writable, whole_file

LONG_SECONDS = 20


class Console:
    """A command's outputs, which are checked before the work, since that may take long."""

    def __init__(self, args: argparse.Namespace) -> None:
        given = vars(args)
        self.output, self.quiet = args.output, given.get("quiet", False)
        self.notes: list[str] = []
        inputs = ("file", "new", "bag_table", "new_bag_table")
        taken = [Path(given[name]).resolve() for name in inputs if given.get(name)]
        for name in filter(None, map(given.get, ("output", "instances", "neighbours"))):
            path = Path(name).resolve()
            if path in taken:
                raise ValueError(f"{name} is also another file of this command, and would be overwritten.")
            check_writable(name)
            taken.append(path)

    def note(self, *notes: str) -> None:
        """Keep notes for the end, so that a failure is one line alone."""
        self.notes += filter(None, notes)

    def print_notes(self) -> None:
        for note in dict.fromkeys(self.notes):
            self.tell(note)
        self.notes = []

    def tell(self, text: str) -> None:
        if not self.quiet:
            print(text, file=sys.stderr, flush=True)

    def forecast(self, seconds: float, advice: str) -> None:
        """Announce long work, with the notes so far, while there is still time to stop."""
        if seconds > LONG_SECONDS:
            self.print_notes()
            self.tell(f"This will take about {_duration(seconds)} on one core. {advice}")

    def write(self, content: bytes | Iterable[bytes], path: str | None = None) -> None:
        pieces = [content] if isinstance(content, bytes) else content
        if path := path or self.output:
            with whole_file(path) as file:
                file.writelines(pieces)
        else:
            sys.stdout.buffer.writelines(piece.removeprefix(BOM_UTF8) for piece in pieces)
            sys.stdout.buffer.flush()

    def write_table(self, table: pd.DataFrame, path: str | None = None) -> None:
        """Write CSV, or aligned columns for someone at a terminal."""
        if path or self.output or not sys.stdout.isatty() or table.shape[1] > 12:
            self.write(table_to_csv(table), path)
        else:
            shown = table.map(lambda cell: repr(cell) if not str(cell).isprintable() else cell)
            print(shown.to_string(index=False, float_format="{:.4g}".format))

    @contextmanager
    def progress(self, label: str) -> Iterator[Progress]:
        """Show a bar on a terminal. In a log, write a line now and then once the work is long."""
        layout = "{desc} {percentage:3.0f}% |{bar}| {elapsed}"
        start = told = monotonic()
        with tqdm(total=1000, desc=label, bar_format=layout, leave=False, disable=self.quiet or None) as bar:

            def show(share: float) -> None:
                nonlocal told
                bar.update(int(1000 * min(share, 1)) - bar.n)
                if bar.disable and monotonic() - told > LONG_SECONDS:
                    told = monotonic()
                    self.tell(f"{label}: {share:.0%} after {_duration(told - start)}.")

            yield show


def _duration(seconds: float) -> str:
    if seconds < 100:
        return f"{seconds:.0f} seconds"
    return f"{seconds / 60:.0f} minutes" if seconds < 6000 else f"{seconds / 3600:.1f} hours"
