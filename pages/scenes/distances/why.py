"""Why the winner flips: the links of a positive pair beside those of a mixed pair, as sorted bars."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median

import numpy as np
from markupsafe import Markup

from milcore.distances import Explanation, explain
from pages.common import Compute
from pages.common.distance import ChosenDistance
from pages.drawing import Frame, Panel, drawing
from pages.drawing.links import Pair, small_pair
from pages.drawing.text import coloured, number, sentence
from pages.drawing.theme import FAINT, GOLD, INDIGO, MUTED, fade
from pages.scenes.distances.problems import Problem, measured, typical_pairs

_MOST_BARS = 80
_BAGS, _LINKS, _BARS, _SHORTEST, _MEANS = range(5)


@dataclass(frozen=True)
class Case:
    """A positive bag with another, and with a bag of another class."""

    title: str
    pairs: Sequence[Pair]
    links: Sequence[Explanation]

    @property
    def shortest(self) -> list[float]:
        return [min(link.length for link in each.links) for each in self.links]


def typical_case(problem: Problem, minmin: ChosenDistance, compute: Compute) -> Case:
    """Find two typical pairs of bags, and their meanmin links. Only the search samples large bags."""
    study, ground = problem.study, minmin.ground
    typical = compute("Choosing two bags", typical_pairs, measured(study, minmin, compute), ground)
    seconds = minmin.seconds(study.data[list(typical[0])])
    links = [
        compute("Finding the links", explain, study.bags[a], study.bags[b], ground=ground, seconds=seconds)
        for a, b in typical
    ]
    return Case(problem.title, [Pair(study, a, b, ground) for a, b in typical], links)


def why_frames(cases: Sequence[Case]) -> list[Frame]:
    """Take the first case through all stages, and any other through its links and its means."""
    first, label = cases[0], "The links of two pairs of bags, as sorted bars"
    told = [
        sentence(
            "<b>{}.</b> A good distance is small for the first pair, and large for the second.", first.title
        ),
        sentence("Link each instance to its nearest in the other bag. <b>Where do the two pairs differ?</b>"),
        sentence("Stand the links side by side, from the shortest to the longest."),
        sentence("minmin sees only {}: {}.", coloured("the shortest", GOLD), _against(first.shortest)),
        _moral(first),
    ]
    steps = [(words, first, stage) for stage, words in enumerate(told)]
    for case in cases[1:]:
        ask = "<b>{}.</b> Every bag has instances in the middle. Where do the pairs differ now?"
        steps += [(sentence(ask, case.title), case, _LINKS), (_moral(case), case, _MEANS)]
    return [
        Frame(words, [drawing([_panel(case, side, stage) for side in (0, 1)], label)])
        for words, case, stage in steps
    ]


def _ratio(values: Sequence[float]) -> float:
    return values[1] / values[0] if values[0] else np.inf if values[1] else 1


def _against(values: Sequence[float]) -> Markup:
    return sentence("<b>{}</b> against <b>{}</b>", *(number(value, 2) for value in values))


def _moral(case: Case) -> Markup:
    means = [each.value for each in case.links]
    by_one, by_all = _ratio(case.shortest), _ratio(means)
    weaker, stronger = sorted((by_one, by_all))
    lesson = "Both tell these pairs apart." if stronger > 1.25 else "Neither tells these two pairs apart."
    # A distance that doubles from one pair to the other misses nothing, however much better the other is.
    if stronger > 1.25 and weaker < 2:
        if by_one > 1.4 * by_all or by_all <= 1.25:
            lesson = "The shortest link differs most, and the mean drowns it among the others."
        elif by_all > 1.4 * by_one or by_one <= 1.25:
            # A rare population raises the mean too, but leaves the median link as it is.
            by_most = _ratio([median(link.length for link in each.links) for each in case.links])
            lesson = f"{'Most' if by_most > 1.25 else 'The long'} links differ, and the shortest misses that."
    told = (coloured("minmin", GOLD), _against(case.shortest), coloured("meanmin", INDIGO), _against(means))
    factors = f" That is a factor of {by_one:.1f} against {by_all:.1f}."
    if not np.isfinite(by_one + by_all):
        factors = ""
    return sentence("{} gives {}, and {} {}.{} <b>{}</b>", *told, factors, lesson)


def _panel(case: Case, side: int, stage: int) -> Panel:
    pair, links, panel = case.pairs[side], case.links[side].links, Panel(600)
    styles = [pair.study.style_of(bag) for bag in (pair.a, pair.b)]
    title = f"■ {styles[0].name} with ● {styles[1].name}"
    panel.heading(f"title {side}", (12, 22), title, 23)
    box = (12, 56, 280, 280) if stage >= _BARS else (110, 46, 395, 395)
    axes = small_pair(panel, pair, box, f"pair {side}", (styles[0].colour, styles[1].colour))
    if stage == _BAGS:
        return panel
    starts, ends = map(axes, pair.ends(case.links[side]))
    order = np.argsort([link.length for link in links], kind="stable")
    shown = order[np.linspace(0, len(order) - 1, min(len(order), _MOST_BARS)).round().astype(int)]
    longest = max(link.length for each in case.links for link in each.links) or 1
    left, floor, pitch, tall = 318, 400, 262 / len(shown), 330 / longest
    if len(shown) < len(links):
        panel.notes.append(f"The bars show {len(shown)} evenly spaced links of each pair.")
    for rank, at in enumerate(shown):
        is_lit = stage >= _SHORTEST and links[at].length <= case.shortest[side]
        colour, key, x = GOLD if is_lit else MUTED, f"link {side} {at}", left + pitch * (rank + 0.5)
        if stage == _LINKS:
            panel.line(key, starts[at], ends[at], colour, 2.5, layer=2.2)
            continue
        trace, width, layer = (GOLD, 4, 2.2) if is_lit else (FAINT, 1.5, 1)
        panel.path(f"{key} trace", [starts[at], ends[at]], trace, width, layer=layer)
        top = (x, floor - max(tall * links[at].length, 1))
        panel.line(
            key, (x, floor), top, colour, 0.75 * min(pitch, 22), flat=True, delay=0.8 * rank / len(shown)
        )
    if stage >= _BARS:
        panel.path(f"floor {side}", [(left, floor), (left + 262, floor)], FAINT, 1.5)
    if stage >= _SHORTEST:
        panel.heading(
            f"shortest {side}", (left, floor + 22), f"minmin {number(case.shortest[side], 2)}", 22, GOLD
        )
        if len(links) > 1:
            panel.dot(f"ring {side}", (starts[order[0]] + ends[order[0]]) / 2, 20, GOLD, hollow=True)
    if stage == _MEANS:
        mean = case.links[side].value
        level = floor - tall * mean
        panel.line(f"mean {side}", (left, level), (left + 262, level), fade(INDIGO, 0.9), 3, layer=2)
        panel.heading(f"mean {side}", (left, level - 17), f"meanmin {number(mean, 2)}", 22, INDIGO, halo=True)
    return panel
