"""Running a scene with no browser, for its facts and its frames."""

import logging
from collections.abc import Collection
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from copy import deepcopy
from dataclasses import replace
from time import monotonic
from typing import Any

from milcore.bags import DataError
from pages.kit.computing.jobs import Abandoned
from pages.kit.layout.messages import PageStop
from pages.kit.layout.sitemap import ENTRIES
from pages.kit.settings import view
from pages.kit.settings.view import Run, View

_THREAD = "rehearsal"
# In a thread of no visitor's, Streamlit draws nothing. That is the point, and it need not warn of it.
logging.getLogger("streamlit.runtime.scriptrunner_utils.script_run_context").addFilter(
    lambda record: not (record.threadName or "").startswith(_THREAD)
)


def rehearse(state: View, scene: str = "", waiting: Any = None) -> Run:
    """The run of the view's page, or of another of its scenes. The view stays as it is.

    ``waiting`` is told of long work as ``Run.waiting`` is, and may raise to give up.
    """
    with state.lock:
        copy = replace(state, **deepcopy({name: getattr(state, name) for name in _CHANGED_BY_A_RUN}))
    if scene:
        for name in view.PLACE:
            copy.own[copy.page].pop(name, None)
        copy.placeless.add(copy.page)
    reports: list[tuple[str, float, float, str]] = []
    wanted = monotonic()

    def report(*progress: Any) -> None:
        reports[:] = [progress]
        if monotonic() - wanted > 1:
            raise Abandoned

    run, pool = Run(scene=scene, waiting=report, is_rehearsal=True), ThreadPoolExecutor(1, _THREAD)
    future = pool.submit(_perform, copy, run)
    pool.shutdown(wait=False)
    while not wait([future], timeout=0.1).done:
        wanted = monotonic()
        if waiting and reports:
            waiting(*reports[0])
    future.result()
    run.waiting = Run.waiting
    return run


_CHANGED_BY_A_RUN = ("shared", "own", "placeless", "place", "bases", "set_aside")


def _perform(state: View, run: Run) -> None:
    path = ENTRIES[state.page].path
    view.begin(run, state)
    with suppress(PageStop):
        exec(compile(path.read_bytes(), path, "exec"), {"__name__": "__page__", "__file__": str(path)})


def facts_with(state: View, run: Run, wanted: Collection[str] | None = None) -> dict[str, Any]:
    """The run's facts, and those of its page's other scenes: all, or until the ``wanted`` ones are there."""
    facts = dict(run.facts)
    for scene in run.scenes:
        if scene != run.scene and (wanted is None or set(wanted) - facts.keys()):
            with suppress(DataError):
                facts = rehearse(state, scene, run.waiting if wanted else None).facts | facts
    return facts
