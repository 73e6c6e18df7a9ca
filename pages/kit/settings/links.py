"""The view in the address bar: what a link sets up, and what the URL says afterwards."""

from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass, field
from urllib.parse import urlencode

import streamlit as st

from pages.kit import internals
from pages.kit.layout.sitemap import ENTRIES
from pages.kit.migrate import migrate_link
from pages.kit.settings import view

VERSION = "1"
# Servers and proxies refuse request lines much longer than this.
LONGEST = 6000
TOO_LARGE = {"data": "too-large"}
"""What the address bar shows in place of settings that do not fit."""
_MEANWHILE = "This is the page's example."


@dataclass
class _Address:
    written: deque[tuple[str, dict[str, str]]] = field(default_factory=lambda: deque(maxlen=30))
    too_large: dict[str, str] | None = None


def enter(page: str) -> None:
    """Adopt the URL if it is news: a first visit, a followed link, or the Back button."""
    state, written, url = view.current(), view.kept(_Address).written, st.query_params.to_dict()
    # A quick second action still carries the URL from before the first.
    echo = page == state.page and (page, url) in written
    echo |= bool(written) and url == written[-1][1]
    if internals.is_history_navigation() or (url and not echo):
        _adopt(url, page)
    if page != state.page:
        state.dragging = False
    state.page = page
    write_url()


def _adopt(url: dict[str, str], page: str) -> None:
    state = view.current()
    settings = (view.kept(_Address).too_large or url) if url == TOO_LARGE else url
    if settings.get("v", VERSION) != VERSION:
        settings, state.notice = {}, f"This link is from another version of milcore. {_MEANWHILE}"
    elif settings is url and len(urlencode(url)) > 4 * LONGEST:
        settings, state.notice = {}, f"This link is longer than any that milcore makes. {_MEANWHILE}"
    wanted, settings = migrate_link(page, {name: value for name, value in settings.items() if name != "v"})
    view.set_edits_aside()
    state.shared = {name: value for name, value in settings.items() if name in view.SHARED}
    state.own[wanted] = {name: value for name, value in settings.items() if name not in view.SHARED}
    if wanted != page:
        st.switch_page(ENTRIES[wanted].page(), query_params=settings)


def latest_address(state: view.View) -> tuple[str, dict[str, str]] | None:
    """Give the page and the settings that the view last wrote into its address bar."""
    written = state.kept.get(_Address, _Address()).written
    return written[-1] if written else None


def query(settings: Mapping[str, str]) -> str:
    """Write settings as a query. One without ``v``, as the address bar shows it, is of version 1 too.

    >>> query({"data": "drawn", "edits": "1~n1_2_3"})
    'v=1&data=drawn&edits=1~n1_2_3'
    """
    return urlencode({"v": VERSION, **settings})


def fits(settings: Mapping[str, str]) -> bool:
    return len(query(settings)) <= LONGEST


def write_url() -> None:
    state, address = view.current(), view.kept(_Address)
    if state.dragging:
        return
    settings = state.texts
    if not fits(settings):
        address.too_large, settings = settings, TOO_LARGE
    # What Streamlit holds to be the URL may be older than what the browser shows.
    is_new = bool(address.written) and address.written[-1][1] != settings
    if is_new or settings != st.query_params.to_dict():
        st.query_params.from_dict(settings)
    if not address.written or address.written[-1] != (state.page, settings):
        address.written.append((state.page, settings))
