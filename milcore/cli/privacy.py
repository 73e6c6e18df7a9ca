"""Habits of Streamlit's that no setting turns off."""

import sys

from starlette.formparsers import MultiPartParser
from streamlit import net_util
from streamlit.web import bootstrap


def keep_everything_local() -> None:
    # It asks a web service for this machine's outside address: on listening to all interfaces, and on
    # meeting an unknown origin. None is what it gets offline.
    net_util.get_external_ip = lambda: None  # type: ignore[assignment]
    # An upload over 1 MB would pass through a temporary file. Streamlit limits the size itself.
    MultiPartParser.spool_max_size = sys.maxsize
    # It would rewrite files of its own in the user's home folder at each start.
    bootstrap._update_global_skills_in_background = lambda: None
