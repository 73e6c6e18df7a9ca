"""What an exercise is made of. The page and the printed sheet show the same parts."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from markupsafe import Markup

from milcore.bags import DataError
from pages.drawing import Panel
from pages.drawing.text import number, sentence
from pages.scenes.exercises.typed import read_number


@dataclass(frozen=True)
class Field:
    """One input. It gives text, the position of one option or None, or a list of positions."""

    label: str
    kind: Literal["number", "matrix", "one", "many"]
    options: tuple[str, ...] = ()
    initial: str = ""


@dataclass(frozen=True)
class Question:
    name: str
    prompt: Markup
    fields: tuple[Field, ...]
    fault: Callable[..., str | None]
    """Takes a value for each field, and gives a hint, or None if they are right. It may raise a DataError."""
    solution: tuple[Any, ...]
    """One right value for each field."""
    working: Markup
    figures: Sequence[Panel]
    worked_figures: Sequence[Panel]
    sketch: Callable[..., Panel] | None = None
    """The picture that takes and shows an answer of options, in choices "field.number.option"."""


@dataclass(frozen=True)
class Exercise:
    title: str
    given: Markup
    questions: Sequence[Question]
    on_paper: Markup | None = None
    """Printed in place of the questions, where later ones would give earlier ones away."""


def number_question(
    name: str,
    prompt: Markup,
    value: float,
    hint: str,
    working: Markup,
    figures: Sequence[Panel],
    worked_figures: Sequence[Panel] | None = None,
    slack: float = 0.002,
) -> Question:
    """Ask for one number. A wrong one gets the ``hint``."""

    def fault(text: str) -> str | None:
        typed = read_number(text)
        if typed.agrees_with(value, slack):
            return None
        if typed.value and typed.value == float(f"{value:.1g}") and abs(value) < 1:
            raise DataError(f"{shown(typed.value)} has only one significant digit. Give another.")
        advice = "It is close: keep more digits along the way." if typed.agrees_with(value, 0.03) else hint
        return f"{shown(typed.value)} is too {'high' if typed.value > value else 'low'}. {advice}"

    field = Field("Your answer", "number")
    return Question(
        name, prompt, (field,), fault, (shown(value),), working, figures, worked_figures or figures
    )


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
