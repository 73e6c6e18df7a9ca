"""A concept h with its scales s, drawn on a plot and beside it.

Data with more than two features is cut by the plane through h.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from milcore.bags import Array
from milcore.classify import ConceptStep, gaps, log_miss
from pages.drawing.axes import Axes
from pages.drawing.concept.plot import FEW_BAGS, TALL, UNCROWDED, Plot, look_of, sides
from pages.drawing.shapes import DOTS, Panel
from pages.drawing.study import Study
from pages.drawing.text import number, tinted
from pages.drawing.theme import FAINT, INDIGO, MUTED, NEGATIVE, POSITIVE, Style

H = "h"
"""The id of the star that can be dragged."""
NLDD_FORMULA = r"\text{NLDD} = " + " + ".join(
    [tinted(r"\textstyle\sum -\log p", POSITIVE), tinted(r"\textstyle\sum -\log (1 - p)", NEGATIVE)]
)
_HALF = np.sqrt(2 * np.log(2))
"""The standard deviations at which p = ½."""
_MOST_LINES = 150


def choices(study: Study, step: ConceptStep) -> tuple[Array, Array, Array]:
    """Each bag's chosen instance, its p and its penalty. Outside an M-step it is the bag's best."""
    each = [gaps(bag, step.h, step.s) for bag in study.data]
    chosen = np.array([gap.argmin() for gap in each]) if step.chosen is None else step.chosen
    own = np.array([gap[position] for gap, position in zip(each, chosen, strict=True)])
    return chosen, np.exp(-own), np.where(study.is_positive, own, -log_miss(own))


def p_formula(step: ConceptStep) -> str:
    """With its numbers, where there are few enough."""
    if len(step.h) > 2:
        s_d, h_d = tinted("s_d", INDIGO), tinted("h_d", INDIGO)
        return rf"p(x) = \exp\big(-\textstyle\sum_d {s_d}^2 (x_d - {h_d})^2\big)"

    def numeral(value: float, digits: int) -> str:
        if value and not 1e-4 <= value < 1e6:
            mantissa, power = f"{value:.{digits - 1}e}".split("e")
            return tinted(rf"({mantissa} \cdot 10^{{{int(power)}}})", INDIGO)
        return tinted(np.format_float_positional(value, digits, fractional=False, trim="-"), INDIGO)

    terms = (
        rf"- {numeral(s, 2)}^2\,(x_{d} {'-+'[int(h < 0)]} {numeral(abs(h), 3)})^2"
        for d, (h, s) in enumerate(zip(step.h, step.s, strict=True), 1)
    )
    return rf"p(x) = \exp\big({' '.join(terms)}\big)"


def _covariance(plot: Plot, s: Array) -> Array:
    """Of the Gaussian that p is. A feature that is scaled away stretches it far out of view."""
    study = plot.study
    values, directions = np.linalg.eigh(study.plane.project_covariance(2 * (s * study.scaling.spread) ** 2))
    longest = 6 * (plot.axes.high - plot.axes.low).max()
    return directions / np.maximum(values, longest**-2) @ directions.T


def draw_ellipse(
    panel: Panel, plot: Plot, step: ConceptStep, key: str, colour: str, width: float = 3
) -> None:
    """Where p = ½."""
    outline = plot.axes.ellipse(plot.study.draw(step.h), _covariance(plot, step.s), _HALF)
    panel.path(f"{plot.name} ellipse {key}", outline, colour, width, closed=True, clip=plot.axes.box)


def draw_star(
    panel: Panel, plot: Plot, h: Array, key: str, colour: str, radius: float = 12, **more: Any
) -> None:
    centre = plot.study.draw(h)
    if not plot.is_cut or plot.holds(centre):
        look = Style("", colour, "star")
        panel.dot(f"{plot.name} star {key}", plot.axes(centre), radius, look, layer=DOTS + 0.5, **more)


def draw_concept(panel: Panel, plot: Plot, step: ConceptStep, drag: bool = False) -> None:
    """The star h, the shade p and its ellipse."""
    centre, covariance = plot.study.draw(step.h), plot.axes.covariance(_covariance(plot, step.s))
    panel.glow(
        f"{plot.name} p",
        plot.axes(centre, pinned=False),
        covariance,
        INDIGO,
        opacity=0.45,
        clip=plot.axes.box,
    )
    draw_ellipse(panel, plot, step, H, INDIGO)
    if plot.study.data.n_features > 2:
        plot.note(panel, "cut", "the ring is a cut through h", right=True)
    is_tiny = np.linalg.eigvalsh(covariance)[1] < 25**2
    draw_star(panel, plot, step.h, H, INDIGO, 6 if is_tiny else 10, id=H, drag=drag, tip="the concept h")


def draw_choices(panel: Panel, plot: Plot, h: Array, chosen: Array, drag: bool = True) -> None:
    """All bags, with a line from h to the instance that each has chosen."""
    study = plot.study
    marked = study.owners[:, 1] == chosen[study.owners[:, 0]]
    plot.draw_bags(panel, marked, drag)
    start, ends = plot.axes(study.draw(h)), plot.axes(study.xy[marked])
    if plot.is_cut or len(ends) > _MOST_LINES:
        return
    if len(ends) <= FEW_BAGS:
        for bag, end in enumerate(ends):
            panel.line(f"choice {bag}", start, end, look_of(study, bag).colour, 2.5, group=f"bag {bag}")
        return
    for bags, style in sides(study):
        spokes = np.array([(start, end, (np.nan, np.nan)) for end in ends[bags]])
        panel.path(f"choices {style.symbol}", spokes, style.colour, 1, opacity=0.45)


def draw_trail(
    panel: Panel, plot: Plot, steps: Sequence[ConceptStep], key: str = "", colour: str = INDIGO
) -> None:
    places = plot.axes(plot.study.draw(np.array([step.h for step in steps])), pinned=not plot.is_cut)
    for leg in range(1, len(places)):
        name = f"{plot.name} trail {key} {leg}"
        panel.line(name, places[leg - 1], places[leg], colour, 2, dashed=True, clip=plot.axes.box)


def close_up(plot: Plot, step: ConceptStep) -> Plot | None:
    """Around a concept that is too small to be seen on the plot."""
    reach = 3.2 * np.sqrt(np.diag(_covariance(plot, step.s)))
    half = (plot.axes.high - plot.axes.low) / 2
    if plot.study.data.n_features != 2 or len(plot.study.xy) <= UNCROWDED or (reach / half).min() > 0.27:
        return None
    return plot.close_up(plot.study.draw(step.h), half * (reach / half).min(), (14, 70, 290, 290))


def close_up_panel(close: Plot, whole: Plot, whole_panel: Panel) -> Panel:
    """An empty close-up, whose place is marked on the whole plot."""
    panel, corners = Panel(320, TALL), np.array([close.axes.low, close.axes.high])
    close.axes.draw(panel, close.name, ticks=(4, 0))
    panel.text("close-up", (14, 52), "close-up of the grey square", 18, MUTED, "start")
    whole.draw_box(whole_panel, "close-up", corners, MUTED, fill="none", width=1.5)
    return panel


def scales_panel(study: Study, step: ConceptStep, run: Sequence[ConceptStep]) -> Panel:
    """How much each feature counts, for data whose plot cannot show that."""
    panel, spread = Panel(320, TALL), study.scaling.spread
    top, count = max((each.s * spread).max() for each in run) or 1, len(spread)
    axes = Axes((50, 70, 255, 290), np.array([0.5, 0]), np.array([count + 0.5, 1.05 * top]))
    axes.draw(panel, "scales", ("feature", ""), (min(count - 1, 4), 4))
    panel.axes.clear()
    panel.text("scales", (14, 52), "s: how much each feature counts", 18, MUTED, "start")
    edges, heights = (np.arange(count + 1) + 0.5).repeat(2), np.r_[0, (step.s * spread).repeat(2), 0]
    tip = f"largest: {study.data.feature_names[(step.s * spread).argmax()]}, {number(heights.max())}"
    panel.path("scales", axes(np.column_stack([edges, heights])), FAINT, 0, fill=INDIGO, closed=True, tip=tip)
    return panel
