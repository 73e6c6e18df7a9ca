"""A small picture of each step of My talk. The browser fetches them one by one, beside the page's runs."""

import hashlib
import secrets
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any
from weakref import WeakValueDictionary

from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.routing import Route

from milcore.bags import DataError
from pages.common.packing import packed_stage
from pages.kit.computing.compute import Ahead, VisitorsWork
from pages.kit.computing.jobs import Abandoned
from pages.kit.settings import view
from pages.teaching.lessons.file import Lesson, TalkStep
from pages.teaching.lessons.views import screen_of

_SECONDS = 15


@dataclass(frozen=True)
class _Subject:
    lesson: Lesson
    index: int
    visitor: VisitorsWork
    """Its cache holds what the pages computed on the visitor's own data, which may be too slow to redo."""


@dataclass
class _Offered:
    """What one visitor's browser may ask for. Only it learns the keys, and they end with the visit."""

    secret: str = field(default_factory=secrets.token_hex)
    subjects: list[_Subject] = field(default_factory=list)


_by_key: WeakValueDictionary[str, _Subject] = WeakValueDictionary()


def offer(lesson: Lesson) -> list[str]:
    """Return a key for each step's picture, which stays the same as long as that picture does."""
    offered, keys = view.kept(_Offered), []
    subjects = [_Subject(lesson, index, view.kept(VisitorsWork)) for index in range(len(lesson.steps))]
    for subject, step in zip(subjects, lesson.table["step"], strict=True):
        content = [offered.secret, *map(step.get, ("show", "frames", "text", "picture"))]
        keys.append(hashlib.sha256(repr(content).encode()).hexdigest()[:32])
        _by_key[keys[-1]] = subject
    offered.subjects = subjects
    return keys


def thumbnail(key: str) -> dict[str, Any]:
    """Return a slide, or a stage with the step's last frame, or nothing if that cannot be had quickly."""
    with suppress(KeyError, DataError, Abandoned):
        lesson, index = (subject := _by_key[key]).lesson, subject.index
        if isinstance(step := lesson.steps[index], TalkStep) and step.slide:
            return {"slide": step.slide}
        compute = Ahead(_SECONDS, subject.visitor if step.show.is_private else None)
        screen, settings = screen_of(lesson, step.show, compute)
        frames = screen.frames[
            : step.frames[1] if isinstance(step, TalkStep) else screen.position(settings) + 1
        ]
        if frames:
            return {
                "stage": packed_stage(replace(screen, frames=frames[-1:]), "thumbnail"),
                "count": len(screen.frames),
            }
    return {}


def _serve(request: Request) -> JSONResponse:
    return JSONResponse(thumbnail(request.path_params["key"]), headers={"Cache-Control": "no-store"})


ROUTE = Route("/{prefix:path}milcore-thumbnail/{key}", _serve)
