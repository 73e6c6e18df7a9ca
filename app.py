"""The dashboard's entry point."""

import streamlit as st

from milcore.ui.assets import ROUTES
from milcore.ui.frame import report_failure, run_page
from milcore.ui.privacy import keep_everything_local
from milcore.ui.sitemap import SECTIONS


def main() -> None:
    st.set_page_config(page_icon="🍎", layout="wide", initial_sidebar_state=260)
    pages = {section: [entry.page() for entry in entries] for section, entries in SECTIONS.items()}
    run_page(st.navigation(pages, position="top"))


keep_everything_local()
# Without st.App, a deep link that is the server's first request would skip the navigation.
app = st.App(main, routes=ROUTES, on_script_error=report_failure)

if __name__ == "__main__":
    if st.runtime.exists():
        main()
    else:
        app.run()
