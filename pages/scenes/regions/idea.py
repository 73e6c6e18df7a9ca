"""A region that touches every positive bag and no negative one, and how many there are to try.

Boxes here lie in the plane of the picture.
"""

import math

import numpy as np

from milcore.bags import Array, Progress
from pages.drawing import DOTS, Frame, Panel, Study, drawing
from pages.drawing.concept.plot import TALL, Plot, is_lettered, opening_frames, side_words
from pages.drawing.concept.rows import draw_bars, draw_column, draw_names, draw_tally
from pages.drawing.text import coloured, counted, raised, sentence
from pages.drawing.theme import FAINT, GREEN, INK, MUTED, PURPLE, Style

MOST_TRIED = 400
_WIDTH = 520
_CORNER = Style("", PURPLE, "diamond")
_GRID = (20, 50, 380)
"""The left, the top and the side of the square of candidates."""


def holds(corners: Array, points: Array) -> Array:
    (left, bottom), (right, top), (x, y) = *corners, points.T
    return (left <= x) & (x <= right) & (bottom <= y) & (y <= top)


def touched(study: Study, corners: Array) -> Array:
    """Mark the bags that have an instance in the box."""
    return np.logical_or.reduceat(holds(corners, study.xy), study.data.sizes.cumsum() - study.data.sizes)


def count_candidates(study: Study) -> int:
    return math.prod(study.data.sizes[study.is_positive].tolist())


def candidates(study: Study, progress: Progress) -> tuple[Array, Array, Array]:
    """List ways to pick an instance of each positive bag, their boxes, and the other bags that each touches.

    A pick is a row of positions in ``study.xy``. If there are too many ways, these are drawn at random.
    """
    sizes = study.data.sizes[study.is_positive]
    if count_candidates(study) <= MOST_TRIED:
        counts = np.arange(count_candidates(study))[:, None]
        picks = counts // (sizes.prod() // sizes.cumprod()) % sizes
    else:
        picks = np.random.default_rng(study.seed).integers(sizes, size=(MOST_TRIED, len(sizes)))
    picks += np.flatnonzero(study.owners[:, 1] == 0)[study.is_positive]
    boxes, wrong = np.stack([study.xy[picks].min(axis=1), study.xy[picks].max(axis=1)], axis=1), []
    for done, box in enumerate(boxes):
        progress(done / len(boxes))
        wrong.append(touched(study, box)[~study.is_positive].sum())
    return picks, boxes, np.array(wrong)


def first_box(study: Study) -> Array:
    """Return the first corners of the box that can be dragged."""
    axes = Plot.of(study).axes
    return axes.low + np.array([[0.2, 0.36], [0.5, 0.82]]) * (axes.high - axes.low)


def idea_frames(
    study: Study, corners: Array, tried: tuple[Array, Array, Array], picked: int | None
) -> list[Frame]:
    """Show the visitor's box, from two opposite ``corners``, and then the candidates."""
    plot, (positive, other), (picks, boxes, wrong) = Plot.of(study), side_words(study), tried
    own = np.sort(corners, axis=0)
    free = _boxed(plot, own, holds(own, study.xy), 0)
    for corner, place in enumerate(plot.axes(corners)):
        free.dot(f"corner {corner}", place, 9, _CORNER, id=corner, drag=True, layer=DOTS + 1)
    right = int((touched(study, own) == study.is_positive).sum())
    best = int(np.lexsort([np.ptp(boxes, axis=1).sum(axis=1), wrong])[0])
    first = int(np.argsort(wrong, kind="stable")[len(wrong) // 2])

    def candidate(number: int) -> Panel:
        marked = np.isin(np.arange(len(study.xy)), picks[number])
        marked |= holds(boxes[number], study.xy) & ~study.is_positive[study.owners[:, 0]]
        return _boxed(plot, boxes[number], marked, 17 if is_lettered(study) else 3)

    question = sentence("Is there a region that touches every {} bag, and no {} one?", positive, other)
    told = (
        "A {} touches a bag if <b>one instance</b> lies in it. This one gets <b>{:,} of {:,}</b> bags right."
    )
    tries = sentence(told, coloured("region", PURPLE), right, len(study.data))
    told = "To touch every {} bag, pick one instance from each and draw a box around them. "
    recipe = sentence(
        told + "This box also touches <b>{} that it should not</b>.",
        positive,
        counted(int(wrong[first]), "bag"),
    )
    shown = first if picked is None else picked
    total = count_candidates(study)
    clean = int((wrong == 0).sum())
    among = "Of those" if total <= MOST_TRIED else f"Of {MOST_TRIED} tried at random"
    fit = coloured(f"{clean or 'none'} {'keep' if clean > 1 else 'keeps'}", GREEN)
    counting = sentence(
        "There are <b>{} ways</b> to pick. {}, {} clear of the {} bags.", _in_words(total), among, fit, other
    )
    told = "This is the {} of those. Each further {} bag multiplies the ways, so real methods <b>search</b> "
    ending = sentence(told + "and do not try all.", "smallest" if clean else "best", positive)
    formula = _count_formula(study)
    grid = drawing([candidate(shown), _grid(wrong, shown)], "The candidates")
    return [
        *opening_frames(plot, question),
        Frame(
            tries, [drawing([free, _touches(study, own)], "A box")], hint="Drag its corners to get all right."
        ),
        Frame(recipe, [drawing([candidate(first), _touches(study, boxes[first])], "One candidate")]),
        Frame(counting, [grid], formula=formula, hint="Click a square to see its box."),
        Frame(ending, [drawing([candidate(best), _touches(study, boxes[best])], "Best")], formula=formula),
    ]


def _boxed(plot: Plot, corners: Array, marked: Array, pad: float) -> Panel:
    panel = plot.panel()
    plot.draw_box(panel, "box", corners, PURPLE, pad)
    plot.draw_bags(panel, marked)
    return panel


def _touches(study: Study, corners: Array) -> Panel:
    panel, hit = Panel(_WIDTH, TALL), touched(study, corners)
    left = draw_names(panel, study)
    panel.caption("touched", (left, 22), "touched by the box", 18)
    draw_bars(panel, study, hit.astype(float), left, left + 180)
    draw_column(panel, study, "touch", left + 230, np.where(hit, "yes", "no").tolist(), ())
    draw_tally(panel, study, hit, "bags")
    return panel


def _grid(wrong: Array, shown: int) -> Panel:
    panel, (left, top, side) = Panel(_WIDTH, TALL), _GRID
    columns = math.ceil(math.sqrt(len(wrong)))
    pitch = side / max(columns, 6)
    panel.caption("grid", (left, 22), "a square for each box", 18)
    for number, count in enumerate(wrong.tolist()):
        row, column = divmod(number, columns)
        cell = (left + column * pitch, top + row * pitch, pitch - 3, pitch - 3)
        panel.box(f"candidate {number}", cell, FAINT if count else GREEN, id=number)
        if number == shown:
            panel.box("shown", cell, colour=INK, width=3.5, layer=DOTS)
    for row, (words, colour) in enumerate([("works", GREEN), ("fails", MUTED)]):
        panel.heading(words, (left + side + 10, top + 12 + 30 * row), f"■ {words}", 19, colour)
    return panel


def _in_words(count: int) -> str:
    """Write a count, or the power of ten that it exceeds.

    >>> _in_words(256), _in_words(16**50)
    ('256', 'over 10⁶⁰')
    """
    return f"{count:,}" if count < 10**9 else f"over 10{raised(int(math.log10(count)))}"


def _count_formula(study: Study) -> str:
    sizes, count = study.data.sizes[study.is_positive], count_candidates(study)
    total = f"= {count}" if count < 10**9 else rf"\ge 10^{{{int(math.log10(count))}}}"
    if np.ptp(sizes):
        return rf"n_1 \cdot n_2 \cdots n_k {total} \qquad (k = {len(sizes)} \text{{ bags}})"
    return rf"n^k = {sizes[0]}^{{{len(sizes)}}} {total} \qquad (k \text{{ bags of }} n \text{{ instances}})"
