"""The dashboard's entry point."""

import streamlit as st

from pages.kit import internals
from pages.kit.layout.server import MIDDLEWARE, ROUTES, lifespan
from pages.kit.layout.sitemap import SECTIONS
from pages.teaching.shell import report_failure, run_page
from pages.teaching.talks import thumbnails


def main() -> None:
    st.set_page_config(page_icon="🍎", layout="wide", initial_sidebar_state="collapsed")
    pages = {section: [entry.page() for entry in entries] for section, entries in SECTIONS.items()}
    run_page(st.navigation(pages, position="top"))


internals.keep_everything_local()
internals.keep_downloads_across_runs()
# Without st.App, a deep link that is the server's first request would skip the navigation.
routes = [*ROUTES, thumbnails.ROUTE]
app = st.App(main, routes=routes, middleware=MIDDLEWARE, lifespan=lifespan, on_script_error=report_failure)

if __name__ == "__main__":
    if internals.is_serving():
        main()
    else:
        app.run()
