"""Instance Bayes: each instance's evidence, added up."""

import numpy as np
from markupsafe import Markup

from milcore.bags import Array
from milcore.classify import Evidence
from pages.drawing import Axes, Frame, Panel, Study, drawing
from pages.drawing.cards import draw_image, draw_legend, outline
from pages.drawing.charts import draw_crowd, draw_for_and_against
from pages.drawing.crowding import spread
from pages.drawing.text import coloured, counted, sentence, shortened
from pages.drawing.theme import INK, INSTANCE, MUTED, Style

_ONE_BY_ONE, _MOST_BARS, _MOST_DOTS = 2, 60, 300
_TERMS = {
    "product": "its evidence",
    "max": "its evidence if that is the bag's strongest",
    "mean": "its posterior over the bag's size",
    "vote": "its vote over the bag's size",
}
_PRODUCT = r"P(c \mid B) \propto P(c) \prod_{x \in B} \frac{P(c \mid x)}{P_\text{instances}(c)}"


def plane_axes(study: Study) -> Axes:
    return Axes.around(study.xy, (62, 34, 440, 370))


def evidence_frames(
    study: Study, shading: Array | None, bag: int, evidence: Evidence, combiner: str, verdict: Markup
) -> list[Frame]:
    """Add up one bag's evidence, over the ``shading`` of the plane where that is the whole space."""
    own, rival = (study.styles[study.classes.index(label)] for label in (evidence.label, evidence.rival))
    names = [coloured(shortened(style.name, 32), style.colour) for style in (own, rival)]
    totals, size = evidence.start + np.r_[0, evidence.terms.cumsum()], len(evidence.terms)
    axes, bare = plane_axes(study), Panel(530)
    axes.draw(bare, "plot", study.rulers)
    draw_legend(bare, "classes", (62, 14), (own, rival), 440, symbols=False)
    crowded, shaded = bare.copy(), bare.copy()
    draw_crowd(crowded, study, axes, 0.7)
    if shading is not None:
        draw_for_and_against(shaded, axes, shading)

    def frame(words: Markup, count: int) -> Frame:
        plot = _with_bag(shaded.copy(), study, bag, axes, evidence.terms[:count], own, rival)
        figure = drawing(
            [plot, _waterfall(totals, count, own, rival)], "A bag's instances, and their evidence"
        )
        return Frame(words, [figure], formula=_PRODUCT if combiner == "product" else "")

    ask = "No one has named the concepts. So let every instance <b>inherit its bag's label</b>. "
    frames = [
        Frame(sentence(ask + "Can a classifier learn from that?"), [drawing([crowded], "All instances")])
    ]
    if shading is not None:
        told = "It learns where an instance speaks for {} and where for {}. Where they mix, "
        figure = drawing([shaded], "An instance's evidence at each place")
        frames.append(Frame(sentence(told + "its evidence is weak.", *names), [figure]))
    origin = "the prior log odds" if combiner == "product" else "minus a threshold from training"
    told = "Bag {} starts at {}, {}. Each instance adds {}."
    frames.append(frame(sentence(told, study.names[bag], origin, _signed(totals[0]), _TERMS[combiner]), 0))
    for count in range(1, min(_ONE_BY_ONE, size - 1) + 1):
        values = _signed(evidence.terms[count - 1]), _signed(totals[count])
        frames.append(frame(sentence("Instance {} adds <b>{}</b>, which makes {}.", count, *values), count))
    last = sentence(
        "With {} the score is <b>{}</b>. {}", counted(size, "instance"), _signed(totals[-1]), verdict
    )
    return [*frames, frame(last, size)]


def _with_bag(
    panel: Panel, study: Study, bag: int, axes: Axes, terms: Array, own: Style, rival: Style
) -> Panel:
    places = axes(study.points[bag])
    panel.path("bag", outline(places), INK, 1.5, closed=True, dashed=True)
    if len(places) > _MOST_DOTS:
        panel.cloud("bag", places[:20_000], 1.5, INSTANCE)
        return panel
    looks = {1: Style("", own.colour, "triangle-up"), -1: Style("", rival.colour, "triangle-down")}
    for instance, place in enumerate(spread(places, 8, 16)):
        term = terms[instance] if instance < len(terms) else 0
        radius, delay = 5 + 8 * abs(term) / (np.abs(terms).max(initial=0) or 1), 1.5 * instance / len(places)
        look = looks.get(int(np.sign(term)), INSTANCE)
        panel.dot(f"instance {instance}", place, radius, look, group=f"term {instance}", delay=delay)
        if study.image_side:
            draw_image(
                panel,
                f"image {instance}",
                (place[0] + 10, place[1] - 22, 44, 44),
                study,
                study.data[bag][instance],
            )
    axes.note_outliers(panel, study.points[bag])
    return panel


def _waterfall(totals: Array, count: int, own: Style, rival: Style) -> Panel:
    """Draw a bar for each term, which begins where the last one ended."""
    panel, size = Panel(600), len(totals) - 1
    ends = np.unique(np.linspace(0, size, min(size, _MOST_BARS) + 1).round().astype(int))
    low, high = min(totals.min(), 0), max(totals.max(), 0)
    margin = 0.14 * (high - low or 1)
    axes = Axes(
        (62, 34, 520, 370), np.array([-0.7, low - margin]), np.array([1.12 * len(ends), high + margin])
    )
    together = f", {size / (len(ends) - 1):.3g} to a bar" if size > _MOST_BARS else ""
    axes.draw(panel, "sum", (f"the start, and then each instance{together}", "score"), (0, 5))
    panel.path("zero", axes([[-1, 0], [2 * len(ends), 0]]), INK, 1.5)
    for style, arrow, y in ((own, "▲", 50), (rival, "▼", 390)):
        panel.heading(arrow, (70, y), f"{arrow} {style.name}", 17, style.colour, halo=True, room=300)
    reached = totals[ends[ends <= count]]
    for bar, (before, after) in enumerate(zip(np.r_[0, reached[:-1]], reached, strict=True)):
        colour = MUTED if bar == 0 else own.colour if after > before else rival.colour
        start, end = axes([[bar, before], [bar, after]])
        delay, width = 1.5 * bar / len(ends) if count == size else 0, min(0.8 * axes.scale[0], 40)
        panel.line(f"bar {bar}", start, end, colour, width, flat=True, delay=delay, group=f"term {bar - 1}")
    place = axes([len(reached) - 0.4, reached[-1]])
    panel.heading("total", place, _signed(totals[count]), 22, halo=True)
    return panel


def _signed(value: float) -> str:
    return f"{value:+.2f}".replace("-", "−")
