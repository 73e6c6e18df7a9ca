"""Starting the dashboard, from a checkout or from an installed package."""

import argparse
import os
from pathlib import Path
from threading import Timer

from milcore.cli.console import Console
from milcore.cli.options import at_least

_PACKAGE = Path(__file__).parents[1]
# A wheel carries the dashboard inside the package, and a checkout has it beside.
APP_FOLDER = _PACKAGE / "_app" if (_PACKAGE / "_app" / "app.py").is_file() else _PACKAGE.parent


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("dashboard").add_argument
    add("--host", default="127.0.0.1", help="where to listen; 0.0.0.0 serves a class (default: 127.0.0.1)")
    add("--port", type=at_least(1), help="default: the first free port from 8501")
    add("--data", metavar="DIR", help="a folder whose files every visitor can pick")
    add("--base-path", metavar="PATH", help="the sub-path under which a proxy serves it")
    add("--no-browser", action="store_true", help="do not open a browser")


def run(args: argparse.Namespace, _: Console) -> None:
    from streamlit.web.cli import main as streamlit

    from milcore.cli.privacy import keep_everything_local

    if args.port and args.port > 65535:
        raise ValueError("A port is at most 65535.")
    if args.data:
        folder = Path(args.data).expanduser().resolve()
        if not folder.is_dir():
            raise ValueError(f"{args.data} is not a folder.")
        os.environ["MILCORE_DATA"] = str(folder)
    settings = {
        "server.address": args.host,
        "server.port": args.port,
        "server.baseUrlPath": args.base_path and args.base_path.strip("/"),
        "server.headless": args.no_browser,
    }
    keep_everything_local()
    _open_browser_once_listening(args.host)
    # Streamlit reads the .streamlit folder beside the script, whatever the working directory.
    flags = [f"--{name}={value}" for name, value in settings.items() if value]
    streamlit(["run", str(APP_FOLDER / "app.py"), *flags], prog_name="streamlit", standalone_mode=False)


def _open_browser_once_listening(host: str) -> None:
    """Streamlit opens no browser for an ``st.App``. The moment to do so is when it would print an advert."""
    from streamlit import cli_util, config
    from streamlit.web import bootstrap
    from streamlit.web.server import server_util

    def open_browser() -> None:
        if not config.get_option("server.headless"):
            address = server_util.get_url(server_util.get_display_address(host))
            # The delay lets the server begin to accept connections.
            Timer(1, cli_util.open_browser, [address]).start()

    bootstrap._maybe_print_skills_recommendation = open_browser
