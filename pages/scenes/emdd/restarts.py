"""EM-DD's runs from different starts, side by side. A run's id is its number, from 1."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse.csgraph import connected_components

from milcore.classify import ConceptStep
from pages.drawing.concept.plot import TALL, Plot, in_true_concept, side_words
from pages.drawing.concept.rows import decimal
from pages.drawing.concept.shape import draw_ellipse, draw_star, draw_trail
from pages.drawing.figure import Frame
from pages.drawing.glossary import term
from pages.drawing.shapes import Panel, drawing
from pages.drawing.study import Study
from pages.drawing.text import coloured, counted, sentence, shortened
from pages.drawing.theme import GREEN, GRID, INDIGO, INK, MUTED

Runs = Sequence[Sequence[ConceptStep]]


def restart_frames(study: Study, runs: Runs, picked: int | None) -> list[Frame]:
    plot, ends = Plot.of(study), [run[-1].nldd for run in runs]
    best = 1 + int(np.argmin(ends))
    hits = [in_true_concept(study, run[-1].h) for run in runs]
    found = (
        ""
        if hits[0] is None
        else sentence(
            " Of the {1} runs, {0} reached {2}.",
            sum(map(bool, hits)),
            len(runs),
            coloured("the true concept", GREEN),
        )
    )
    kept = sentence("EM-DD keeps the lowest, {}.{}", coloured(f"restart {best}", INDIGO), found)
    if picked not in (None, best):
        told = "{} ends at {}. EM-DD keeps the lowest, restart {}, at {}.{}"
        own = coloured(f"Restart {picked}", INDIGO)
        kept = sentence(told, own, decimal(ends[picked - 1]), best, decimal(min(ends)), found)
    opening = sentence(
        "The cure is to start several times. Some instance of a {} bag must lie in the concept, "
        "so EM-DD tries {} of those. <b>Which will do best?</b>",
        side_words(study)[0],
        len(runs),
    )
    idle = sum(run[-1].nldd == run[0].nldd for run in runs)
    spread = sentence(
        "In {}, the {} ends between <b>{}</b> and <b>{}</b>.{}",
        counted(len(runs), "restart"),
        term("NLDD"),
        decimal(min(ends)),
        decimal(max(ends)),
        f" {counted(idle, 'run')} never moved, since the first round brought no gain." * bool(idle),
    )
    hint = "Click a star or a bar, and “Step by step” follows that run."
    return [
        Frame(opening, [drawing([_places(plot, runs, 0, picked), _bars(runs, 0, picked)], "The starts")]),
        Frame(
            spread,
            [drawing([_places(plot, runs, -1, picked), _bars(runs, -1, picked)], "The ends")],
            hint=hint,
        ),
        Frame(
            kept,
            [
                drawing(
                    [_places(plot, runs, -1, picked or best, True), _bars(runs, -1, picked or best)],
                    "The best",
                )
            ],
            hint=hint,
        ),
    ]


def _places(plot: Plot, runs: Runs, at: int, marked: int | None, revealed: bool = False) -> Panel:
    panel = plot.panel()
    plot.draw_bags(panel, np.zeros(len(plot.study.xy), dtype=bool))
    for number, run in enumerate(runs, 1):
        key, is_marked = str(number), number == marked
        if at:
            draw_trail(panel, plot, [run[0], run[-1]], key, INDIGO if is_marked else MUTED)
        if is_marked:
            draw_ellipse(panel, plot, run[at], "marked", INDIGO)
        tip = f"restart {number}: NLDD {decimal(run[at].nldd)}"
        draw_star(
            panel,
            plot,
            run[at].h,
            key,
            INDIGO if is_marked else INK,
            13 if is_marked else 10,
            id=number,
            tip=tip,
        )
    # Runs that lie close together share a label.
    places = plot.axes(plot.study.draw(np.array([run[at].h for run in runs])))
    groups = connected_components(np.abs(places[:, None] - places).max(axis=2) <= 26)[1]
    for first in np.unique(groups, return_index=True)[1]:
        own = np.flatnonzero(groups == groups[first])
        above = places[own, 1].min() - 27
        place = (places[own, 0].mean(), above if above > 20 else places[own, 1].max() + 27)
        words = shortened(", ".join(map(str, own + 1)), 24)
        panel.text(f"number {first}", place, words, 21, INK, bold=True, halo=True)
    if revealed:
        plot.draw_truth(panel)
    return panel


def _bars(runs: Runs, at: int, marked: int | None) -> Panel:
    panel, pitch = Panel(560, TALL), min(400 / len(runs), 58)
    longest, size = max(run[0].nldd for run in runs) or 1, min(21, max(15, 0.6 * pitch))
    panel.text(
        "bars", (120, 22), f"NLDD at the {'end' if at else 'start'}: lower is better", 18, MUTED, "start"
    )
    for number, run in enumerate(runs, 1):
        y, colour = 44 + pitch * (number - 0.5), INDIGO if number == marked else MUTED
        for key, nldd, fill in (("start", run[0].nldd, GRID), ("now", run[at].nldd, colour)):
            panel.box(
                f"{key} {number}",
                (120, y - 0.32 * pitch, 350 * nldd / longest, 0.64 * pitch),
                fill,
                id=number,
            )
        panel.text(
            f"restart {number}", (108, y), f"restart {number}", size, colour, "end", bold=True, id=number
        )
        panel.text(f"nldd {number}", (550, y), decimal(run[at].nldd), size, INK, "end", bold=number == marked)
    return panel
