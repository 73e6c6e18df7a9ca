"""The posterior of one bag under an MI-EM model with two clusters and three concepts."""

import math

import numpy as np

from milcore.bags import Array
from milcore.cluster.em import ClusterModel, e_step
from pages.drawing.text import coloured, counted, raised
from pages.drawing.theme import group_style
from pages.scenes.exercises.parts import Exercise, added, indexed, number_question, paragraphs, shown, table
from pages.scenes.exercises.pictures import paired_bars

_LARGEST = 4
_CONCEPTS = [indexed("k", k) for k in range(3)]
_STYLES = [group_style(c, f"cluster {c + 1}") for c in range(2)]


def miem_setting(seed: int) -> tuple[ClusterModel, Array]:
    """Draw a model in tenths, and a bag whose posterior is neither certain nor near the prior."""
    rng = np.random.default_rng(seed)
    while True:
        prior = rng.integers(3, 8)
        shares = (1 + rng.multinomial(7, rng.dirichlet([1, 1, 1], 2))) / 10
        rates = np.sort(rng.choice([0.2, 0.4, 0.5, 0.6, 0.8], 2, replace=False))
        model = ClusterModel(np.array([prior, 10 - prior]) / 10, shares, rates, _LARGEST)
        summary = rng.multinomial(rng.integers(2, 4), [1 / 3] * 3)
        posterior = e_step(model, summary[None], summary.sum(keepdims=True)).posteriors[0, 0]
        telling = min(abs(posterior - 0.5), abs(posterior - prior / 10)) > 0.08
        if (
            telling
            and 0.1 < posterior < 0.9
            and np.count_nonzero(summary) > 1
            and np.ptp(shares, axis=0).any()
        ):
            return model, summary


def miem_exercise(seed: int) -> Exercise:
    model, summary = miem_setting(seed)
    size = int(summary.sum())
    bag = (summary[None], np.array([size]))
    priors, sizes, concepts = np.exp(model.log_factors(*bag))[:, 0]
    joint, posterior = priors * sizes * concepts, e_step(model, *bag).posteriors[0, 0]
    names = [coloured(style.name, style.colour) for style in _STYLES]
    parameters = np.column_stack([model.weights, model.size_rates, model.concept_distributions])
    content = [f"{count} of {name}" for name, count in zip(_CONCEPTS, summary, strict=True) if count]
    given = table(
        ["", "prior W", "size rate l", *(f"P({name} | c)" for name in _CONCEPTS)],
        [[name, *map(shown, row)] for name, row in zip(names, parameters, strict=True)],
    ) + paragraphs(
        f"Sizes follow Binomial(L, l) with L = {_LARGEST}. The bag o has {counted(size, 'instance')}, each "
        f"wholly in one concept: {', '.join(content[:-1])} and {content[-1]}."
    )
    before, after = (
        [
            paired_bars(model.concept_distributions, _CONCEPTS, _STYLES, "P(concept | c)", range(3)),
            paired_bars(
                np.exp(model.log_size_probabilities(np.arange(_LARGEST + 1))).T,
                [str(count) for count in range(_LARGEST + 1)],
                _STYLES,
                "P(size | c)",
                written,
            ),
        ]
        for written in ([], [size])
    )
    size_terms = [
        f"{math.comb(_LARGEST, size)} · {_power(rate, size)} · {_power(1 - rate, _LARGEST - size)}"
        for rate in model.size_rates
    ]
    concept_terms = [
        " · ".join(_power(share, count) for share, count in zip(shares, summary, strict=True) if count)
        for shares in model.concept_distributions
    ]
    factors = [
        [
            name,
            shown(prior),
            f"{size_terms[c]} = {shown(sizes[c])}",
            f"{concept_terms[c]} = {shown(concepts[c])}",
            shown(joint[c]),
        ]
        for c, (name, prior) in enumerate(zip(names, priors, strict=True))
    ]
    products = table(["", "prior", "size", "concepts", "product"], factors)
    questions = [
        number_question("Size", sizes[0], before, after, size=size, terms=size_terms[0]),
        number_question("Concepts", concepts[0], before, before, terms=concept_terms[0]),
        number_question(
            "Posterior", posterior, before, after, table=products, own=shown(joint[0]), terms=added(joint)
        ),
    ]
    return Exercise("A posterior in MI-EM", given, questions)


def _power(base: float, exponent: int) -> str:
    return shown(base) + ("" if exponent == 1 else raised(exponent))
