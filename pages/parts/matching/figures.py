"""The Hungarian method as a player's steps: the matrix, the pairing so far, and the lower bound."""

import html
from collections.abc import Callable

import numpy as np
from markupsafe import Markup

from milcore.matching import Step as HungarianStep
from milcore.matching.narration import PSEUDOCODE, Narration
from pages.kit.data.study import Study
from pages.kit.drawing.bags import plane_figure
from pages.kit.drawing.figure import Figure, Frame, Trace, figure, line, markers, rings
from pages.kit.drawing.pair import link_path, pair_traces
from pages.kit.drawing.text import coloured, sentence
from pages.kit.drawing.theme import FAINT, INDIGO, INK, MUTED, RED, Style
from pages.parts.matching.cost_matrix import FELL, LINES, ROSE, SMALLEST, CostMatrix, subscripted

_HEIGHT, _TYPED_HEIGHT, _SIDE_HEIGHT = 440, 385, 265


def bag_steps(
    study: Study, a: int, b: int, story: Narration, ground: str, omega: bool, drag: bool
) -> list[Frame]:
    """With ``omega``, penalties are distances to the origin, and are drawn as such."""
    first, second = study.points[a], study.points[b]
    n_rows, n_columns = story.shape
    larger = first if n_rows > n_columns else second
    origin = study.plane.project(np.zeros((int(omega and n_rows != n_columns), study.data.n_features)))
    named: Trace = {
        "mode": "markers+text",
        "text": "ω",
        "textposition": "top center",
        "textfont": {"size": 15},
    }
    instances = [markers(origin, Style("", MUTED, "x"), 11, **named), *pair_traces(study, a, b, drag)]
    around = np.vstack([first, second, origin])
    around = np.vstack([around, around.max(axis=0) + 0.03 * np.ptp(around, axis=0)])
    frame = plane_figure(study, instances, around=around, height=_HEIGHT, uirevision=f"{a} {b}")

    def pairing(step: HungarianStep) -> Figure:
        rows, columns = np.array(step.pairs, dtype=int).reshape(-1, 2).T
        real = (rows < n_rows) & (columns < n_columns)
        alone = larger[(rows if n_rows > n_columns else columns)[~real]]
        waiting = [
            np.delete(first, rows[rows < n_rows], 0),
            np.delete(second, columns[columns < n_columns], 0),
        ]
        i, j = np.indices(story.shape).reshape(2, -1) if step.kind == "start" else (rows[real], columns[real])
        look = (FAINT, 1) if step.kind == "start" else (INK, 2.5)
        to_origin = np.repeat(origin, len(alone), axis=0)
        traces = [
            link_path(study, first[i], second[j], ground, *look),
            link_path(study, alone[: len(to_origin)], to_origin, ground, RED, 1.5, "", "dash"),
            rings(alone, RED, 20),
            rings(np.vstack(waiting) if step.pairs else [], ROSE, 20),
        ]
        traces[-1]["marker"]["symbol"] = "hexagon-open"
        return {**frame, "data": [*traces, *instances]}

    return _steps(CostMatrix(story, _HEIGHT), pairing, has_bags=True)


def typed_steps(story: Narration) -> list[Frame]:
    matrix = CostMatrix(story, _TYPED_HEIGHT)

    def costs(step: HungarianStep) -> Figure:
        drawn = matrix.costs(step)
        drawn["layout"]["annotations"] = [
            {"text": "the costs as given", "x": (matrix.n - 1) / 2, "y": matrix.n - 0.22, "showarrow": False}
        ]
        return drawn

    return _steps(matrix, costs, has_bags=False)


def round_marks(story: Narration) -> dict[int, str]:
    """Labels for the scrubber, while there is room for them."""
    rounds = [index for index, step in enumerate(story.steps) if step.kind == "adjust"]
    return {index: f"round {count}" for count, index in enumerate(rounds, 1)} if len(rounds) <= 5 else {}


def _steps(matrix: CostMatrix, beside: Callable[[HungarianStep], Figure], has_bags: bool) -> list[Frame]:
    story = matrix.story
    return [
        Frame(
            Markup(subscripted(html.escape(story.sentence(index)))),
            [matrix.at(index), beside(step), _bound_figure(story, index, matrix.height - _SIDE_HEIGHT)],
            list(PSEUDOCODE).index(step.kind),
            _note(matrix, step, has_bags),
        )
        for index, step in enumerate(story.steps)
    ]


def _note(matrix: CostMatrix, step: HungarianStep, has_bags: bool) -> Markup:
    """The lower bound, and a key to what this step's pictures show."""
    story = matrix.story
    n_rows, n_columns = story.shape
    keys = [
        (n_rows != n_columns and step.kind == "start", "▒ padding", MUTED),
        (not matrix.has_numbers, "• zero", INK),
        (step.kind == "cover", "▬ lines", LINES),
        (step.kind == "cover" and step.delta, "□ δ", SMALLEST),
        (
            step.kind == "adjust" or any(step.subtracted),
            "■ changed" if min(step.subtracted, default=0) < 0 else "■ fell",
            FELL,
        ),
        (step.kind == "adjust", "■ rose", ROSE),
        (step.pairs, "○ paired", INK),
        (has_bags and any(i >= n_rows or j >= n_columns for i, j in step.pairs), "○ left over", RED),
        (has_bags and 0 < len(step.pairs) < matrix.n, "⬡ no partner yet", ROSE),
    ]
    return sentence(
        '<div style="font-size:1.2em">Lower bound <b>{}</b></div>'
        '<div style="min-height:2.7em;font-size:0.95em">{}</div>',
        story.number(step.lower_bound),
        Markup(" &nbsp;").join(
            coloured(text.replace(" ", "\u00a0"), colour) for shown, text, colour in keys if shown
        ),
    )


def _bound_figure(story: Narration, index: int, height: int) -> Figure:
    """From the row minima on, since the first rise would dwarf the others."""
    path = np.array([(number, step.lower_bound) for number, step in enumerate(story.steps, 1)])[1:]
    low, best = path[0, 1], path[-1, 1]
    room = 0.15 * (best - low) or abs(best) or 1
    optimum = line([[1, best], [len(path) + 1, best]], MUTED, 1, dash="dash")
    optimum |= {"mode": "lines+text", "text": ["optimum", ""], "textposition": "top right"}
    traces = [
        optimum,
        line(path[:index], INDIGO, 3),
        markers(path[:index][-1:], Style("", INDIGO, "circle"), 10),
    ]
    ticks = {"tickvals": [low, best], "ticktext": [story.number(low), story.number(best)]}
    return figure(
        traces,
        height=height,
        xaxis={"range": [0.5, len(path) + 1.8], "showgrid": False, "fixedrange": True, "nticks": 6},
        yaxis={"range": [low - room, best + 2.5 * room], "fixedrange": True, **ticks},
    )
