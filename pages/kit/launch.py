"""Starting the dashboard's server from the ``milcore`` command."""

from pathlib import Path
from threading import Timer

import streamlit as st

from pages.kit import internals


def launch(script: Path, host: str, port: int | None, base_path: str | None, headless: bool) -> None:
    settings = {
        "server.address": host,
        "server.port": port,
        "server.baseUrlPath": base_path and base_path.strip("/"),
        "server.headless": headless,
    }

    def open_browser() -> None:
        # Streamlit opens none for an st.App. The delay lets the server begin to accept connections.
        if not st.get_option("server.headless"):
            Timer(1, internals.open_browser, [host]).start()

    internals.keep_everything_local()
    # Streamlit reads the .streamlit folder beside the script, whatever the working directory.
    flags = [f"--{name}={value}" for name, value in settings.items() if value]
    internals.run_command(["run", str(script), *flags], open_browser)
