"""The Matching page: where the costs come from, and the player that steps through them."""

import numpy as np
import streamlit as st

from milcore.distances import explain
from milcore.distances.transport import matching_costs
from milcore.matching import hungarian_steps, pad_to_square, parse_matrix, steps_to_latex
from milcore.matching.narration import PSEUDOCODE, Narration
from pages.kit.computing.compute import compute
from pages.kit.data.edits import dragger
from pages.kit.data.study import Study
from pages.kit.drawing.figure import Frame
from pages.kit.drawing.pair import link_traces, pair_figure, pair_sentence
from pages.kit.drawing.stage import Handler, player, plot
from pages.kit.layout.messages import say, unsuited
from pages.kit.layout.page import prose
from pages.kit.settings import controls, view
from pages.kit.settings.distance_choice import ChosenDistance
from pages.parts.matching.figures import bag_steps, typed_steps

LARGEST = 32
"""The most rows or columns that can be stepped through."""


def choose_small_pair(study: Study) -> tuple[int, int]:
    """Call it inside a ``control_row``. The default is two small bags, of unequal size if possible."""
    sizes = study.data.sizes
    first = int(np.abs(sizes - 5).argmin())
    misfit = np.abs(sizes - 6) + 3.0 * (sizes == sizes[first])
    misfit[first] = np.inf
    return (
        controls.select_bag(study, "a", "Bag A", first, width=140),
        controls.select_bag(study, "b", "Bag B", int(misfit.argmin()), width=140),
    )


def step_through_bags(
    study: Study, a: int, b: int, chosen: ChosenDistance, rounded: bool
) -> Narration | None:
    """None where the bags are too large for steps, and only the result is shown."""
    drag, sizes = dragger(study), study.data.sizes[[a, b]]
    if sizes.max() > LARGEST:
        _show_result(study, a, b, chosen, drag)
        return None
    story, steps = compute(
        study, "Matching the bags", _match, study, a, b, rounded, bool(drag), **chosen.params
    )
    _play(story, steps, drag)
    return story


def step_through_text(text: str, penalty: float) -> Narration:
    cost = parse_matrix(text)
    if max(cost.shape) > LARGEST:
        unsuited(f"The matrix is {len(cost)} × {cost.shape[1]}. Steps are shown up to {LARGEST} × {LARGEST}.")
    story = Narration(hungarian_steps(pad_to_square(cost, penalty)), cost.shape)
    _play(story, typed_steps(story), None)
    return story


def _match(
    study: Study, a: int, b: int, rounded: bool, drag: bool, ground: str, penalty: float | None = None
) -> tuple[Narration, list[Frame]]:
    first, second = study.bags[a], study.bags[b]
    names = [[f"{letter}{i + 1}" for i in range(len(bag))] for letter, bag in (("a", first), ("b", second))]
    cost = matching_costs(first, second, ground=ground, penalty=penalty)
    story = Narration(hungarian_steps(cost), (len(first), len(second)), *names)
    if rounded and story.is_rounded:
        story = Narration(hungarian_steps(cost.round(max(story.decimals - 1, 0))), story.shape, *names)
    return story, bag_steps(study, a, b, story, ground, penalty is None and ground != "cosine", drag)


def _play(story: Narration, steps: list[Frame], drag: Handler) -> None:
    index = player(
        steps,
        "matching",
        columns=(39, 35, 26),
        areas=("0 1 side", "0 1 2"),
        pseudocode=list(PSEUDOCODE.values()),
        pace=2.0 if len(steps) < 25 else 0.6,
        on_drag=drag,
    )
    step, last = story.steps[index], story.steps[-1]
    view.publish(
        value=last.lower_bound,
        assignment=last.assignment,
        rounds=sum(step.kind == "adjust" for step in story.steps),
        n=len(step.matrix),
        n_steps=len(steps),
        kind=step.kind,
        bound=step.lower_bound,
        lines=step.n_lines,
        delta=step.delta,
        penalties=sum(
            story.steps[0].matrix[i, j] for i, j in last.pairs if i >= story.shape[0] or j >= story.shape[1]
        ),
    )
    with prose("latex"):
        st.download_button(
            "This run as LaTeX",
            lambda: steps_to_latex(
                story.steps, story.shape, row_names=story.row_names, column_names=story.column_names
            ),
            "hungarian.tex",
            "application/x-tex",
            key="download-latex",
            on_click="ignore",
            icon=":material/download:",
        )


def _show_result(study: Study, a: int, b: int, chosen: ChosenDistance, drag: Handler) -> None:
    found = compute(
        study, "Matching the bags", explain, study.bags[a], study.bags[b], "matching", **chosen.params
    )
    view.publish(value=found.value)
    say("{}", pair_sentence(study, a, b, "Matching", "matching", found))
    links = link_traces(study, a, b, found, chosen.params["ground"])
    plot(pair_figure(study, a, b, links, drag=bool(drag), height=350), "matched", on_drag=drag)
