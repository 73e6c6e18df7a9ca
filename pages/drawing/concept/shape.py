"""A concept h with its scales s, drawn on a plot and beside it.

Data with more than two features is cut by the plane through h.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from milcore.bags import Array, unstack
from milcore.classify import ConceptStep, gaps, log_miss
from milcore.plan import DAYS_SINCE_1970
from pages.drawing.concept.plot import FEW_BAGS, TALL, UNCROWDED, Plot, look_of, sides
from pages.drawing.shapes import DOTS, Panel
from pages.drawing.study import Study
from pages.drawing.text import latex_number, tinted
from pages.drawing.theme import INDIGO, MUTED, NEGATIVE, POSITIVE, Style

H = "h"
"""The id of the star that can be dragged."""
NLDD_FORMULA = r"\text{NLDD} = " + " + ".join(
    [tinted(r"\textstyle\sum -\log p", POSITIVE), tinted(r"\textstyle\sum -\log (1 - p)", NEGATIVE)]
)
_HALF = np.sqrt(2 * np.log(2))
"""The standard deviations at which p = ½."""
_MOST_LINES = 100


def choices(study: Study, step: ConceptStep) -> tuple[Array, Array, Array]:
    """Return each bag's chosen instance, its p and its penalty. Unless the step names one, it is the best."""
    each = unstack(gaps(np.concatenate(study.data.bags), step.h, step.s), study.data.bags)
    chosen = np.array([gap.argmin() for gap in each]) if step.chosen is None else step.chosen
    own = np.array([gap[position] for gap, position in zip(each, chosen, strict=True)])
    return chosen, np.exp(-own), np.where(study.is_positive, own, -log_miss(own))


def p_formula(study: Study, step: ConceptStep) -> str:
    """Write p, with its numbers where they are few and in the units of the axes."""
    if len(step.h) > 2 or any(
        ruler.feature.transform or ruler.feature.kind == DAYS_SINCE_1970 for ruler in study.rulers
    ):
        s_d, h_d = tinted("s_d", INDIGO), tinted("h_d", INDIGO)
        return rf"p(x) = \exp\big(-\textstyle\sum_d {s_d}^2 (x_d - {h_d})^2\big)"

    def numeral(value: float, digits: int) -> str:
        written = latex_number(value, digits)
        return tinted(rf"(\text{{{written}}})" if "×" in written else written, INDIGO)

    terms = (
        rf"- {{{numeral(s, 2)}}}^2\,(x_{d} {'+' if h < 0 else '-'} {numeral(abs(h), 3)})^2"
        for d, (h, s) in enumerate(zip(step.h, step.s, strict=True), 1)
    )
    return rf"p(x) = \exp\big({' '.join(terms)}\big)"


def _covariance(plot: Plot, s: Array) -> Array:
    """Return the covariance of p. A feature that is scaled away stretches it far out of view."""
    study = plot.study
    values, directions = np.linalg.eigh(study.plane.project_covariance(2 * (s * study.scaling.spread) ** 2))
    longest = 6 * (plot.axes.high - plot.axes.low).max()
    return directions / np.maximum(values, longest**-2) @ directions.T


def draw_ellipse(
    panel: Panel, plot: Plot, step: ConceptStep, key: str, colour: str, width: float = 3
) -> None:
    """Draw the ring on which p = ½."""
    outline = plot.axes.ellipse(plot.study.draw(step.h), _covariance(plot, step.s), _HALF)
    panel.path(f"{plot.name} ellipse {key}", outline, colour, width, closed=True, clip=plot.axes.box)
    if plot.study.data.n_features > 2:
        panel.notes.append("The ring is a cut through h.")


def draw_star(
    panel: Panel, plot: Plot, h: Array, key: str, colour: str, radius: float = 12, **more: Any
) -> None:
    centre = plot.study.draw(h)
    if not plot.is_cut or plot.holds(centre):
        look = Style("", colour, "star")
        panel.dot(f"{plot.name} star {key}", plot.axes(centre), radius, look, layer=DOTS + 0.5, **more)


def draw_concept(panel: Panel, plot: Plot, step: ConceptStep, drag: bool = False) -> None:
    """Draw the star h, the shade p and its ellipse."""
    centre, covariance = plot.study.draw(step.h), plot.axes.covariance(_covariance(plot, step.s))
    place = plot.axes(centre, pinned=False)
    panel.glow(f"{plot.name} p", place, covariance, INDIGO, opacity=0.45, clip=plot.axes.box)
    draw_ellipse(panel, plot, step, H, INDIGO)
    is_tiny = np.linalg.eigvalsh(covariance)[1] < 25**2
    draw_star(panel, plot, step.h, H, INDIGO, 6 if is_tiny else 10, id=H, drag=drag, tip="the concept h")


def draw_choices(panel: Panel, plot: Plot, h: Array, chosen: Array) -> None:
    """Draw all bags, with a line from h to the instance that each has chosen."""
    study = plot.study
    marked = study.owners[:, 1] == chosen[study.owners[:, 0]]
    plot.draw_bags(panel, marked, drag=True)
    start, ends = plot.axes(study.draw(h)), plot.axes(study.apart[marked])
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
    """Return a close-up of a concept that is too small to be seen on the plot."""
    reach = 3.2 * np.sqrt(np.diag(_covariance(plot, step.s)))
    half = (plot.axes.high - plot.axes.low) / 2
    if plot.study.data.n_features != 2 or len(plot.study.xy) <= UNCROWDED or (reach / half).min() > 0.27:
        return None
    return plot.close_up(plot.study.draw(step.h), half * (reach / half).min(), (14, 70, 290, 290))


def close_up_panel(close: Plot, whole: Plot, whole_panel: Panel) -> Panel:
    """Draw an empty close-up, and mark its place on the whole plot."""
    panel, corners = Panel(320, TALL), np.array([close.axes.low, close.axes.high])
    close.axes.draw(panel, close.name, [replace(ruler, title="") for ruler in close.study.rulers], (4, 0))
    panel.caption("close-up", (14, 52), "close-up of the grey square", 18)
    whole.draw_box(whole_panel, "close-up", corners, MUTED, fill="none", width=1.5)
    return panel
