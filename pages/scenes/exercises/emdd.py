"""One E-step of EM-DD on four bags, and the NLDD that comes of it."""

import numpy as np

from milcore.bags import Array, DataError
from milcore.classify.nldd import TrainingBags, gaps, largest_p
from milcore.distances import ground_distances
from pages.drawing import Panel
from pages.drawing.text import coloured, sentence
from pages.drawing.theme import INK, MUTED, NEGATIVE, POSITIVE, Style
from pages.scenes.exercises.parts import (
    Exercise,
    Question,
    added,
    bold,
    indexed,
    number_question,
    paragraphs,
    point,
    shown,
    table,
)
from pages.scenes.exercises.pictures import LARGEST_COORDINATE, PAPER, name_points, squared_paper

_LETTERS = "abcd"
_IS_POSITIVE = np.array([True, True, False, False])
_SIZE = 3
_STYLES = {True: Style("positive", POSITIVE, "cross"), False: Style("negative", NEGATIVE, "circle")}
_NAMES = np.array([[indexed(letter, i) for i in range(_SIZE)] for letter in _LETTERS])


def emdd_setting(seed: int) -> tuple[Array, Array, Array]:
    """Draw bags × instances × features, h and s. In some bag the scales overrule the nearest instance."""
    rng = np.random.default_rng(seed)
    cells = np.array(list(np.ndindex(LARGEST_COORDINATE + 1, LARGEST_COORDINATE + 1)), dtype=float)
    while True:
        h, s = rng.integers(3, 6, 2).astype(float), rng.permutation([1.0, 0.5])
        points = rng.choice(cells, _NAMES.size, replace=False)
        gap = gaps(points, h, s).reshape(_NAMES.shape)
        best, second = np.sort(gap)[:, :2].T
        plain = ground_distances(points, h[None]).reshape(_NAMES.shape)
        overruled = plain[range(len(gap)), gap.argmin(axis=1)] > plain.min(axis=1)
        if (best < second).all() and best.min() > 0 and best.max() <= 5 and overruled.any():
            return points.reshape(*_NAMES.shape, 2), h, s


def emdd_exercise(seed: int) -> Exercise:
    bags, h, s = emdd_setting(seed)
    data = TrainingBags.of(list(bags), _IS_POSITIVE)
    log_some, log_none = largest_p(data.gaps(h, s), data.starts)
    chosen, nldd = data.best_instances(h, s), data.nldd(largest_p, h, s)
    rows = [
        [
            coloured(f"{letter.upper()}, {_STYLES[positive].name}", _STYLES[positive].colour),
            *(f"{name} {point(x)}" for name, x in zip(names, bag, strict=True)),
        ]
        for letter, positive, names, bag in zip(_LETTERS, _IS_POSITIVE.tolist(), _NAMES, bags, strict=True)
    ]
    given = paragraphs(
        f"The concept has h = {point(h)} and s = {point(s)}, "
        "and p(x) = exp(−s₁² (x₁ − h₁)² − s₂² (x₂ − h₂)²)."
    ) + table([], rows)
    before = [_picture(bags, h)]
    after = [_ringed(_picture(bags, h, "The E-step's choices"), bags, chosen.tolist())]
    for radius in (1, 2):
        after[0].path(f"contour {radius}", PAPER.ellipse(h, np.diag(s**-2), radius), MUTED, 1, dashed=True)
    values = -np.where(_IS_POSITIVE, log_some, log_none)
    term_rows = [
        [letter.upper(), shown(np.exp(log)), "−ln P" if positive else "−ln (1 − P)", shown(value)]
        for letter, log, positive, value in zip(_LETTERS, log_some, _IS_POSITIVE, values, strict=True)
    ]
    best = {
        "best": _NAMES[0, chosen[0]],
        "terms": _gap_terms(bags[0, chosen[0]], h, s),
        "gap": shown(-log_some[0]),
    }
    payments = table(["Bag", "P", "pays", ""], term_rows)
    questions = [
        _choice_question(bags, h, s, chosen, before, after),
        number_question("Score", float(np.exp(log_some[0])), before, after, **best),
        number_question("NLDD", nldd, before, after, table=payments, terms=added(values)),
    ]
    return Exercise("An E-step of EM-DD", given, questions)


def _gap_terms(x: Array, h: Array, s: Array) -> str:
    return " + ".join(
        f"{shown(scale**2)} · {shown(abs(step))}²" for scale, step in zip(s, x - h, strict=True)
    )


def _picture(bags: Array, h: Array, title: str = "") -> Panel:
    panel = squared_paper(title)
    for bag, names, positive in zip(bags, _NAMES.tolist(), _IS_POSITIVE.tolist(), strict=True):
        name_points(panel, bag, names, _STYLES[positive])
    name_points(panel, h[None], ["h"], Style("", INK, "star"))
    return panel


def _ringed(panel: Panel, bags: Array, chosen: list[int | None]) -> Panel:
    for bag, at in enumerate(chosen):
        if at is not None:
            panel.dot(f"chosen {bag}", PAPER(bags[bag, at]), 13, INK, hollow=True)
    return panel


def _choice_question(
    bags: Array, h: Array, s: Array, chosen: Array, before: list[Panel], after: list[Panel]
) -> Question:
    gap = np.array([gaps(bag, h, s) for bag in bags])

    def fault(*picked: int | None) -> str | None:
        if None in picked:
            raise DataError("Click an instance of every bag first.")
        faults = [
            f"Another instance has a larger p than {_NAMES[bag, pick]}."
            for bag, (best, pick) in enumerate(zip(chosen, picked, strict=True))
            if best != pick
        ]
        return " ".join(faults) or None

    def sketch(*picked: int | None) -> Panel:
        panel = _ringed(_picture(bags, h, "Click one instance of each bag"), bags, list(picked))
        for (bag, at), name in np.ndenumerate(_NAMES):
            choice = f"field.{bag}.{at}"
            panel.dot(
                choice, PAPER(bags[bag, at]), 13, "transparent", hollow=True, choice=choice, tip=str(name)
            )
        return panel

    rows = [
        [
            letter.upper(),
            *(
                sentence("{}: {}", name, bold(value) if i == best else shown(value))
                for i, (name, value) in enumerate(zip(names, values, strict=True))
            ),
        ]
        for letter, names, values, best in zip(_LETTERS, _NAMES, gap, chosen, strict=True)
    ]
    values = {"terms": _gap_terms(bags[0, 0], h, s), "gap": shown(gap[0, 0]), "table": table([], rows)}
    return Question("E-step", "one", chosen.tolist(), fault, before, after, values, sketch, _SIZE)
