"""Starting Streamlit, without those of its habits that no setting turns off."""

import sys
from pathlib import Path
from threading import Timer

from starlette.formparsers import MultiPartParser
from streamlit import cli_util, config, net_util
from streamlit.web import bootstrap
from streamlit.web.cli import main as streamlit
from streamlit.web.server import server_util


def launch(script: Path, host: str, port: int | None, base_path: str | None, headless: bool) -> None:
    settings = {
        "server.address": host,
        "server.port": port,
        "server.baseUrlPath": base_path and base_path.strip("/"),
        "server.headless": headless,
    }
    keep_everything_local()
    _open_browser_once_listening(host)
    # Streamlit reads the .streamlit folder beside the script, whatever the working directory.
    flags = [f"--{name}={value}" for name, value in settings.items() if value]
    streamlit(["run", str(script), *flags], prog_name="streamlit", standalone_mode=False)


def keep_everything_local() -> None:
    # It asks a web service for this machine's outside address: on listening to all interfaces, and on
    # meeting an unknown origin. None is what it gets offline.
    net_util.get_external_ip = lambda: None  # type: ignore[assignment]
    # An upload over 1 MB would pass through a temporary file. Streamlit limits the size itself.
    MultiPartParser.spool_max_size = sys.maxsize
    # It would rewrite files of its own in the user's home folder at each start.
    bootstrap._update_global_skills_in_background = lambda: None


def _open_browser_once_listening(host: str) -> None:
    """Streamlit opens no browser for an ``st.App``. The moment to do so is when it would print an advert."""

    def open_browser() -> None:
        if not config.get_option("server.headless"):
            address = server_util.get_url(server_util.get_display_address(host))
            # The delay lets the server begin to accept connections.
            Timer(1, cli_util.open_browser, [address]).start()

    bootstrap._maybe_print_skills_recommendation = open_browser
