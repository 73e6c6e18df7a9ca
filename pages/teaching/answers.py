"""A student's answers. The visit keeps them through Back, and the address bar through a reload."""

import json
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from pages.kit.settings import view
from pages.scenes.exercises.hungarian import Covers
from pages.scenes.exercises.parts import Question

Answers: TypeAlias = dict[int, Any]
"""By question, from 1: a value for each field, or None where the solution was asked for."""


@dataclass
class _Sheets:
    answers: defaultdict[int, dict[str, Answers]] = field(default_factory=lambda: defaultdict(dict))


def answers_to(sheet: int, exercise: str) -> Answers:
    """Return the answers, to change in place. The setting ``answers`` holds those of the whole sheet."""
    known = view.kept(_Sheets).answers[sheet]
    with suppress(ValueError, TypeError, AttributeError, KeyError, RecursionError):
        for name, given in json.loads(view.get("answers"))[str(sheet)].items():
            for part, values in given.items():
                known.setdefault(name, {}).setdefault(int(part), values)
    given = {name: answers for name, answers in known.items() if answers}
    view.update(answers=json.dumps({sheet: given}, separators=(",", ":")) if given else None)
    return known.setdefault(exercise, {})


def fits(given: Any, question: Question) -> bool:
    """Tell whether an answer from an address is one that this question could have been given."""
    if not isinstance(given, list) or len(given) != len(question.solution):
        return given is None
    if question.sketch is None:
        return isinstance(given[0], str) and len(given[0]) <= 200
    return _are_positions(given if question.kind == "many" else [given], question.n_options)


def covers_among(answers: Answers) -> Covers:
    """Return the answers that are rows and columns, by their question."""
    pairs = {part: given for part, given in answers.items() if isinstance(given, list) and len(given) == 2}
    return tuple(
        (part, tuple(lines[0]), tuple(lines[1])) for part, lines in pairs.items() if _are_positions(lines, 4)
    )


def _are_positions(lists: list[Any], count: int) -> bool:
    return all(
        isinstance(own, list) and all(type(at) is int and 0 <= at < count for at in own) for own in lists
    )
