"""The views of absent visitors expire, and are bounded in size."""

import tomllib

import numpy as np
import pytest

from milcore import BagSet
from pages.common.data.sources import Source
from pages.kit.data.uploads import Uploads
from pages.kit.settings import visits
from pages.kit.settings.view import View
from tests.harness import ROOT


@pytest.fixture
def store(monkeypatch):
    monkeypatch.setattr(visits, "_by_session", {})
    return visits._by_session


def visit(minutes_ago, megabytes=1):
    data = BagSet(list(np.ones((4, megabytes * 2**13, 4))))
    state = View(kept={Uploads: Uploads({"own": Source(data, "own.csv", "")})})
    return visits.Visit("browser", state, seen=visits.time() - 60 * minutes_ago)


def test_a_closed_tab_goes_after_minutes_and_a_silent_one_after_hours(store):
    store.update(asleep=visit(600), gone=visit(800), closed=visit(3), reloading=visit(0), here=visit(800))
    for name in ("closed", "reloading"):
        visits.close("browser", store[name].name)
    visits.close("another browser", store["asleep"].name)
    visits.sweep("here".__eq__)
    assert store.keys() == {"asleep", "reloading", "here"}


def test_those_who_left_first_give_way_when_memory_is_short(store, monkeypatch):
    monkeypatch.setattr(visits, "MOST_BYTES", 40 * 2**20)
    store.update(first=visit(30, 16), second=visit(20, 16), third=visit(10, 16), here=visit(40, 48))
    visits.sweep("here".__eq__)
    assert store.keys() == {"second", "third", "here"}


def test_streamlit_keeps_a_silent_session_for_as_long():
    settings = tomllib.loads((ROOT / ".streamlit" / "config.toml").read_text())
    assert settings["server"]["disconnectedSessionTTL"] >= visits.SECONDS_AFTER_SILENCE


def test_a_second_tab_shares_the_data_but_not_the_settings():
    first = visit(0).state
    first.own["emdd"]["restart"] = "1"
    second = visits._successor(first)
    second.own["emdd"]["restart"] = "2"
    assert second.kept[Uploads].by_name.pop("own") is first.kept[Uploads].by_name["own"]
    assert first.own["emdd"] == {"restart": "1"}
