"""How good every place would be for h, and a run that climbs the nearest hill."""

from collections.abc import Sequence

import numpy as np
from scipy.ndimage import zoom

from milcore.bags import Array, Progress
from milcore.classify import ConceptClassifier, ConceptStep
from pages.drawing.axes import Axes
from pages.drawing.concept.plot import TALL, UNCROWDED, Plot
from pages.drawing.concept.rows import decimal
from pages.drawing.concept.shape import H, draw_ellipse, draw_star, draw_trail
from pages.drawing.figure import Frame
from pages.drawing.glossary import term
from pages.drawing.shapes import Panel, drawing
from pages.drawing.study import Study
from pages.drawing.text import coloured, counted, sentence
from pages.drawing.theme import GREEN, INDIGO, INK

# The grid is as fine as this many gaps between a point and a 2-D instance allow.
_MOST_GAPS = 1.2e7
_SHADE = "rgb(124,104,226)"
_BANDS = 10
_AS_GOOD = 1.1


def landscape(study: Study, method: type[ConceptClassifier], step: ConceptStep, progress: Progress) -> Array:
    """Rate each place of the plot from 0 to 1 by how low the NLDD is with h there, top row first.

    Data with more than two features is cut by the plane through the step's h.
    """
    axes, work = Plot.of(study).axes, len(study.xy) * (1 + study.data.n_features / 40)
    side = int(np.clip(np.sqrt(_MOST_GAPS / work), 16, 90))
    h, s = study.scaling.scaled(step.h), step.s * study.scaling.spread
    xs, ys = (axes.low + np.outer((np.arange(side) + 0.5) / side, axes.high - axes.low)).T
    places = np.stack(np.meshgrid(xs, ys[::-1]), axis=-1).reshape(-1, 2)
    parts = np.array_split(h + (places - study.plane.project(h)) @ study.plane.basis, 8)
    nldds = []
    for done, points in enumerate(parts):
        progress(done / len(parts))
        nldds.append(method.landscape(study.bags, study.is_positive, points, s))
    heights = -np.log1p(np.concatenate(nldds)).reshape(side, side)
    # The fall towards the data's edge would use up most shades, so the lowest fifth stays blank.
    low = np.quantile(heights, 0.2)
    return ((heights - low) / (heights.max() - low or 1)).clip(0)


def draw_landscape(panel: Panel, plot: Plot, heights: Array) -> None:
    """Shade in bands, like the contours of a map, so that low hills show too."""
    fine = zoom(heights, plot.axes.box[2] / len(heights), order=1, mode="nearest", grid_mode=True)
    panel.image("landscape", plot.axes.box, 0.9 * (np.floor(_BANDS * fine) / _BANDS) ** 0.85, _SHADE)


def landscape_frames(
    study: Study, heights: Array, run: Sequence[ConceptStep], best: ConceptStep
) -> list[Frame]:
    plot = Plot.of(study)
    rounds = [step for step in run if step.kind in ("start", "M")]
    # A last round that brings no gain is not kept, so the curve ends level.
    nldds = np.minimum.accumulate([step.nldd for step in rounds]).tolist()
    rounds = rounds[: 1 + int(np.argmin(nldds))]
    ground = plot.panel()
    draw_landscape(ground, plot, heights)
    plot.draw_bags(ground, None if len(study.xy) <= UNCROWDED else np.zeros(len(study.xy), dtype=bool))

    def frame(words: str, done: int, compared: bool = False) -> Frame:
        panel = ground.copy()
        draw_trail(panel, plot, rounds[: done + 1], colour=INK)
        draw_ellipse(panel, plot, rounds[done], H, INK, 2)
        draw_star(panel, plot, rounds[done].h, H, INK, id=H, drag=done == 0)
        if compared:
            draw_ellipse(panel, plot, best, "best", GREEN)
            draw_star(panel, plot, best.h, "best", GREEN)
        curve = _curve(nldds, len(nldds) - 1 if compared else done, best.nldd if compared else None)
        hint = "Click to start elsewhere." if compared or not done else ""
        return Frame(words, [drawing([panel, curve], "A run on the landscape of the NLDD")], hint=hint)

    told = "A map of where h could go: the {}, the lower the {} there, with the best ring. "
    opening = sentence(
        told + "<b>Where will ★ end?</b>", coloured("stronger the shade", INDIGO), term("NLDD")
    )
    told = "<b>Round {}.</b> ★ fits only the instances that are best where it stands. The NLDD falls to {}."
    ending = (
        "EM-DD cannot see the map. After {}, a further round gains nothing: it is <b>stuck</b> at an NLDD of "
        "{}, while {} has {}."
    )
    if run[-1].nldd <= _AS_GOOD * best.nldd:
        ending = "This was <b>a good start</b>. After {} the NLDD is {}, and {} has {}."
    rival = coloured("the best restart", GREEN)
    ending = sentence(
        ending, counted(len(rounds) - 1, "move"), decimal(run[-1].nldd), rival, decimal(best.nldd)
    )
    return [
        frame(opening, 0),
        *(frame(sentence(told, done, decimal(step.nldd)), done) for done, step in enumerate(rounds) if done),
        frame(ending, len(rounds) - 1, compared=True),
    ]


def _curve(nldds: list[float], done: int, best: float | None) -> Panel:
    panel, last = Panel(520, TALL), max(len(nldds) - 1, 3)
    axes = Axes(
        (80, 60, 420, 330), np.array([-0.4, 0]), np.array([last + 0.4, 1.2 * max(*nldds, best or 0) or 1])
    )
    axes.draw(panel, "curve", ("round", "NLDD"), (min(last, 5), 4))
    panel.axes.clear()
    panel.caption("curve", (80, 38), "The sum of the penalties: lower is better", 18)
    places = axes(np.column_stack([range(len(nldds)), nldds]))
    for at, place in enumerate(places[: done + 1]):
        panel.line(f"curve {at}", places[max(at - 1, 0)], place, INK, 3)
        panel.dot(f"round {at}", place, 6, INK)
    panel.text("now", places[done] + (12, -22), decimal(nldds[done]), 22, INK, bold=True, halo=True)
    if best is not None:
        ends = axes(np.array([[axes.low[0], best], [axes.high[0], best]]))
        panel.line("best", ends[0], ends[1], GREEN, 3, dashed=True)
        panel.label("best", ends.mean(axis=0), f"best restart: {decimal(best)}", 19, GREEN)
    return panel
