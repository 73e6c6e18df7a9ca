"""How a page asks for a result: cached, with progress and a Stop button, and a warning before long work."""

import inspect
from collections.abc import Callable
from concurrent.futures import wait
from dataclasses import dataclass, field
from time import monotonic
from typing import Any, TypeVar

import joblib
import streamlit as st

from milcore.bags import BagSet, Progress
from pages.drawing.study import Study
from pages.kit.computing.jobs import Abandoned, Results
from pages.kit.layout.messages import PageStop, md
from pages.kit.settings import view

Result = TypeVar("Result")

_CAPACITY = 256 * 2**20
_SHARED = Results(_CAPACITY)
_QUIET_SECONDS = 0.5
_ASK_FROM_SECONDS = 60
_SAMPLE_SECONDS = 15


@dataclass
class _Work:
    private: Results = field(default_factory=lambda: Results(_CAPACITY))
    stopped: str = ""
    """The key of the job that the visitor stopped."""
    patient: str = ""
    """The key of the study on which they will wait for long work."""


def compute(
    study: Study | None,
    label: str,
    function: Callable[..., Result],
    *args: Any,
    seconds: float = 0,
    **kwargs: Any,
) -> Result:
    """``function(*args, **kwargs)``, computed once. Others may get the same object, so leave it unchanged.

    The function runs in a thread: it calls no Streamlit, closes over nothing, and gets ``progress`` if it
    takes that. Only there can it be stopped. ``seconds`` is a rough forecast.
    """
    key, visitor = _key(study, function, args, kwargs), view.kept(_Work)
    results = results_for(study is not None and study.private)
    if visitor.stopped == key:
        st.info(f"Stopped: {md(label)}.", icon=":material/stop_circle:")
        st.button(
            "Start again", key="resume", type="primary", on_click=setattr, args=(visitor, "stopped", "")
        )
        raise PageStop
    if study and seconds > _ASK_FROM_SECONDS and key not in results and visitor.patient != study.key:
        _ask_first(study, label, seconds)

    def work(progress: Progress) -> Result:
        reports = "progress" in inspect.signature(function).parameters
        return function(*args, **kwargs, **({"progress": progress} if reports else {}))

    while True:
        job = results.job(key, work)
        if not wait([job.future], timeout=0.1).done:
            view.run().waiting(label, job.share, monotonic() - job.started, key)
        elif not isinstance(job.future.exception(), Abandoned):
            return job.future.result()


def is_computed(study: Study, function: Callable[..., Any], *args: Any, **kwargs: Any) -> bool:
    """Whether ``compute`` would return at once. A page can then show what it has before it waits."""
    return results_for(study.private).is_finished(_key(study, function, args, kwargs))


def results_for(private: bool) -> Results:
    """What comes of an upload stays with its visitor, and goes when they do."""
    return view.kept(_Work).private if private else _SHARED


class ProgressBar:
    """One run's progress. It floats over the page, so nothing moves when it appears."""

    def __init__(self) -> None:
        self.place, self.key = st.empty(), ""
        self.bar: Any = None

    def show(self, label: str, share: float, seconds: float, key: str) -> None:
        self.key = key
        if self.bar is None and seconds < _QUIET_SECONDS:
            view.end_if_outdated()
            return
        if self.bar is None:
            box = self.place.container(key="progress", horizontal=True, vertical_alignment="center")
            self.bar = box.empty()
            box.button("Stop", key="stop", on_click=lambda: setattr(view.kept(_Work), "stopped", self.key))
        self.bar.progress(min(max(share, 0.0), 1.0), f"{md(label)} … {seconds:.0f} s")

    def hide(self) -> None:
        if self.bar is not None:
            self.place.empty()


def _ask_first(study: Study, label: str, seconds: float) -> None:
    minutes = "a minute or two" if seconds < 120 else f"about {seconds / 60:,.0f} minutes"
    st.warning(f"{md(label)} would take {minutes} on {len(study.data):,} bags.", icon=":material/schedule:")
    size = max(20, int(len(study.data) * (_SAMPLE_SECONDS / seconds) ** 0.5) // 10 * 10)
    with st.container(horizontal=True):
        if size < len(study.data):
            offer = f"Use a stratified sample of {size} bags"
            st.button(
                offer, key="use-sample", type="primary", on_click=view.change_data, kwargs={"sample": size}
            )
        patience = (view.kept(_Work), "patient", study.key)
        st.button("Use all bags, and wait", key="use-all", on_click=setattr, args=patience)
    raise PageStop


def _key(study: Study | None, function: Any, args: tuple[Any, ...], kwargs: dict[str, Any]) -> str:
    if getattr(function, "__closure__", None) or inspect.ismethod(function):
        raise TypeError("compute needs a plain function, since only its arguments tell results apart.")

    def token(value: Any) -> str:
        if isinstance(getattr(value, "key", None), str):
            return f"{type(value).__name__} {value.key}"
        if isinstance(value, BagSet):
            return value.fingerprint
        if study is not None and value is study.bags:
            return f"{study.data.fingerprint} {study.scale}"
        return repr(value) if isinstance(value, str | int | float | None) else joblib.hash(value)

    named = sorted((name, token(value)) for name, value in kwargs.items())
    return repr(
        (function.__code__.co_filename, function.__qualname__, [token(value) for value in args], named)
    )
