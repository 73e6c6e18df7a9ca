"""What an exercise is made of. The page and the printed sheet show the same parts."""

import tomllib
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from markupsafe import Markup

from milcore.bags import DataError
from pages.drawing import Panel
from pages.drawing.text import number, sentence
from pages.scenes.exercises.typed import read_number

_WORDING = tomllib.loads(Path(__file__).with_name("wording.toml").read_text("utf-8"))


@dataclass(frozen=True)
class Question:
    """One question, whose wording stands under its name in ``wording.toml``."""

    name: str
    kind: Literal["number", "matrix", "one", "many"]
    """An answer is a list: of one text, or of one or many positions for each part of the picture."""
    solution: Sequence[Any]
    fault: Callable[..., str | None]
    """Takes an answer's values, and says what is wrong, or None if nothing is. It may raise a DataError."""
    figures: Sequence[Panel]
    worked_figures: Sequence[Panel]
    values: Mapping[str, Any]
    """What the wording leaves open. A "table" goes before the worked step, and "initial" into the field."""
    sketch: Callable[..., Panel] | None = None
    """The picture that takes and shows an answer of positions, as choices "field.part.position"."""
    n_options: int = 4

    @property
    def prompt(self) -> Markup:
        return sentence(_WORDING[self.name]["prompt"], **self.values)

    @property
    def hint(self) -> str:
        return _WORDING[self.name]["hint"]

    @property
    def working(self) -> Markup:
        worked = paragraphs(sentence(_WORDING[self.name]["working"], **self.values))
        return self.values.get("table", "") + worked


@dataclass(frozen=True)
class Exercise:
    title: str
    given: Markup
    questions: Sequence[Question]
    on_paper: Markup | None = None
    """Printed in place of the questions, where later ones would give earlier ones away."""


def number_question(
    name: str, value: float, figures: Sequence[Panel], worked_figures: Sequence[Panel], **values: Any
) -> Question:
    """Ask for one number. Among the ``values`` for its wording, "slack" may widen what counts as right."""

    def fault(text: str) -> str | None:
        typed = read_number(text)
        if typed.agrees_with(value, (values | _WORDING[name]).get("slack", 0.002)):
            return None
        if typed.value and typed.value == float(f"{value:.1g}") and abs(value) < 1:
            raise DataError(f"{shown(typed.value)} has only one significant digit. Give another.")
        close = " It is close: keep more digits along the way." if typed.agrees_with(value, 0.03) else ""
        return f"{shown(typed.value)} is too {'high' if typed.value > value else 'low'}.{close}"

    values["value"] = bold(value)
    return Question(name, "number", [shown(value)], fault, figures, worked_figures, values)


def shown(value: float) -> str:
    return number(value, 4)


def point(values: Iterable[float]) -> str:
    return f"({', '.join(map(shown, values))})"


def added(values: Iterable[float]) -> str:
    return " + ".join(map(shown, values))


def indexed(letter: str, position: int) -> str:
    """Give a letter an index, counted from 1.

    >>> indexed("a", 0)
    'a₁'
    """
    return letter + "₁₂₃₄₅₆₇₈₉"[position]


def bold(value: float) -> Markup:
    return sentence("<b>{}</b>", shown(value))


def paragraphs(*lines: str) -> Markup:
    return Markup().join(sentence("<p>{}</p>", line) for line in lines)


def table(head: Sequence[str], rows: Iterable[Sequence[str]]) -> Markup:
    """Write an HTML table in which each row begins with its name."""

    def cells(tag: str, values: Sequence[str]) -> Markup:
        return Markup().join(sentence(f"<{tag}>{{}}</{tag}>", value) for value in values)

    body = Markup().join(
        sentence("<tr>{}{}</tr>", cells("th", row[:1]), cells("td", row[1:])) for row in rows
    )
    return sentence('<table class="mil-table"><tr>{}</tr>{}</table>', cells("th", head), body)
