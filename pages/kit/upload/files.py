"""What the panels that take a file share: the uploader, and reading by the visitor's answers."""

from collections.abc import Callable
from copy import copy
from dataclasses import dataclass, field
from functools import partial
from io import BytesIO
from typing import Any, TypeVar

import streamlit as st

from milcore.bags import BagSet, DataError
from milcore.io.assembly import assemble
from milcore.io.limits import Reading
from milcore.io.new_bags import assemble_new, propose_like
from milcore.io.proposal import Proposal, propose
from milcore.io.sources import Tables, read_tables
from pages.kit.layout.messages import md
from pages.kit.settings import view

Result = TypeVar("Result")

_ROLES = ("bag", "label", "group", "concept")
_OPENING = ("part", "encoding")


@dataclass(frozen=True)
class Outcome:
    """How far reading came, so that its decisions can be shown beside a question."""

    result: BagSet | DataError
    proposal: Proposal | None = None
    parts: tuple[str, ...] = ()


@dataclass
class Upload:
    """A visitor's files, in memory alone, and what they have said about them so far."""

    files: dict[str, bytes]
    """By name, the newest last."""
    id: str
    answers: dict[str, Any] = field(default_factory=dict)
    """Keyword arguments of ``read_bags`` or ``read_new_bags``. The page has no defaults of its own."""
    obstacle: str = ""
    """The last reason that the files could not be used."""
    results: dict[str, tuple[Any, Any]] = field(default_factory=dict)
    beside: str | None = None
    """What tells the sheet or the training data apart, beside which the answers were given."""

    @property
    def name(self) -> str:
        *others, newest = self.files
        return f"{others[0]} and {len(others):,} more" if others else newest

    def opened(self) -> Any:
        files = [BytesIO(content) for content in self.files.values()]
        for file, name in zip(files, self.files, strict=True):
            file.name = name
        return files if len(files) > 1 else files[0]

    def answer(self, **answers: Any) -> None:
        """Record answers, and forget the earlier ones that they outdate. None takes an answer back."""
        if answers.keys() & set(_OPENING):
            self.answers = {name: self.answers.get(name) for name in _OPENING}
        if "label" in answers:
            self.answers |= {"positive": None, "split": None, "mixed_labels": None}
        if "features" in answers or "encode" in answers:
            self.answers["as_of"] = None
        # A column has one role, the latest.
        taken = [name for role in _ROLES if role in answers for name in as_list(answers[role])]
        self.answers |= {role: None for role in _ROLES[1:] if self.answers.get(role) in taken}
        self.answers |= answers
        if isinstance(bag := self.answers.get("bag"), list) and len(bag) == 1:
            self.answers["bag"] = bag[0]
        if features := self.answers.get("features"):
            features = self.answers["features"] = [name for name in features if name not in taken]
        transforms = self.answers.get("transform") or {}
        kept = [name for name in transforms if name not in taken and name in (features or transforms)]
        self.answers["transform"] = {name: transforms[name] for name in kept}
        self.answers = {
            name: value for name, value in self.answers.items() if value not in (None, "", [], {})
        }

    def read(self, sheet: "Upload | None" = None, like: BagSet | None = None) -> Outcome:
        """Make the reader's calls with the answers so far. ``like`` is the training data of new bags."""
        if self.beside != (beside := sheet.id if sheet else like.fingerprint if like else None):
            self.beside = beside
            self.answer(**dict.fromkeys(_ROLES[1:]), features=None)
        usual = like.plan.encoding if like and like.plan else None
        how = Reading(self.answers.get("part"), self.answers.get("encoding", usual))
        bag_table = sheet and sheet.opened()
        tables = self.remembered("tables", (how, beside), lambda: read_tables(self.opened(), how, bag_table))
        if isinstance(tables, DataError):
            return Outcome(tables)
        answers = {name: value for name, value in self.answers.items() if name not in _OPENING}
        outcome = self.remembered("bags", (how, beside, repr(answers)), lambda: _read(tables, answers, like))
        return Outcome(outcome) if isinstance(outcome, DataError) else outcome

    def remembered(self, slot: str, inputs: Any, work: Callable[[], Result]) -> Result | DataError:
        """Return the work's result or its complaint, computed again only when ``inputs`` change."""
        if slot not in self.results or self.results[slot][0] != inputs:
            with st.spinner("Reading the file", show_time=True):
                self.results[slot] = (inputs, _attempt(work))
        return self.results[slot][1]

    def call(self, function: str, *more: str) -> str:
        """Write the call that reads the files as the page did."""
        path = list(self.files) if len(self.files) > 1 else self.name
        answers = [f"{name}={value!r}" for name, value in self.answers.items()]
        return f"{function}({', '.join([repr(path), *more, *answers])})"


def as_list(value: Any) -> list[str]:
    return value if isinstance(value, list) else [value] if value else []


def _attempt(work: Callable[[], Result]) -> Result | DataError:
    try:
        return work()
    except DataError as error:
        return copy(error)  # The traceback would keep the whole table alive.


def _read(tables: Tables, answers: dict[str, Any], like: BagSet | None) -> Outcome:
    plan: Any = partial(propose_like, tables, like) if like else partial(propose, tables)
    if isinstance(proposal := _attempt(lambda: plan(**answers)), DataError):
        # Without the answers there may be a table, whose menus let the visitor take them back.
        plain, parts = _attempt(plan), tuple(tables.parts) if len(tables.parts) > 1 else ()
        return Outcome(proposal, None if isinstance(plain, DataError) else plain, parts)
    data = _attempt(lambda: assemble_new(proposal) if like else assemble(proposal))
    return Outcome(data, proposal, proposal.table.parts)


@dataclass
class OpenFiles:
    by_key: dict[str, Upload] = field(default_factory=dict)


def choose_file(key: str, label: str, several: bool = True) -> Upload | None:
    """Take files, which stay open while the visitor looks at other pages, until they are removed."""
    files: Any = view.kept(OpenFiles).by_key
    given: Any = st.file_uploader(
        label, key=key, accept_multiple_files=several, on_change=files.pop, args=(key, None)
    )
    chosen = given if several or given is None else [given]
    if chosen and key not in files:
        contents = {file.name: file.getvalue() for file in chosen}
        files[key] = Upload(contents, f"{chosen[-1].file_id}-{len(chosen)}")
    if not chosen and key in files:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(f"Still open: **{md(files[key].name)}**", width="content")
            st.button("Close it", key=f"close-{key}", type="tertiary", on_click=files.pop, args=(key, None))
    return files.get(key)


def show_notes(notes: tuple[str, ...]) -> None:
    if notes:
        st.caption("\n".join(f"- {md(note)}" for note in notes))
