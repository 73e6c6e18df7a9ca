"""EM-DD's runs from different starts, side by side. A run's id is its number, from 1."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse.csgraph import connected_components

from milcore.classify import ConceptStep
from pages.drawing import Frame, Panel, Study, drawing
from pages.drawing.cards import draw_image
from pages.drawing.concept.plot import TALL, Plot, in_true_concept, side_words
from pages.drawing.concept.rows import decimal
from pages.drawing.concept.shape import draw_ellipse, draw_star, draw_trail
from pages.drawing.glossary import term
from pages.drawing.text import coloured, counted, sentence
from pages.drawing.theme import GREEN, GRID, INDIGO, INK, MUTED

Runs = Sequence[Sequence[ConceptStep]]


def restart_frames(study: Study, runs: Runs, picked: int | None) -> list[Frame]:
    plot, ends = Plot.of(study), [run[-1].nldd for run in runs]
    best = 1 + int(np.argmin(ends))
    hits = [in_true_concept(study, run[-1].h) for run in runs]
    truth = coloured("the true concept", GREEN)
    reached = sentence(" Of the {} runs, {} reached {}.", len(runs), sum(map(bool, hits)), truth)
    found = "" if hits[0] is None else reached
    kept = sentence("EM-DD keeps the lowest, {}.{}", coloured(f"restart {best}", INDIGO), found)
    if picked not in (None, best):
        told = "{} ends at {}. EM-DD keeps the lowest, restart {}, at {}.{}"
        own = coloured(f"Restart {picked}", INDIGO)
        kept = sentence(told, own, decimal(ends[picked - 1]), best, decimal(min(ends)), found)
    told = "The cure is to start several times. Some instance of each {} bag must lie in the concept, "
    told += "so EM-DD tries {} of those. <b>Which will do best?</b>"
    opening = sentence(told, side_words(study)[0], len(runs))
    idle = sum(run[-1].nldd == run[0].nldd for run in runs)
    told = "In {}, the {} ends between <b>{}</b> and <b>{}</b>."
    extremes = map(decimal, (min(ends), max(ends)))
    spread = sentence(told, counted(len(runs), "restart"), term("NLDD"), *extremes)
    spread += f" {counted(idle, 'run')} never moved, since the first round brought no gain." if idle else ""
    hint = "Click a star or a bar, and “Step by step” follows that run."

    def frame(words: str, at: int, marked: int | None, revealed: bool = False) -> Frame:
        panels = [_places(plot, runs, at, marked, revealed), _bars(study, runs, at, marked)]
        return Frame(words, [drawing(panels, "Each run's place and its NLDD")], hint=hint if at else "")

    return [frame(opening, 0, picked), frame(spread, -1, picked), frame(kept, -1, picked or best, True)]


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
        colour, radius = (INDIGO, 13) if is_marked else (INK, 10)
        draw_star(panel, plot, run[at].h, key, colour, radius, id=number, tip=tip)
    # Runs that lie close together share a label.
    places = plot.axes(plot.study.draw(np.array([run[at].h for run in runs])))
    groups = connected_components(np.abs(places[:, None] - places).max(axis=2) <= 26)[1]
    for first in np.unique(groups, return_index=True)[1]:
        own = np.flatnonzero(groups == groups[first])
        words = ", ".join(map(str, own + 1)) if len(own) <= 6 else f"{len(own)} runs"
        panel.label(f"number {first}", places[own].mean(axis=0), words, 21, gap=18)
    if revealed:
        plot.draw_truth(panel)
    return panel


def _bars(study: Study, runs: Runs, at: int, marked: int | None) -> Panel:
    panel, pitch = Panel(560, TALL), min(400 / len(runs), 58)
    longest, size = max(run[0].nldd for run in runs) or 1, min(21, max(15, 0.6 * pitch))
    panel.caption("bars", (120, 22), f"NLDD at the {'end' if at else 'start'}: lower is better", 18)
    for number, run in enumerate(runs, 1):
        y, colour = 44 + pitch * (number - 0.5), INDIGO if number == marked else MUTED
        for key, nldd, fill in (("start", run[0].nldd, GRID), ("now", run[at].nldd, colour)):
            bar = (120, y - 0.32 * pitch, 290 * nldd / longest, 0.64 * pitch)
            panel.box(f"{key} {number}", bar, fill, id=number)
        if study.image_side:
            draw_image(
                panel, f"h {number}", (420, y - 0.45 * pitch, 0.9 * pitch, 0.9 * pitch), study, run[at].h
            )
        panel.text(
            f"restart {number}", (108, y), f"restart {number}", size, colour, "end", bold=True, id=number
        )
        panel.text(f"nldd {number}", (550, y), decimal(run[at].nldd), size, INK, "end", bold=number == marked)
    return panel
