"""The Distances page: which metric properties a distance has, in general and in the current data."""

import numpy as np
import streamlit as st
from markupsafe import Markup

from milcore.bags import BagSet, DataError, Progress
from milcore.distances import DISTANCES, GROUNDS, estimated_seconds, find_violations, metric_properties
from milcore.distances.properties import PROPERTIES, Verdict
from milcore.distances.violations import Violations
from pages.kit.computing.compute import compute
from pages.kit.data.study import Study, make_study
from pages.kit.drawing.figure import Figure
from pages.kit.drawing.stage import plot
from pages.kit.drawing.text import sentence
from pages.kit.layout.messages import md, say
from pages.kit.layout.page import control_row, details, prose
from pages.kit.settings import controls, view
from pages.kit.settings.distance_choice import METRIC_TITLES, ChosenDistance, with_settings
from pages.parts.distances.metric_figures import broken_property

_MOST_BAGS = 200
_UNASKED_SECONDS = 1
_CASES = {"symmetry": "pairs", "reflexivity": "bags", "identity": "pairs", "triangle": "triples"}


def show_metric_properties(study: Study, chosen: ChosenDistance) -> None:
    st.header("Is it a metric?", anchor="metric")
    ground = GROUNDS[chosen.params["ground"]]
    with control_row("properties"):
        options = {"chosen": f"As above: {METRIC_TITLES[chosen.metric]}", **METRIC_TITLES}
        if (metric := controls.select("check", "Distance to check", options, width=220)) != "chosen":
            chosen = with_settings(metric, ground.name)
        cases = {"example": "Counter-examples", "data": "The worst cases in the current data"}
        from_data = controls.select("case", "Draw", cases, buttons=True) == "data"
    verdicts = compute(None, "Checking the properties", metric_properties, chosen.metric, **chosen.params)
    found = _search(study, chosen, insist=from_data)
    failing = [name for name, verdict in verdicts.items() if not verdict.holds]
    view.publish(fails=failing, **{f"{name}_violations": each.count for name, each in found.items()})

    lacks = " and ".join(PROPERTIES[name].title.lower() for name in failing)
    say(
        "With {} ground distance{}, {} <b>{}</b>{}.",
        ground.title,
        "" if ground.is_metric else ", which is itself no metric",
        chosen.title,
        "is not a metric" + " on all data" * ("penalty" in chosen.params) if failing else "is a metric",
        f": it breaks {lacks.replace('triangle', 'the triangle')}" * bool(failing),
    )
    st.markdown(_table(verdicts, found))
    if from_data and not any(each.count for each in found.values()):
        say("None of the bags searched breaks a property, which proves nothing about other bags.")
    for name in PROPERTIES:
        drawn = _worst_case(study, name, found[name], chosen) if from_data and found else None
        if not from_data and verdicts[name].bags:
            drawn = compute(
                None, "Drawing a counter-example", _counter_example, name, chosen.metric, **chosen.params
            )
        if drawn:
            say(
                "<b>{}:</b> {} {}", PROPERTIES[name].title, drawn[0], "" if from_data else verdicts[name].note
            )
            plot(drawn[1], name, columns=(1, 1, 1), areas=("0 1 2",))
    with prose("reflexive"):
        if chosen.metric == "minmin":
            st.caption(
                "Where the slides call single link “not reflexive”, they mean identity: minmin(A, A) is 0."
            )
    with details("All distances, their properties and their cost"):
        st.markdown(
            compute(
                None, "Checking the properties", _overview, [with_settings(m, ground.name) for m in DISTANCES]
            )
        )


def _search(study: Study, chosen: ChosenDistance, insist: bool) -> dict[str, Violations]:
    """Empty where the search is too long to run unasked."""
    share = min(1, _MOST_BAGS / len(study.data)) ** 2
    seconds = 2 * share * estimated_seconds(study.data, chosen.metric, chosen.params["ground"])
    if seconds > _UNASKED_SECONDS and not insist:
        return {}
    try:
        return compute(
            study,
            "Searching for violations",
            _violations,
            study,
            chosen.metric,
            seconds=seconds,
            **chosen.params,
        )
    except DataError as error:
        st.info(md(error), icon=":material/info:")
        return {}


def _violations(study: Study, metric: str, progress: Progress, **params: object) -> dict[str, Violations]:
    searched = np.sort(np.random.default_rng(0).permutation(len(study.bags))[:_MOST_BAGS])
    found = find_violations([study.bags[bag] for bag in searched], metric, progress=progress, **params)
    return {
        name: Violations(each.checked, each.count, tuple(searched[list(each.worst)].tolist()))
        for name, each in found.items()
    }


def _counter_example(name: str, metric: str, **params: object) -> tuple[Markup, list[Figure]]:
    bags = metric_properties(metric, **params)[name].bags or []
    return broken_property(make_study(BagSet(bags), scale=None), range(len(bags)), name, metric, **params)


def _worst_case(
    study: Study, name: str, found: Violations, chosen: ChosenDistance
) -> tuple[Markup, list[Figure]] | None:
    if not found.count:
        return None
    told, figures = compute(
        study, "Finding the links", broken_property, study, found.worst, name, chosen.metric, **chosen.params
    )
    names = ", ".join(
        f"{letter} is bag {study.data.ids[bag]}" for letter, bag in zip("ABC", found.worst, strict=False)
    )
    return sentence("{} {}.", told, names), figures


def _mark(verdict: Verdict) -> str:
    return "✓ holds" if verdict.holds else ":red[**✗ fails**]"


def _table(verdicts: dict[str, Verdict], found: dict[str, Violations]) -> str:
    sample = f" ({_MOST_BAGS} bags at most)" * (bool(found) and found["reflexivity"].checked == _MOST_BAGS)
    lines = [
        f"| Property | In&nbsp;general | Broken in the current data{sample} |",
        "|---|---|---|",
    ]
    for name, verdict in verdicts.items():
        seen = (
            f"{found[name].count:,} of {found[name].checked:,} {_CASES[name]}"
            if found
            else "not searched yet"
        )
        # A counter-example's note goes with its picture.
        note = f"*{verdict.note}*" if verdict.note and not verdict.bags else ""
        about = f"**{PROPERTIES[name].title}**: {PROPERTIES[name].statement.replace(' ', '&nbsp;')}"
        lines.append(f"| {about} | {_mark(verdict).replace(' ', '&nbsp;')} {note} | {seen} |")
    return "\n".join(lines)


def _overview(choices: list[ChosenDistance]) -> str:
    titles = " | ".join(each.title for each in PROPERTIES.values())
    lines = [f"| Distance | {titles} | Cost of a pair |", "|---" * (len(PROPERTIES) + 2) + "|"]
    for choice in choices:
        marks = " | ".join(map(_mark, metric_properties(choice.metric, **choice.params).values()))
        cost = DISTANCES[choice.metric].cost.replace("|", r"\vert ")
        lines.append(f"| {choice.title} | {marks} | ${cost}$ |")
    return "\n".join(lines)
