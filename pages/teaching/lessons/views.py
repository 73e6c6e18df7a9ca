"""What a step of a lesson shows, found by calling its scene as a visitor who has nothing else would."""

from collections.abc import Collection
from typing import Any

from pages.common import Compute, Screen, Settings
from pages.common.data.sources import Source
from pages.scenes import PAGE_NAMES, page_named
from pages.teaching.lessons.file import Lesson, Setup

_CODE = "# This data came with a talk. Read its original file as `data`."


def carried_data(lesson: Lesson) -> dict[str, Source]:
    """Return the data that a talk carries, by the names that its steps give as ``upload``."""
    return {name: Source(each.data, each.title, _CODE, private=True) for name, each in lesson.uploads.items()}


def screen_of(lesson: Lesson, setup: Setup, compute: Compute) -> tuple[Screen, Settings]:
    """Return a view's screen and its settings. A page of plain text has an empty screen."""
    if setup.page not in PAGE_NAMES:
        return Screen([]), Settings()
    study, settings = _open(lesson, setup, compute)
    return page_named(setup.page).screen(study, settings, compute), settings


def facts_of(lesson: Lesson, setup: Setup, compute: Compute, wanted: Collection[str]) -> dict[str, Any]:
    """Return a view's facts, and those wanted from its page's other scenes."""
    facts = dict(screen_of(lesson, setup, compute)[0].facts)
    if (missing := set(wanted) - facts.keys()) and setup.page in PAGE_NAMES:
        return page_named(setup.page).facts(*_open(lesson, setup, compute), compute, missing) | facts
    return facts


def _open(lesson: Lesson, setup: Setup, compute: Compute) -> tuple[Any, Settings]:
    upload = carried_data(lesson).get(setup.settings.get("upload", ""))
    return page_named(setup.page).open(setup.settings | {"lesson": ""}, compute, upload)
