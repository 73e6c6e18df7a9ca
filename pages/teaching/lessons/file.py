"""A lesson file: TOML, checked as untrusted input. docs/lessons.md describes it."""

import math
import re
import tomllib
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any

from milcore.bags import DataError
from pages.common.settings import LAST_FRAME, as_texts
from pages.kit.migrate import PLACE_NAMES, migrate_fact, migrate_free, migrate_view
from pages.kit.settings.view_file import MOST_MEGABYTES, SavedView, read_view
from pages.teaching.lessons.facts import Claim, Reference, Text

FORMAT = 2
MOST_BYTES = 100_000
MOST_BYTES_WITH_DATA = MOST_MEGABYTES * 2**20
DATA_HEADING = "[uploads]"
LONGEST_NAME, LONGEST_CAPTION = 80, 300
MOST_TALK_BYTES = 500_000
_MOST_STEPS, _MOST_CHOICES = {1: 50, 2: 200}, 5
_LONGEST_TEXT, _LONGEST_LINE = 600, 1000
_NAME = re.compile(r"[a-z][a-z0-9_-]{0,29}")
_KINDS = {str: "text in quotes", int: "a whole number", list: "a list", dict: "a table"}

VISITORS_OWN = ("lesson", "present")
"""Settings that a lesson neither sets nor minds."""


@dataclass(frozen=True)
class Setup:
    """A view of the dashboard: a page, and its settings as a link holds them."""

    page: str
    settings: dict[str, str]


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
    title: str = ""
    part: str = ""
    caption: str = ""

    @property
    def references(self) -> list[Reference]:
        return [*self.explain.references, *(each for claim in self.claims for each in claim.references)]

    @property
    def quoted(self) -> set[str]:
        """The names of the facts that it needs from its pages."""
        return {each.name.removeprefix("before.") for each in (*self.ask.references, *self.references)}


@dataclass(frozen=True)
class Question:
    ask: str
    choices: tuple[str, ...]
    answer: int | None
    explain: str
    before: int
    """The frame that answers it, from 1."""


@dataclass(frozen=True)
class TalkStep:
    """A view to walk through, from the first of ``frames`` to the last. They count from 1."""

    show: Setup
    frames: tuple[int, int]
    question: Question | None
    title: str = ""
    part: str = ""
    """The outline's heading for this step and those after it."""
    caption: str = ""


@dataclass(frozen=True)
class Lesson:
    title: str
    summary: str
    steps: tuple[LessonStep | TalkStep, ...]
    table: dict[str, Any] = field(compare=False, repr=False)
    """As it was written."""
    uploads: Mapping[str, SavedView] = field(compare=False, repr=False)
    """The data that it carries, by the name that a step gives as ``upload``."""

    @property
    def is_talk(self) -> bool:
        return self.table["format"] > 1


def read_lesson(content: bytes, pages: Collection[str]) -> Lesson:
    """``pages`` are the names that a step may open. A DataError says what is wrong, and in which step."""
    if len(content) > MOST_BYTES_WITH_DATA:
        raise DataError(
            f"A lesson may have {MOST_BYTES // 1000} kB, and a talk with data {MOST_MEGABYTES} MB."
        )
    # The data is far longer than the TOML parser should be given, so it is read apart.
    head, *data = re.split(rb"(?m)^" + re.escape(DATA_HEADING.encode()) + rb"\r?$", content, maxsplit=1)
    too_long = f"A lesson may have {MOST_BYTES // 1000} kB at most, and a talk {MOST_TALK_BYTES // 1000} kB."
    if len(head) > MOST_TALK_BYTES:
        raise DataError(too_long)
    if len(content) > MOST_BYTES and not re.search(rb"format *= *2", head):
        raise DataError(too_long)
    return make_lesson(_read_toml(head), _read_uploads(b"".join(data)), pages)


def make_lesson(table: dict[str, Any], uploads: Mapping[str, SavedView], pages: Collection[str]) -> Lesson:
    if "format" not in table:
        raise DataError("This is not a lesson: its first line should be “format = 1” or “format = 2”.")
    if (version := _field(table, "format", int)) not in _MOST_STEPS:
        raise DataError("The lesson is not in format 1 or 2, which this version of milcore reads.")
    _only(table, "format", "title", "summary", "step")
    steps, used = [], {}
    for position, written in enumerate(_items(table, "step", dict, 1, _MOST_STEPS[version]), 1):
        with _within(f"Step {position}"):
            steps.append(step := _step(written, pages) if version == 1 else _any_step(written, pages))
            for setup in (step.show, step.then) if isinstance(step, LessonStep) else (step.show,):
                if version > 1 and setup.settings.get("data") == "upload":
                    if (name := setup.settings.get("upload", "")) not in uploads:
                        raise DataError(f"Its data is missing from {DATA_HEADING}. Was the file cut short?")
                    used[name] = uploads[name]
    title = _words(_field(table, "title", str), "title", LONGEST_NAME)
    return Lesson(title, _optional(table, "summary", _LONGEST_TEXT), tuple(steps), table, used)


def _read_uploads(content: bytes) -> dict[str, SavedView]:
    uploads = {}
    with _within(DATA_HEADING):
        lines = content.strip().split(b"\n", _MOST_STEPS[FORMAT])
        for line in filter(None, map(bytes.strip, lines)):
            if not (entry := re.fullmatch(rb"(\w{1,30}) = '(.*)'", line)):
                raise DataError("A line is damaged or cut short. Each should be a name, =, and quoted data.")
            uploads[entry[1].decode()] = read_view(entry[2])
    return uploads


def _read_toml(content: bytes) -> dict[str, Any]:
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


def _any_step(table: dict[str, Any], pages: Collection[str]) -> LessonStep | TalkStep:
    limits = {"title": LONGEST_NAME, "part": LONGEST_NAME, "caption": LONGEST_CAPTION}
    if "then" in table:
        step: LessonStep | TalkStep = _step({k: v for k, v in table.items() if k not in limits}, pages)
    else:
        _only(table, *limits, "show", "frames", "ask", "choices", "answer", "explain", "before", "then")
        step = _talk_step(table, pages)
    words: dict[str, Any] = {name: _optional(table, name, longest) for name, longest in limits.items()}
    return replace(step, **words)


def _talk_step(table: dict[str, Any], pages: Collection[str]) -> TalkStep:
    written = _field(table, "show", dict)
    with _within("show"):
        first, last = _field({"frame": 1} | written, "frame", int), LAST_FRAME
        show = _setup(written | {"frame": first}, pages, needs_data=False)
    if "frames" in table:
        first, last = _items(table, "frames", int, 2, 2)
    if not 1 <= first <= last <= LAST_FRAME:
        raise DataError("“frames” must be the first frame and the last, counted from 1, as in [2, 5].")
    if not table.keys() & {"ask", "choices", "answer", "explain", "before"}:
        return TalkStep(show, (first, last), None)
    ask, before = _words(_field(table, "ask", str), "ask", LONGEST_CAPTION), first
    if "before" in table and not first <= (before := _field(table, "before", int)) <= last:
        raise DataError("“before” must be one of the step's frames.")
    question = Question(ask, *_choices(table), _optional(table, "explain", LONGEST_CAPTION), before)
    return TalkStep(show, (first, last), question)


def _step(table: dict[str, Any], pages: Collection[str]) -> LessonStep:
    _only(table, "show", "ask", "choices", "answer", "then", "free", "explain", "claims")
    first, change = _field(table, "show", dict), _field(table, "then", dict)
    with _within("show"):
        show = _setup(first, pages)
    with _within("then"):
        # A place belongs to its page.
        kept = {
            name: value for name, value in first.items() if "page" not in change or name not in PLACE_NAMES
        }
        then = _setup(kept | change, pages)
    if then == show:
        raise DataError("“then” must change a setting or the page, or the answer is in plain view.")
    choices, answer = _choices(table)
    ask, explain = _text(table, "ask", first["page"]), _text(table, "explain", first["page"])
    if early := [each.name for each in ask.references if not each.name.startswith("before.")]:
        raise DataError(f"“ask” comes before the change, so write before.{early[0]} there.")
    written = [_words(claim, "claims", _LONGEST_TEXT) for claim in _items(table, "claims", str, 1, 20)]
    with _within("claims"):
        claims = tuple(Claim.parse(migrate_fact(first["page"], claim)) for claim in written)
    free = migrate_free(_items(table, "free", str, 0, 20)) if "free" in table else ()
    return LessonStep(show, ask, choices, answer, then, free, explain, claims)


def _choices(table: dict[str, Any]) -> tuple[tuple[str, ...], int | None]:
    choices, answer = [], None
    if "choices" in table or "answer" in table:
        choices = [
            _words(text, "choices", LONGEST_NAME) for text in _items(table, "choices", str, 2, _MOST_CHOICES)
        ]
        if _field(table, "answer", str) not in table["choices"] or len(set(choices)) < len(choices):
            raise DataError("“answer” must repeat exactly one of the choices, and no two may be equal.")
        answer = table["choices"].index(table["answer"])
    return tuple(choices), answer


def _setup(table: dict[str, Any], pages: Collection[str], needs_data: bool = True) -> Setup:
    page = _field(table, "page", str)
    if page not in pages:
        raise DataError(f"There is no page “{page[:30]}”. Choose from {', '.join(pages)}.")
    if needs_data or "data" in table:
        _field(table, "data", str)
    settings = {name: value for name, value in table.items() if name != "page"}
    for name, value in settings.items():
        if not _NAME.fullmatch(name) or name in VISITORS_OWN:
            raise DataError(f"“{name[:30]}” is not a setting that a lesson can make.")
        if not isinstance(value, str | int | float) or (
            isinstance(value, float) and not math.isfinite(value)
        ):
            raise DataError(f"“{name}” must be text, a finite number, true or false.")
    return Setup(*migrate_view(page, as_texts(settings)))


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


def _optional(table: dict[str, Any], name: str, longest: int) -> str:
    return _words(_field(table, name, str), name, longest) if name in table else ""


def _text(table: dict[str, Any], name: str, page: str) -> Text:
    words = _words(_field(table, name, str), name, _LONGEST_TEXT)
    with _within(name):
        return Text.parse(migrate_fact(page, words))


def _only(table: dict[str, Any], *known: str) -> None:
    if unknown := [name for name in table if name not in known]:
        raise DataError(f"“{unknown[0][:30]}” is not one of {', '.join(known)}.")


@contextmanager
def _within(place: str) -> Iterator[None]:
    try:
        yield
    except DataError as error:
        raise DataError(f"{place}: {error}") from None
