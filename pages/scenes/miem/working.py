"""One bag's E-step, worked out: prior × size × concepts for each cluster."""

from decimal import Decimal

import numpy as np

from milcore.cluster import Iteration
from pages.drawing import Panel
from pages.drawing.groups import cluster_letter
from pages.drawing.text import raised, shortened, tinted
from pages.drawing.theme import FAINT, INK, MUTED
from pages.scenes.miem.story import HEIGHT, Story, heading

WIDTH = 420
SPLIT = 0.8
"""A bag whose largest posterior is below this counts as split."""
_MOST_COLUMNS, _MOST_CONCEPTS = 3, 4


def from_logarithm(logarithm: float) -> str:
    """Write a product over many instances, which may be too small for a float.

    >>> from_logarithm(np.log(0.0125)), from_logarithm(-1000), from_logarithm(np.log(9.99e-37))
    ('0.0125', '5.1×10⁻⁴³⁵', '1.0×10⁻³⁶')
    """
    if logarithm > np.log(1e-4):
        return f"{np.exp(logarithm):.3g}"
    digits, power = f"{Decimal(logarithm).exp():.1e}".split("e")
    return f"{digits}×10{raised(power)}"


def percent(share: float) -> str:
    if not 0.001 <= share <= 0.999:
        return "<0.1%" if share < 0.001 else ">99.9%"
    return f"{share:.{0 if 0.01 < share < 0.99 else 1}%}"


def split_bags(iteration: Iteration) -> dict[int, str]:
    """Give the share in its likeliest cluster of each bag that is clearly split between clusters."""
    return {
        bag: f"{share:.0%}" for bag, share in enumerate(iteration.posteriors.max(axis=1)) if share < SPLIT
    }


def working_panel(story: Story, iteration: Iteration, when: str) -> Panel:
    """Multiply out the chosen bag's factors. ``when`` says which model the numbers come from."""
    trace, bag, model = story.model.trace_, story.bag, iteration.model
    counts, posterior = trace.summaries[bag], iteration.posteriors[bag]
    prior, size, concepts = (each[0] for each in model.log_factors(counts[None], trace.sizes[[bag]]))
    rows = [("prior", INK, [*map(from_logarithm, prior)])]
    if model.size_law:
        rows.append((f"× size {trace.sizes[bag]:,}", INK, [*map(from_logarithm, size)]))
    held = np.flatnonzero(counts >= 0.05)
    logs = np.log(model.concept_distributions)
    if len(held) > _MOST_CONCEPTS:
        held = np.sort(np.argsort(-counts)[: _MOST_CONCEPTS - 1])
    for k in held:
        label = f"× {shortened(story.styles[k].name, 10)}{raised(story.counts(bag)[k])}"
        rows.append((label, story.styles[k].colour, [*map(from_logarithm, counts[k] * logs[:, k])]))
    # Tiny parts of the other concepts count too, and the column must multiply out.
    if np.abs(rest := concepts - logs[:, held] @ counts[held]).max() > 0.01:
        rows.append(("× the others", MUTED, [*map(from_logarithm, rest)]))
    rows.append(("= product", INK, [*map(from_logarithm, prior + size + concepts)]))

    panel = heading(Panel(WIDTH, HEIGHT), "left title", f"{story.title}, {when}", 14)
    shown = np.sort(np.argsort(-(prior + size + concepts), kind="stable")[:_MOST_COLUMNS])
    column, step = min(120, 270 / len(shown)), min(46, 270 / len(rows))
    places = WIDTH - 20 - column * np.arange(len(shown))[::-1]
    end = 100 + step * len(rows)
    for row, (label, colour, _) in enumerate(rows):
        at, room = (14, 100 + step * row), WIDTH - 34 - column * len(shown)
        panel.text(f"factor {row}", at, label, 19, colour, "start", bold=colour != INK, room=room)
    panel.path("rule", [(14, end - 1.5 * step), (WIDTH - 20, end - 1.5 * step)], FAINT, 1.5)
    panel.heading("posterior", (14, end + 8), "posterior", 21)
    for x, cluster in zip(places, shown, strict=True):
        panel.text(f"head {cluster}", (x, 58), f"in {cluster_letter(cluster)}", 21, INK, "end", bold=True)
        for row, (_, colour, values) in enumerate(rows):
            at = (x, 100 + step * row)
            panel.text(f"factor {row} {cluster}", at, values[cluster], 20, colour, "end", room=column - 6)
        wins = cluster == posterior.argmax()
        words, ink = percent(posterior[cluster]), INK if wins else MUTED
        panel.text(f"posterior {cluster}", (x, end + 8), words, 27, ink, "end", bold=wins, room=column - 6)
    if len(shown) < len(posterior):
        panel.notes.append(f"The table has the likeliest {len(shown)} of {len(posterior)} clusters.")
    return panel


def _latex(logarithm: float, digits: int = 3) -> str:
    is_plain = logarithm > np.log(1e-4)
    return f"{np.exp(logarithm):.{digits}g}" if is_plain else f"(10^{{{logarithm / np.log(10):.0f}}})"


def working_formula(story: Story, iteration: Iteration) -> str:
    """Write the product for the bag's likeliest cluster."""
    trace, bag, model = story.model.trace_, story.bag, iteration.model
    cluster = iteration.posteriors[bag].argmax()
    size = model.log_size_probabilities(trace.sizes[[bag]])[0, cluster]
    factors = [rf"\underset{{\text{{prior}}}}{{{model.weights[cluster]:.2f}}}"]
    if model.size_law:
        factors.append(rf"\underset{{\text{{size}}}}{{{_latex(size)}}}")
    parts = zip(model.concept_distributions[cluster], story.counts(bag), story.styles, strict=True)
    factors += [
        tinted(rf"{{{_latex(np.log(p), 2)}}}^{{{n}}}", style.colour) for p, n, style in parts if n != "0"
    ]
    return rf"P(\text{{{cluster_letter(cluster)}}} \mid o) \propto " + r" \times ".join(factors)
