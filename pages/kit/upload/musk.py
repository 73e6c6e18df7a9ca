"""Buttons that fetch Musk. Nothing is downloaded until one is pressed."""

import streamlit as st

from milcore.bags import DataError
from milcore.io import musk
from pages.kit.layout.messages import md
from pages.kit.upload.training import explore


def musk_buttons() -> None:
    st.caption(
        "Musk is the field's benchmark: a molecule is a bag of its shapes, and smells of musk if one does. "
        "It is downloaded once, from the UCI repository."
    )
    with st.container(horizontal=True):
        pressed = [version for version in musk.COUNTS if _button(version)]
    if pressed:
        _fetch(pressed[0])


def _button(version: int) -> bool:
    bags, _, instances, _ = musk.COUNTS[version]
    icon = ":material/check:" if musk.cache_path(version).is_file() else ":material/cloud_download:"
    return st.button(f"Musk{version}: {bags} bags, {instances:,} instances", key=f"musk{version}", icon=icon)


def _fetch(version: int) -> None:
    place, label = st.empty(), f"Fetching Musk{version}"

    def show(share: float) -> None:
        place.progress(share, label)

    show(0)
    try:
        data = musk.fetch_musk(version, progress=show)
    except DataError as error:
        place.warning(md(error), icon=":material/cloud_off:")
        st.link_button(f"Get Musk{version} with your browser", musk.URLS[version])
        return
    code = f"from milcore.datasets import fetch_musk\n\ndata = fetch_musk({version})"
    explore(data, f"Musk{version}", code)
