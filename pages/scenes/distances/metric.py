"""Is it a metric? Each property on a few bags: a counter-example, or the worst case in the current data."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from markupsafe import Markup

from milcore.bags import BagSet, Progress
from milcore.distances import (
    COMPARED,
    DISTANCES,
    GROUNDS,
    Explanation,
    Violations,
    explain,
    find_violations,
    metric_properties,
)
from pages.common.distance import ChosenDistance
from pages.drawing import Axes, Frame, Panel, Study, drawing
from pages.drawing.crowding import crowded_radius
from pages.drawing.links import Pair, draw_links
from pages.drawing.study import make_study
from pages.drawing.text import coloured, number, sentence
from pages.drawing.theme import FAINT, GREEN, INK, RED
from pages.scenes.distances.triangle import LOOKS, START, puzzle

TITLES = {
    "symmetry": "Symmetry",
    "reflexivity": "Reflexivity",
    "identity": "Identity",
    "triangle": "Triangle inequality",
}
STATEMENTS = {
    "symmetry": "d(A, B) = d(B, A)",
    "reflexivity": "d(A, A) = 0",
    "identity": "d(A, B) = 0 only if A = B",
    "triangle": "d(A, C) ≤ d(A, B) + d(B, C)",
}
_MOST_BAGS = 200
_CASES = {"symmetry": "pairs", "reflexivity": "bags", "identity": "pairs", "triangle": "triples"}


@dataclass(frozen=True)
class Trial:
    """One property, tried on the bags A, B and C of a study."""

    holds: bool
    is_broken_here: bool
    note: str
    study: Study
    bags: Sequence[int]
    distances: Sequence[Explanation]


def search(study: Study, chosen: ChosenDistance, progress: Progress) -> dict[str, Violations]:
    """Look for violations among evenly spaced bags, and name them by their positions in the study."""
    stride = search_stride(study)
    found = find_violations(study.bags[::stride], chosen.metric, progress=progress, **chosen.on(study).params)
    return {
        name: replace(each, worst=tuple(stride * at for at in each.worst)) for name, each in found.items()
    }


def search_stride(study: Study) -> int:
    """Return how far apart the searched bags are, so that there are not too many."""
    return -(-len(study.data) // _MOST_BAGS)


def try_properties(study: Study, chosen: ChosenDistance, worst: Mapping[str, Violations]) -> dict[str, Trial]:
    """Try each property on the study's ``worst`` case if it has one, and otherwise on a small example."""
    trials = {}
    for name, verdict in metric_properties(chosen.metric, **chosen.params).items():
        if name in worst and worst[name].count:
            own, bags, broken, params = study, worst[name].worst, True, chosen.on(study).params
            named = (f"{letter} is bag {study.names[bag]}" for letter, bag in zip("ABC", bags, strict=False))
            note = f"{', '.join(named)}."
        else:
            own = make_study(BagSet(verdict.bags or np.reshape(START, (3, -1, 2))), scale=None)  # type: ignore[arg-type]
            bags, broken, note = tuple(range(len(own.bags))), bool(verdict.bags), verdict.note
            params = chosen.params
        found = [
            explain(own.bags[bags[i]], own.bags[bags[j]], chosen.metric, **params) for i, j in COMPARED[name]
        ]
        trials[name] = Trial(verdict.holds, broken, note, own, bags, found)
    return trials


def metric_frames(
    chosen: ChosenDistance,
    trials: Mapping[str, Trial],
    found: Mapping[str, Violations],
    places: Sequence[float],
) -> list[Frame]:
    """Draw the question, with three bags at these places to drag, and then each property's trial."""
    ground = GROUNDS[chosen.ground]
    flaw = "" if ground.is_metric else f" Its ground distance, {ground.title}, is itself no metric."
    words = sentence(
        "A metric obeys four rules, and search indexes rely on them. <b>Does {}?</b>{}", chosen.title, flaw
    )
    board, verdict = puzzle(chosen, places, trials["triangle"].holds)
    figure = drawing([_checklist(trials, found, 0), *board], "Four rules, and three bags to try the last on")
    frames = [
        Frame(
            verdict or words, [figure], hint="Drag the points to make the direct way longer than the detour."
        )
    ]
    for count, (name, trial) in enumerate(trials.items(), 1):
        words = _comparison(name, trial)
        if count == len(trials):
            is_metric = all(each.holds for each in trials.values())
            on_all = " on all data" if "penalty" in chosen.params else ""
            words += sentence(
                " <b>{} is {}.</b>", chosen.title, "a metric" if is_metric else f"not a metric{on_all}"
            )
        panels = [_checklist(trials, found, count), *_pictures(name, trial, ground.name)]
        frames.append(Frame(words, [drawing(panels, f"{TITLES[name]}, tried on a few bags")]))
    return frames


def _digits(trial: Trial) -> int:
    """Return enough digits to tell the two sides of a narrow inequality apart."""
    *others, last = (each.value for each in trial.distances)
    return next((digits for digits in range(3, 12) if number(last, digits) != number(sum(others), digits)), 3)


def _comparison(name: str, trial: Trial) -> Markup:
    terms = [
        sentence("d({}, {})", *(coloured(LOOKS[role].name, LOOKS[role].colour) for role in pair))
        for pair in COMPARED[name]
    ]
    values = [each.value for each in trial.distances]
    written, broken = [number(value, _digits(trial)) for value in values], trial.is_broken_here
    if name == "triangle":
        template = (
            "The direct way, {2} = {3}, is "
            + ("<b>longer</b>" if broken else "no longer")
            + " than the detour, {0} + {1} = {4}."
        )
        told = sentence(template, *terms, written[2], number(sum(values[:2]), _digits(trial)))
    elif name == "symmetry":
        told = sentence(
            "{} = {}, {} {} = {}.", terms[0], written[0], "but" if broken else "and", terms[1], written[1]
        )
    elif name == "reflexivity":
        told = sentence("A bag lies {} from itself{}.", written[0], ", not 0" if broken else "")
    else:
        told = sentence("These bags differ, {} {} = {}.", "yet" if broken else "and", terms[0], written[0])
    return sentence(
        "<b>{} {}.</b> {} {}", TITLES[name], "holds" if trial.holds else "fails", told, trial.note
    )


def _checklist(trials: Mapping[str, Trial], found: Mapping[str, Violations], count: int) -> Panel:
    panel = Panel(390, is_aside=True)
    for row, (name, trial) in enumerate(trials.items()):
        top, is_known = 10 + 108 * row, row < count
        panel.tile(name, (4, top, 366, 98), row == count - 1)
        panel.heading(name, (18, top + 22), TITLES[name], 21)
        panel.caption(f"{name} rule", (18, top + 50), STATEMENTS[name], 19, INK)
        mark, colour = (("✓", GREEN) if trial.holds else ("✗", RED)) if is_known else ("?", FAINT)
        panel.text(f"{name} mark", (340, top + 36), mark, 36, colour, bold=True)
        if is_known and found:
            cases = f"{found[name].checked:,} {_CASES[name]} in the data"
            seen = f"broken by {found[name].count:,} of {cases}"
            if not trial.holds and not found[name].count:
                seen = f"can fail, though not for the {cases}"
            panel.caption(f"{name} seen", (18, top + 78), seen, 15, tip=f"Among {_MOST_BAGS} bags at most.")
    return panel


def _pictures(name: str, trial: Trial, ground: str) -> list[Panel]:
    """Draw a panel for each distance that the property compares."""
    study, compared = trial.study, COMPARED[name]
    width = min(810 / len(compared), 520)
    pairs = [Pair(study, trial.bags[i], trial.bags[j], ground) for i, j in COMPARED[name]]
    ends = [side for pair, each in zip(pairs, trial.distances, strict=True) for side in pair.ends(each)]
    around, panels = np.vstack([*(study.points[bag] for bag in trial.bags), *ends]), []
    axes = Axes.around([around.min(axis=0), around.max(axis=0)], (8, 70, width - 16, 320), margin=0.16)
    for place, (roles, pair, found) in enumerate(zip(compared, pairs, trial.distances, strict=True)):
        panel, key = Panel(width), f"trial {place}"
        axes.draw(panel, key, ticks=(0, 0))
        for role, bag in enumerate(trial.bags[: 1 + np.max(compared)]):
            _draw_bag(panel, axes(study.points[bag]), role, f"{key} {role}", 1 if role in roles else 0.2)
        draw_links(panel, pair, axes, found, name=f"{key} link", width=2.2)
        title = f"d({'ABC'[roles[0]]}, {'ABC'[roles[1]]}) = {number(found.value, _digits(trial))}"
        panel.text(key, (width / 2, 44), title, 25, bold=True)
        panels.append(panel)
    return panels if len(compared) > 1 else [*panels, Panel(810 - width, 0)]


def _draw_bag(panel: Panel, places: np.ndarray, role: int, key: str, opacity: float) -> None:
    """Draw a bag. A small one's marks grow from A to C, so that bags which share a point all stay visible."""
    look, (distinct, counts) = LOOKS[role], np.unique(places.round(1), axis=0, return_counts=True)
    if len(distinct) > 4:
        panel.cloud(
            key, distinct[:3000], crowded_radius(distinct, 7 - 1.5 * role), look.colour, opacity=opacity
        )
        return
    for position, (place, count) in enumerate(zip(distinct, counts, strict=True)):
        panel.dot(f"{key} {position}", place, (8, 13, 15)[role], look, hollow=role > 0, opacity=opacity)
        words = f"{count:,} × {look.name}" if count > 1 else look.name
        panel.label(f"{key} {position}", place, words, 18, look.colour, 17, opacity=opacity)


def overview(choices: Sequence[ChosenDistance]) -> str:
    """Tabulate the distances' properties and costs in Markdown."""
    titles = " | ".join(TITLES.values())
    lines = [f"| Distance | {titles} | Cost of a pair |", "|---" * (len(TITLES) + 2) + "|"]
    for choice in choices:
        verdicts = metric_properties(choice.metric, **choice.params).values()
        marks = " | ".join("✓ holds" if each.holds else ":red[**✗ fails**]" for each in verdicts)
        cost = DISTANCES[choice.metric].cost.replace("|", r"\vert ")
        lines.append(f"| {choice.title} | {marks} | ${cost}$ |")
    return "\n".join(lines)
