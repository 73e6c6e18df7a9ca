"""Excel and OpenDocument workbooks."""

import csv
import io
import json
import re
import subprocess
import sys
from pathlib import Path

from milcore.bags import DataError
from milcore.io.archives import among_parts
from milcore.io.grid import grid_table
from milcore.io.limits import Limits
from milcore.io.table import Table, listing


def read_workbook(content: bytes, sheet: str | None, limits: Limits) -> Table:
    """The named sheet, or else the one with the most numbers."""
    program, memory = Path(__file__).with_name("sheet_to_csv.py"), 300_000_000 + 4 * limits.n_bytes
    command = [sys.executable, "-P", str(program), str(memory), sheet or ""]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe) as process:
        assert process.stdin and process.stdout and process.stderr
        try:
            with process.stdin:
                process.stdin.write(content)
            about = json.loads(process.stdout.readline() or "null")
            if about:
                limits.check_shape(*about["shape"])
            text = process.stdout.read(limits.n_bytes + 1)
            limits.check_size(len(text))
            complaint = process.stderr.read().decode(errors="replace").strip()
            failed = process.wait()
        finally:
            process.kill()
    if failed and re.search("memory|limit exceeded", complaint, re.IGNORECASE):
        raise limits.error("megabytes")
    if failed:
        raise DataError(f"The workbook cannot be opened ({complaint.rpartition(': ')[2]}).")
    if sheet and sheet != about["chosen"]:
        raise DataError(f"There is no sheet {sheet!r}. The sheets are {listing(about['sheets'])}.")
    rows = csv.reader(io.TextIOWrapper(io.BytesIO(text), "utf-8", newline=""))
    with among_parts("sheet", about["chosen"], about["sheets"]) as marked:
        return marked(grid_table(enumerate(rows, 1), limits, ""))
