"""Where a command's words go: results to standard output or a file, and all else to standard error."""

import argparse
import sys
from codecs import BOM_UTF8
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pandas as pd
from tqdm import tqdm

from milcore.bags import Progress
from milcore.io import table_to_csv


class Console:
    def __init__(self, args: argparse.Namespace) -> None:
        given = vars(args)
        self.output, self.quiet = args.output, given.get("quiet", False)
        self.notes: list[str] = []
        # Checked before the work, which may take long.
        taken = [Path(given[name]).resolve() for name in ("file", "new") if given.get(name)]
        for name in filter(None, map(given.get, ("output", "instances", "neighbours"))):
            path = Path(name).resolve()
            if path in taken:
                raise ValueError(f"{name} is also another file of this command, and would be overwritten.")
            if path.is_dir() or not path.parent.is_dir():
                raise ValueError(f"Cannot write {name}: expected a file's name in a folder that exists.")
            taken.append(path)

    def note(self, *notes: str) -> None:
        """Notes wait for the end, so that a failure is one line alone."""
        self.notes += notes

    def print_notes(self) -> None:
        for note in () if self.quiet else self.notes:
            print(note, file=sys.stderr)

    def write(self, content: bytes, path: str | None = None) -> None:
        if path := path or self.output:
            Path(path).write_bytes(content)
        else:
            sys.stdout.buffer.write(content.removeprefix(BOM_UTF8))
            sys.stdout.buffer.flush()

    def write_table(self, table: pd.DataFrame, path: str | None = None) -> None:
        """CSV, or aligned columns for someone at a terminal."""
        if path or self.output or not sys.stdout.isatty() or table.shape[1] > 12:
            self.write(table_to_csv(table), path)
        else:
            shown = table.map(lambda cell: repr(cell) if not str(cell).isprintable() else cell)
            print(shown.to_string(index=False, float_format="{:.4g}".format))

    @contextmanager
    def progress(self, label: str) -> Iterator[Progress]:
        """A bar on a terminal, and nothing in a log."""
        layout = "{desc} {percentage:3.0f}% |{bar}| {elapsed}<{remaining}"
        with tqdm(total=1000, desc=label, bar_format=layout, leave=False, disable=self.quiet or None) as bar:

            def show(share: float) -> None:
                bar.update(int(1000 * min(share, 1)) - bar.n)

            yield show
