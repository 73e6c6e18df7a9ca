"""The dashboard's ``compute``: cached, with progress and a Stop button, and a warning before long work."""

from collections.abc import Callable
from concurrent.futures import wait
from dataclasses import dataclass, field
from time import monotonic
from typing import Any

import streamlit as st

from milcore.bags import Progress
from pages.common import Compute
from pages.common.compute import Result
from pages.common.data.sources import UPLOAD
from pages.drawing import Study
from pages.kit.computing.jobs import Abandoned, Job, Results
from pages.kit.layout.messages import PageStop, md
from pages.kit.settings import view

_CAPACITY = 256 * 2**20
_SHARED = Results(_CAPACITY)
_QUIET_SECONDS = 0.5
_ASK_FROM_SECONDS = 60
_SAMPLE_SECONDS = 15


@dataclass
class VisitorsWork:
    """One visitor's private results, and their choices about long computations."""

    private: Results = field(default_factory=lambda: Results(_CAPACITY))
    stopped: str = ""
    """The key of the job that the visitor stopped."""
    patient: str = ""
    """The key of the study on which they will wait for long work."""
    settled: Study | None = None
    """The study as it was when no instance was held."""


class _NotReady(Exception):
    """A result is not in the cache yet."""


class Ahead(Compute):
    """Computes for a page that is not open, and gives up after ``seconds``.

    It reads and fills the shared cache, or the private one of a ``visitor`` if one is given.
    """

    def __init__(self, seconds: float, visitor: VisitorsWork | None = None) -> None:
        self.deadline, self.results = monotonic() + seconds, visitor.private if visitor else _SHARED

    def run(self, key: str, work: Callable[[Progress], Result], label: str, seconds: float) -> Result:
        def give_up_when_late(_: Job) -> None:
            if monotonic() + seconds > self.deadline:
                raise Abandoned

        return _await(self.results, key, work, give_up_when_late)


class Dashboard(Compute):
    """Runs each call in a thread, which outlives a rerun and ends when no page waits for it."""

    @property
    def results(self) -> Results:
        """The cache. What comes of an upload stays with its visitor, and goes when they do."""
        is_private = view.run().is_private or view.get("data") == UPLOAD
        return view.kept(VisitorsWork).private if is_private else _SHARED

    def run(self, key: str, work: Callable[[Progress], Result], label: str, seconds: float) -> Result:
        visitor, run, results = view.kept(VisitorsWork), view.run(), self.results
        if visitor.stopped == key:
            st.info(f"Stopped: {md(label)}.", icon=":material/stop_circle:")
            st.button(
                "Start again", key="resume", type="primary", on_click=setattr, args=(visitor, "stopped", "")
            )
            raise PageStop
        if (
            run.study
            and seconds > _ASK_FROM_SECONDS
            and key not in results
            and visitor.patient != run.study.key
        ):
            _ask_first(run.study, label, seconds)
        return _await(
            results, key, work, lambda job: run.waiting(label, job.share, monotonic() - job.started, key)
        )

    def without_waiting(
        self, ask: Callable[[Compute], Result], instead: Callable[[Compute], Any] | None = None
    ) -> Result | None:
        try:
            return ask(_Finished())
        except _NotReady:
            view.run().pending.append(instead or ask)
            return None

    def settled(self, study: Study) -> Study:
        visitor = view.kept(VisitorsWork)
        if not view.current().dragging or visitor.settled is None:
            visitor.settled = study
        return visitor.settled


class _Finished(Dashboard):
    """Gives only results that are there already."""

    def run(self, key: str, work: Callable[[Progress], Result], label: str, seconds: float) -> Result:
        if not self.results.is_finished(key):
            raise _NotReady
        return super().run(key, work, label, seconds)


compute = Dashboard()


def finish_pending() -> None:
    """Compute the first result that the page was drawn without, and then draw the page again."""
    for ask in view.run().pending:
        with view.run().notices:
            ask(compute)
        st.rerun()


def _await(
    results: Results, key: str, work: Callable[[Progress], Any], meanwhile: Callable[[Job], None]
) -> Any:
    while True:
        job = results.job(key, work)
        if not wait([job.future], timeout=0.1).done:
            meanwhile(job)
        elif not isinstance(job.future.exception(), Abandoned):
            return job.future.result()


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
            box.button(
                "Stop", key="stop", on_click=lambda: setattr(view.kept(VisitorsWork), "stopped", self.key)
            )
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
        patience = (view.kept(VisitorsWork), "patient", study.key)
        st.button("Use all bags, and wait", key="use-all", on_click=setattr, args=patience)
    raise PageStop
