"""A lesson file: TOML, checked as untrusted input. docs/lessons.md describes it."""

import math
import re
import textwrap
import tomllib
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from milcore.bags import DataError
from pages.common.settings import LAST_FRAME, as_texts
from pages.kit.layout.sitemap import ENTRIES
from pages.kit.migrate import PLACE_NAMES, migrate_fact, migrate_free, migrate_view
from pages.kit.settings.view_file import MOST_MEGABYTES, SavedView, read_view
from pages.teaching.lessons.facts import Claim, Reference, Text
from pages.teaching.lessons.slides import DATA_URL, read_picture, slide_html

FORMAT = 2
MOST_BYTES_WITH_DATA = MOST_MEGABYTES * 2**20
DATA_HEADING = "[uploads]"
LONGEST = {"title": 80, "part": 80, "choices": 80, "caption": 300, "text": 3000, "notes": 3000}
"""The most characters that a key may hold. Any other text may have 600."""
_MOST_BYTES, _MOST_STEPS = {1: 100_000, 2: 500_000}, {1: 50, 2: 200}
# A browser's storage holds about five million characters.
_MOST_BYTES_WITH_PICTURES = 4_500_000
_LONGEST_LINE = 1000
_QUESTION_KEYS = ("ask", "choices", "answer", "explain", "before")
_NAME = re.compile(r"[a-z][a-z0-9_-]{0,29}")
_KINDS = {
    str: "text in quotes",
    int: "a whole number",
    list: "a list",
    dict: "a table",
    bool: "true or false",
}

VISITORS_OWN = ("lesson", "present")
"""Settings that a lesson neither sets nor minds."""


@dataclass(frozen=True)
class Setup:
    """A view of the dashboard: a page, and its settings as a link holds them."""

    page: str
    settings: dict[str, str]

    @property
    def is_private(self) -> bool:
        return self.settings.get("data") == "upload"


@dataclass(frozen=True, kw_only=True)
class _Step:
    title: str = ""
    part: str = ""
    """The outline's heading for this step and those after it."""
    caption: str = ""
    notes: str = ""
    """For the lecturer alone."""
    optional: bool = False
    """Whether Page Down skips it."""


@dataclass(frozen=True)
class LessonStep(_Step):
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
class TalkStep(_Step):
    """A view to walk through, from the first of ``frames`` to the last. They count from 1."""

    show: Setup
    frames: tuple[int, int]
    question: Question | None
    slide: str = ""
    """The HTML of its text and its picture, which then take the place of the view."""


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

    def title_of(self, index: int) -> str:
        step = self.steps[index]
        is_slide = isinstance(step, TalkStep) and step.slide
        return step.title or (self.title if is_slide else f"{self.title}: {ENTRIES[step.show.page].title}")

    @property
    def anchors(self) -> list[str]:
        """Each step's name in a link: its title in lower case with hyphens, or else its number."""
        names = ["-".join(re.findall(r"[a-z0-9]+", step.title.lower())) for step in self.steps]
        return [
            name if name[:1].isalpha() and names.count(name) == 1 else str(number)
            for number, name in enumerate(names, 1)
        ]

    def neighbour(self, index: int, change: int) -> int | None:
        """Return the index of the next step in a direction that is not optional, if there is one."""
        ahead = range(index + change, len(self.steps) if change > 0 else -1, change)
        return next((other for other in ahead if not self.steps[other].optional), None)


def read_lesson(content: bytes, pages: Collection[str], folder: Path | None = None) -> Lesson:
    """Read a file. A DataError says what is wrong, and in which step.

    ``pages`` are the names that a step may open, and ``folder`` is where its pictures' files lie.
    """
    if len(content) > MOST_BYTES_WITH_DATA:
        raise DataError(f"A lesson may have 100 kB, and a talk with data {MOST_MEGABYTES} MB.")
    # The data is far longer than the TOML parser should be given, so it is read apart.
    head, *data = re.split(rb"(?m)^" + re.escape(DATA_HEADING.encode()) + rb"\r?$", content, maxsplit=1)
    try:
        table = tomllib.loads(checked_head(head.decode("utf-8-sig")))
    except UnicodeDecodeError:
        raise DataError("The lesson is not UTF-8 text. Save it with that encoding.") from None
    except tomllib.TOMLDecodeError as error:
        raise DataError(f"The lesson is not valid TOML: {error}.") from None
    except RecursionError:
        raise DataError("The lesson's lists are nested too deeply.") from None
    return make_lesson(table, _read_uploads(b"".join(data)), pages, folder)


def checked_head(head: str) -> str:
    """Return the text of a file up to its data, unless it is too long for the parser or for a browser."""
    words = DATA_URL.sub("", head)
    if len(words.encode()) > _MOST_BYTES[2 if re.search(r"format *= *2", words) else 1]:
        raise DataError("A lesson may have 100 kB at most, and a talk 500 kB.")
    if len(head) > _MOST_BYTES_WITH_PICTURES:
        raise DataError(f"A talk with its pictures may have {_MOST_BYTES_WITH_PICTURES / 1e6} MB at most.")
    # The parser's work grows with the square of a dotted key's length.
    for position, line in enumerate(words.split("\n"), 1):
        if len(line) > _LONGEST_LINE:
            raise DataError(f"Line {position} has more than {_LONGEST_LINE:,} characters.")
    return head


def make_lesson(
    table: dict[str, Any],
    uploads: Mapping[str, SavedView],
    pages: Collection[str],
    folder: Path | None = None,
) -> Lesson:
    if "format" not in table:
        raise DataError("This is not a lesson: its first line should be “format = 1” or “format = 2”.")
    if (version := _field(table, "format", int)) not in _MOST_STEPS:
        raise DataError("The lesson is not in format 1 or 2, which this version of milcore reads.")
    _only(table, "format", "title", "summary", "step")
    steps, used = [], {}
    for position, written in enumerate(_items(table, "step", dict, 1, _MOST_STEPS[version]), 1):
        with within(f"Step {position}"):
            if "picture" in written:
                written["picture"] = read_picture(_field(written, "picture", str), folder)
            steps.append(step := _step(written, pages) if version == 1 else _any_step(written, pages))
            for setup in (step.show, step.then) if isinstance(step, LessonStep) else (step.show,):
                if version > 1 and setup.is_private:
                    if (name := setup.settings.get("upload", "")) not in uploads:
                        raise DataError(f"Its data is missing from {DATA_HEADING}. Was the file cut short?")
                    used[name] = uploads[name]
    return Lesson(_words(table, "title"), _optional(table, "summary"), tuple(steps), table, used)


def _read_uploads(content: bytes) -> dict[str, SavedView]:
    uploads = {}
    with within(DATA_HEADING):
        lines = content.strip().split(b"\n", _MOST_STEPS[FORMAT])
        for line in filter(None, map(bytes.strip, lines)):
            if not (entry := re.fullmatch(rb"(\w{1,30}) = '(.*)'", line)):
                raise DataError("A line is damaged or cut short. Each should be a name, =, and quoted data.")
            uploads[entry[1].decode()] = read_view(entry[2])
    return uploads


def _any_step(table: dict[str, Any], pages: Collection[str]) -> LessonStep | TalkStep:
    shared: dict[str, Any] = {name: _optional(table, name) for name in ("title", "part", "caption", "notes")}
    shared["optional"] = "optional" in table and _field(table, "optional", bool)
    if "then" in table:
        return replace(_step({k: v for k, v in table.items() if k not in shared}, pages), **shared)
    _only(table, *shared, "show", "frames", "text", "picture", *_QUESTION_KEYS, "then")
    if slide := slide_html(_optional(table, "text"), table.get("picture", "")):
        if table.keys() & {"show", "frames"}:
            raise DataError("A step with “text” or “picture” has no “show” and no “frames”.")
        # A slide is drawn in place of a page, and its address is that of the Lessons.
        return TalkStep(Setup("lessons", {}), (1, 1), _question(table, 1, 1), slide, **shared)
    if "show" not in table:
        raise DataError("A step needs “show”, “text” or “picture”.")
    written = _field(table, "show", dict)
    with within("show"):
        first, last = _field({"frame": 1} | written, "frame", int), LAST_FRAME
        show = _setup(written | {"frame": first}, pages, needs_data=False)
    if "frames" in table:
        first, last = _items(table, "frames", int, 2, 2)
    if not 1 <= first <= last <= LAST_FRAME:
        raise DataError("“frames” must be the first frame and the last, counted from 1, as in [2, 5].")
    return TalkStep(show, (first, last), _question(table, first, last), **shared)


def _question(table: dict[str, Any], first: int, last: int) -> Question | None:
    if table.keys().isdisjoint(_QUESTION_KEYS):
        return None
    if not first <= (before := _field({"before": first} | table, "before", int)) <= last:
        raise DataError("“before” must be one of the step's frames.")
    return Question(_words(table, "ask"), *_choices(table), _optional(table, "explain"), before)


def _step(table: dict[str, Any], pages: Collection[str]) -> LessonStep:
    _only(table, "show", "ask", "choices", "answer", "then", "free", "explain", "claims")
    first, change = _field(table, "show", dict), _field(table, "then", dict)
    with within("show"):
        show = _setup(first, pages)
    with within("then"):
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
    written = [_tidy(claim, "claims") for claim in _items(table, "claims", str, 1, 20)]
    with within("claims"):
        claims = tuple(Claim.parse(migrate_fact(first["page"], claim)) for claim in written)
    free = migrate_free(_items(table, "free", str, 0, 20)) if "free" in table else ()
    return LessonStep(show, ask, choices, answer, then, free, explain, claims)


def _choices(table: dict[str, Any]) -> tuple[tuple[str, ...], int | None]:
    choices, answer = [], None
    if "choices" in table or "answer" in table:
        choices = [_tidy(text, "choices") for text in _items(table, "choices", str, 2, 5)]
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


def _tidy(text: str, name: str) -> str:
    """Check a text's length. Only a slide's text and the notes keep their lines."""
    words = textwrap.dedent(text).strip() if name in ("text", "notes") else " ".join(text.split())
    if not 0 < len(words) <= (longest := LONGEST.get(name, 600)):
        raise DataError(f"A text in “{name}” must have 1 to {longest} characters, and has {len(words):,}.")
    return words


def _words(table: dict[str, Any], name: str) -> str:
    return _tidy(_field(table, name, str), name)


def _optional(table: dict[str, Any], name: str) -> str:
    return _words(table, name) if name in table else ""


def _text(table: dict[str, Any], name: str, page: str) -> Text:
    words = _words(table, name)
    with within(name):
        return Text.parse(migrate_fact(page, words))


def _only(table: dict[str, Any], *known: str) -> None:
    if unknown := [name for name in table if name not in known]:
        raise DataError(f"“{unknown[0][:30]}” is not one of {', '.join(known)}.")


@contextmanager
def within(place: str) -> Iterator[None]:
    """Put the place before the message of a DataError."""
    try:
        yield
    except DataError as error:
        raise DataError(f"{place}: {error}") from None
