"""All that the dashboard uses of Streamlit beyond its public interface.

``tests/kit/test_internals.py`` fails by name for each part that a new version lacks. What we know of
Streamlit's page in the browser stands in ``browser/streamlit.css`` and ``browser/streamlit.js``.
"""

import sys
from collections.abc import Callable
from pathlib import Path
from time import monotonic
from typing import Any

import streamlit as st
from starlette.formparsers import MultiPartParser
from streamlit import cli_util, config, net_util, runtime
from streamlit.runtime import forward_msg_queue
from streamlit.runtime.media_file_manager import MediaFileManager
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.web import bootstrap
from streamlit.web.server import server_util

STATIC_FOLDER = Path(st.__file__).parent / "static" / "static"
# How long a download outlives the last page that showed it.
_SECONDS_TO_FETCH = 20


def run_context() -> Any:
    """Give an object that is particular to the script run in this thread, or None outside one."""
    return get_script_run_ctx(suppress_warning=True)


def session_id() -> str:
    context = run_context()
    return context.session_id if context else ""


def is_history_navigation() -> bool:
    """Tell whether the browser's Back or Forward button began this run."""
    context = run_context()
    return bool(context and context.is_history_navigation)


def is_serving() -> bool:
    return runtime.exists()


def is_connected(session: str) -> bool:
    return runtime.get_instance().is_active_session(session)


def end_session(session: str) -> None:
    """Free all that a disconnected session holds, its uploaded files included. Call it in the event loop."""
    server: Any = runtime.get_instance()
    info = server._session_mgr.get_session_info(session)
    server.close_session(session)
    # It may have dropped the session already, and then keeps the files.
    server.uploaded_file_mgr.remove_session_files(session)
    if info:
        # Streamlit's loop holds on to the session that it served last.
        info.session.session_state.clear()
        info.session.session_state._new_widget_state.widget_metadata.clear()


def keep_everything_local() -> None:
    """Turn off the habits of Streamlit's that reach beyond the process, and that no setting turns off."""
    # It asks a web service for this machine's outside address: on listening to all interfaces, and on
    # meeting an unknown origin. None is what it gets offline.
    _replace(net_util, "get_external_ip", lambda: None)
    # An upload over 1 MB would pass through a temporary file. Streamlit limits the size itself.
    _replace(MultiPartParser, "spool_max_size", sys.maxsize)
    # It would rewrite files of its own in the user's home folder at each start.
    _replace(bootstrap, "_update_global_skills_in_background", lambda: None)


def keep_downloads_across_runs() -> None:
    """Let a click on a download button get its file, whatever runs begin or end meanwhile."""
    # A run begins by dropping unsent messages. Without the file's address, its button would spin for minutes.
    forward_msg_queue._LIFECYCLE_MSG_TYPES |= {"backend_operation_response"}
    # Any visitor's run ends by deleting what no page shows just then, such as a file that is about to be
    # fetched. ``sweep_downloads`` takes that over.
    _replace(MediaFileManager, "remove_orphaned_files", lambda files: None)


def sweep_downloads() -> None:
    """Free the files, and the functions that make them, that no page has shown for a while."""
    files: Any = runtime.get_instance().media_file_mgr
    with files._lock:
        shown = {name for own in files._files_by_session_and_coord.values() for name in own.values()}
        made = {name: vars(file) for name, file in files._file_metadata.items()}
        for name, entry in (made | files._deferred_callables).items():
            if name not in shown and entry.setdefault("until", monotonic() + _SECONDS_TO_FETCH) < monotonic():
                (files._delete_file if name in made else files._drop_deferred_id)(name)


def print_welcome() -> None:
    """Print the addresses. Our settings hold that back until the outside one can no longer be looked up."""
    config.set_option("logger.hideWelcomeMessage", False)
    bootstrap._print_url(False)


def run_command(words: list[str], on_start: Callable[[], None]) -> None:
    """Run the ``streamlit`` command in this process. ``on_start`` takes the place of its advert."""
    from streamlit.web.cli import main

    _replace(bootstrap, "_maybe_print_skills_recommendation", on_start)
    main(words, prog_name="streamlit", standalone_mode=False)


def open_browser(host: str) -> None:
    cli_util.open_browser(server_util.get_url(server_util.get_display_address(host)))


def katex_script() -> Path:
    (path,) = STATIC_FOLDER.glob("js/katex.*.js")
    return path


def style_sheet() -> Path:
    """Find the sheet of Streamlit's page, which holds KaTeX's rules and the fonts."""
    (path,) = STATIC_FOLDER.glob("css/index.*.css")
    return path


def _replace(owner: Any, name: str, value: Any) -> None:
    # Setting a name that a new version has dropped would do nothing, and tell nobody.
    getattr(owner, name)
    setattr(owner, name, value)
