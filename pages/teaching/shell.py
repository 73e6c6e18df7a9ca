"""What surrounds every page: the view, the style, and the handling of data that cannot be used."""

import streamlit as st

from milcore.bags import DataError
from pages.common import Unsuited
from pages.kit.computing.compute import ProgressBar, finish_pending
from pages.kit.layout.assets import style_sheet
from pages.kit.layout.messages import PageStop, md
from pages.kit.settings import controls, links, view, visits
from pages.teaching.lessons.panel import lesson_panel
from pages.teaching.lessons.run import turn_page
from pages.teaching.talks.corner import add_to_talk
from pages.teaching.talks.memory import remember

_SHEETS = ("app", "stage", "editor")
_STYLES = {False: style_sheet(*_SHEETS), True: style_sheet(*_SHEETS, "presenting")}


def run_page(page: st.Page) -> None:
    name = page.url_path or "start"
    visits.arrive(name)
    view.begin(view.Run(corner=add_to_talk))
    controls.hear_widgets()
    turn_page(name)
    links.enter(name)
    st.html(_STYLES[view.get("present") == "1"])
    progress = ProgressBar()
    view.run().waiting = progress.show
    with lesson_panel() as shows_page:
        try:
            if shows_page:
                page.run()
            finish_pending()
        except PageStop:
            pass
        except Unsuited as reason:
            st.info(md(reason), icon=":material/info:")
            st.button("Use this page's example", key="offer", type="primary", on_click=view.use_examples)
        except DataError as error:
            st.warning(md(error), icon=":material/warning:")
            _offer_a_fresh_start()
    progress.hide()
    remember()
    links.write_url()


def report_failure(_: Exception) -> bool:
    """Report a fault of ours. Streamlit has logged the traceback, and the visitor sees none."""
    st.error(
        "This page could not be drawn with these settings. Your data is unchanged.", icon=":material/error:"
    )
    _offer_a_fresh_start()
    return True


def _offer_a_fresh_start() -> None:
    with st.container(horizontal=True):
        st.button("Reset this page's settings", key="reset", on_click=view.show, args=({},))
        st.button("Show this page's example", key="reset-data", on_click=view.use_examples)
