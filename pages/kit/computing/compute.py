"""How a page asks for a result: cached, with progress and a Stop button, and a warning before long work."""

import inspect
from collections.abc import Callable
from concurrent.futures import wait
from time import monotonic
from typing import Any, TypeVar

import joblib
import streamlit as st
from sklearn.base import clone

from milcore.bags import BagSet, Progress
from pages.kit.computing.jobs import Abandoned, Job, Results
from pages.kit.data.study import Study
from pages.kit.layout.messages import PageStop, md
from pages.kit.settings import view

Result = TypeVar("Result")

_CAPACITY = 256 * 2**20
_SHARED = Results(_CAPACITY)
_QUIET_SECONDS = 0.5
_ASK_FROM_SECONDS = 60
_SAMPLE_SECONDS = 15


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
    takes that. ``seconds`` is a rough forecast.
    """
    key = _key(study, function, args, kwargs)
    results = results_for(study is not None and study.private)
    memory = view.current().memory
    if memory.get("stopped") == key:
        st.info(f"Stopped: {md(label)}.", icon=":material/stop_circle:")
        st.button("Start again", key="resume", type="primary", on_click=memory.pop, args=("stopped", None))
        raise PageStop
    if study and seconds > _ASK_FROM_SECONDS and key not in results and memory.get("patient") != study.key:
        _ask_first(study, label, seconds)

    def work(progress: Progress) -> Result:
        reports = "progress" in inspect.signature(function).parameters
        return function(*args, **kwargs, **({"progress": progress} if reports else {}))

    while True:
        job = results.job(key, work)
        if not wait([job.future], timeout=0.1).done:
            _show_progress(job, label, key)
        elif not isinstance(job.future.exception(), Abandoned):
            _hide_progress()
            return job.future.result()


def is_computed(study: Study, function: Callable[..., Any], *args: Any, **kwargs: Any) -> bool:
    """Whether ``compute`` would return at once. A page can then show what it has before it waits."""
    return results_for(study.private).is_finished(_key(study, function, args, kwargs))


def fit(study: Study, label: str, estimator: Result, seconds: float = 0) -> Result:
    """A copy of the estimator, fitted on all the study's bags."""
    return compute(study, label, _fitted, estimator, study.data, seconds=seconds)


def _fitted(estimator: Any, data: BagSet) -> Any:
    return clone(estimator).fit(data, data.labels)


def results_for(private: bool) -> Results:
    """What comes of an upload stays with its visitor, and goes when they do."""
    memory = view.current().memory
    return memory.setdefault("results", Results(_CAPACITY)) if private else _SHARED


def reserve_progress() -> None:
    """Keep one place for progress. It floats over the page, so nothing moves when it appears."""
    view.current().memory["progress"] = {"place": st.empty(), "shown": 0, "bar": None}


def _show_progress(job: Job, label: str, key: str) -> None:
    memory = view.current().memory
    panel, elapsed = memory["progress"], monotonic() - job.started
    if elapsed < _QUIET_SECONDS:
        st.session_state.get("_view")  # Lets Streamlit end this run if the visitor has moved on.
        return
    if panel["bar"] is None:
        panel["shown"] += 1
        box = panel["place"].container(
            key=f"progress-{panel['shown']}", horizontal=True, vertical_alignment="center"
        )
        panel["bar"] = box.empty()
        box.button("Stop", key=f"stop-{panel['shown']}", on_click=memory.update, args=({"stopped": key},))
    panel["bar"].progress(min(max(job.share, 0.0), 1.0), f"{md(label)} … {elapsed:.0f} s")


def _hide_progress() -> None:
    panel = view.current().memory["progress"]
    if panel["bar"] is not None:
        panel["place"].empty()
        panel["bar"] = None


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
        patient = {"patient": study.key}
        st.button(
            "Use all bags, and wait", key="use-all", on_click=view.current().memory.update, args=(patient,)
        )
    raise PageStop


def _key(study: Study | None, function: Any, args: tuple[Any, ...], kwargs: dict[str, Any]) -> str:
    if getattr(function, "__closure__", None) or inspect.ismethod(function):
        raise TypeError("compute needs a plain function, since only its arguments tell results apart.")

    def token(value: Any) -> str:
        if isinstance(value, Study):
            return value.key
        if isinstance(value, BagSet):
            return value.fingerprint
        if study is not None and value is study.bags:
            return f"{study.data.fingerprint} {study.scale}"
        return repr(value) if isinstance(value, str | int | float | None) else joblib.hash(value)

    named = sorted((name, token(value)) for name, value in kwargs.items())
    return repr(
        (function.__code__.co_filename, function.__qualname__, [token(value) for value in args], named)
    )
