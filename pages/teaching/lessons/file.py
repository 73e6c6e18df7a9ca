"""A lesson file: TOML, checked as untrusted input. docs/lessons.md describes it."""

import math
import re
import tomllib
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from milcore.bags import DataError
from pages.teaching.lessons.facts import Claim, Reference, Text

FORMAT = 1
MOST_BYTES = 100_000
_MOST_STEPS, _MOST_CHOICES = 50, 5
_LONGEST_NAME, _LONGEST_TEXT, _LONGEST_LINE = 80, 600, 1000
_NAME = re.compile(r"[a-z][a-z0-9_-]{0,29}")
_PLACE = ("section", "scene", "frame")
_KINDS = {str: "text in quotes", int: "a whole number", list: "a list", dict: "a table"}

VISITORS_OWN = ("lesson", "present")
"""Settings that a lesson neither sets nor minds."""


@dataclass(frozen=True)
class Setup:
    """A view of the dashboard. ``section`` is the anchor of a heading to scroll to."""

    page: str
    section: str
    settings: Mapping[str, Any]


@dataclass(frozen=True)
class LessonStep:
    """With ``choices`` the student predicts what ``then`` will show. Without, they make that change."""

    show: Setup
    ask: Text
    choices: tuple[str, ...]
    answer: int | None
    """The position of the right choice, from 0."""
    then: Setup
    free: tuple[str, ...]
    """Settings that the student may change while the explanation stays."""
    explain: Text
    claims: tuple[Claim, ...]

    @property
    def references(self) -> list[Reference]:
        return [*self.explain.references, *(each for claim in self.claims for each in claim.references)]


@dataclass(frozen=True)
class Lesson:
    title: str
    summary: str
    steps: tuple[LessonStep, ...]


def read_lesson(content: bytes, pages: Collection[str]) -> Lesson:
    """``pages`` are the names that a step may open. A DataError says what is wrong, and in which step."""
    table = _read_toml(content)
    if "format" not in table:
        raise DataError(f"This is not a lesson: its first line should be “format = {FORMAT}”.")
    if _field(table, "format", int) != FORMAT:
        raise DataError(f"The lesson is not in format {FORMAT}, the one that this version of milcore reads.")
    _only(table, "format", "title", "summary", "step")
    steps = []
    for position, step in enumerate(_items(table, "step", dict, 1, _MOST_STEPS), 1):
        with _within(f"Step {position}"):
            steps.append(_step(step, pages))
    title = _words(_field(table, "title", str), "title", _LONGEST_NAME)
    summary = _words(_field(table, "summary", str), "summary", _LONGEST_TEXT) if "summary" in table else ""
    return Lesson(title, summary, tuple(steps))


def _read_toml(content: bytes) -> dict[str, Any]:
    if len(content) > MOST_BYTES:
        raise DataError(f"A lesson may have {MOST_BYTES // 1000} kB at most.")
    try:
        text = content.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise DataError("The lesson is not UTF-8 text. Save it with that encoding.") from None
    # The parser's work grows with the square of a dotted key's length.
    for position, line in enumerate(text.split("\n"), 1):
        if len(line) > _LONGEST_LINE:
            raise DataError(f"Line {position} has more than {_LONGEST_LINE:,} characters.")
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise DataError(f"The lesson is not valid TOML: {error}.") from None
    except RecursionError:
        raise DataError("The lesson's lists are nested too deeply.") from None


def _step(table: dict[str, Any], pages: Collection[str]) -> LessonStep:
    _only(table, "show", "ask", "choices", "answer", "then", "free", "explain", "claims")
    first, change = _field(table, "show", dict), _field(table, "then", dict)
    with _within("show"):
        show = _setup(first, pages)
    with _within("then"):
        # A place belongs to its page.
        kept = {name: value for name, value in first.items() if "page" not in change or name not in _PLACE}
        then = _setup(kept | change, pages)
    if (then.page, then.settings) == (show.page, show.settings):
        raise DataError("“then” must change a setting or the page, or the answer is in plain view.")
    choices, answer = [], None
    if "choices" in table or "answer" in table:
        choices = [
            _words(text, "choices", _LONGEST_NAME) for text in _items(table, "choices", str, 2, _MOST_CHOICES)
        ]
        if _field(table, "answer", str) not in table["choices"] or len(set(choices)) < len(choices):
            raise DataError("“answer” must repeat exactly one of the choices, and no two may be equal.")
        answer = table["choices"].index(table["answer"])
    ask, explain = _text(table, "ask"), _text(table, "explain")
    if early := [each.name for each in ask.references if not each.name.startswith("before.")]:
        raise DataError(f"“ask” comes before the change, so write before.{early[0]} there.")
    written = [_words(claim, "claims", _LONGEST_TEXT) for claim in _items(table, "claims", str, 1, 20)]
    with _within("claims"):
        claims = tuple(map(Claim.parse, written))
    free = tuple(_items(table, "free", str, 0, 20)) if "free" in table else ()
    return LessonStep(show, ask, tuple(choices), answer, then, free, explain, claims)


def _setup(table: dict[str, Any], pages: Collection[str]) -> Setup:
    page, section = _field(table, "page", str), _field({"section": ""} | table, "section", str)
    if page not in pages:
        raise DataError(f"There is no page “{page[:30]}”. Choose from {', '.join(pages)}.")
    if section and not _NAME.fullmatch(section):
        raise DataError("“section” must be a heading's anchor, such as dial.")
    _field(table, "data", str)
    settings = {name: value for name, value in table.items() if name not in ("page", "section")}
    for name, value in settings.items():
        if not _NAME.fullmatch(name) or name in VISITORS_OWN:
            raise DataError(f"“{name[:30]}” is not a setting that a lesson can make.")
        if not isinstance(value, str | int | float) or (
            isinstance(value, float) and not math.isfinite(value)
        ):
            raise DataError(f"“{name}” must be text, a finite number, true or false.")
    return Setup(page, section, settings)


def _field(table: dict[str, Any], name: str, kind: type) -> Any:
    if name not in table:
        raise DataError(f"“{name}” is missing.")
    if type(table[name]) is not kind:
        raise DataError(f"“{name}” must be {_KINDS[kind]}.")
    return table[name]


def _items(table: dict[str, Any], name: str, kind: type, fewest: int, most: int) -> list[Any]:
    items = _field(table, name, list)
    if not fewest <= len(items) <= most or any(type(item) is not kind for item in items):
        raise DataError(f"“{name}” must have {fewest} to {most} entries, each {_KINDS[kind]}.")
    return items


def _words(text: str, name: str, longest: int) -> str:
    words = " ".join(text.split())
    if not 0 < len(words) <= longest:
        raise DataError(f"A text in “{name}” must have 1 to {longest} characters, and has {len(words):,}.")
    return words


def _text(table: dict[str, Any], name: str) -> Text:
    words = _words(_field(table, name, str), name, _LONGEST_TEXT)
    with _within(name):
        return Text.parse(words)


def _only(table: dict[str, Any], *known: str) -> None:
    if unknown := [name for name in table if name not in known]:
        raise DataError(f"“{unknown[0][:30]}” is not one of {', '.join(known)}.")


@contextmanager
def _within(place: str) -> Iterator[None]:
    try:
        yield
    except DataError as error:
        raise DataError(f"{place}: {error}") from None
