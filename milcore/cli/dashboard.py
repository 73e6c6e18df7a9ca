"""Starting the dashboard, from a checkout or from an installed package."""

import argparse
import os
from pathlib import Path
from typing import TYPE_CHECKING

from milcore.cli.arguments import at_least
from milcore.dashboard import APP_FOLDER, load

if TYPE_CHECKING:
    from milcore.cli.console import Console


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("dashboard").add_argument
    add("--host", default="127.0.0.1", help="where to listen; 0.0.0.0 serves a class (default: 127.0.0.1)")
    add("--port", type=at_least(1), help="default: the first free port from 8501")
    add("--data", metavar="DIR", help="a folder whose files every visitor can pick")
    add("--base-path", metavar="PATH", help="the sub-path under which a proxy serves it")
    add("--no-browser", action="store_true", help="do not open a browser")


def run(args: argparse.Namespace, _: "Console") -> None:
    if args.port and args.port > 65535:
        raise ValueError("A port is at most 65535.")
    if args.data:
        folder = Path(args.data).expanduser().resolve()
        if not folder.is_dir():
            raise ValueError(f"{args.data} is not a folder.")
        os.environ["MILCORE_DATA"] = str(folder)
    launcher = load("pages.kit.launch")
    launcher.launch(APP_FOLDER / "app.py", args.host, args.port, args.base_path, args.no_browser)
