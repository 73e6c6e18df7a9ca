"""All that the dashboard uses of Streamlit beyond its public interface."""

from typing import Any

from streamlit import runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx


def session_id() -> str:
    context = get_script_run_ctx(suppress_warning=True)
    return context.session_id if context else ""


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
