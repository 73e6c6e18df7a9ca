"""A student's answers. The visit keeps them through Back, and the address bar through a reload."""

import json
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from pages.kit.settings import view
from pages.scenes.exercises.hungarian import Covers
from pages.scenes.exercises.parts import Field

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


def fits(given: Any, fields: Sequence[Field]) -> bool:
    """Tell whether an answer from an address is one that these fields could have given."""

    def is_sound(value: Any, own: Field) -> bool:
        if own.kind in ("number", "matrix"):
            return isinstance(value, str) and len(value) <= 200
        chosen = [value] if own.kind == "one" else value
        return isinstance(chosen, list) and all(
            type(at) is int and 0 <= at < len(own.options) for at in chosen
        )

    return given is None or (
        isinstance(given, list) and len(given) == len(fields) and all(map(is_sound, given, fields))
    )


def covers_among(answers: Answers) -> Covers:
    lines = Field("", "many", ("",) * 4)
    chosen = {part: given for part, given in answers.items() if given and fits(given, (lines, lines))}
    return tuple(
        (part, tuple(sorted(set(rows))), tuple(sorted(set(columns))))
        for part, (rows, columns) in chosen.items()
    )
