"""MI-EM's trace as steps, each with its pictures and its sentence."""

from collections.abc import Iterable

import numpy as np
from markupsafe import Markup

from milcore.bags import Array
from milcore.cluster.miem import Trace as Stages
from pages.kit.data.study import Study
from pages.kit.drawing.figure import Frame
from pages.kit.drawing.groups import cluster_style, concept_style
from pages.kit.drawing.text import coloured, counted, sentence
from pages.parts.miem import figures as miem

STAGE_MARKS = {0: "Stage 1", 2: "2", 4: "3"}
_MOST_ITERATIONS = 16


def miem_steps(study: Study, stages: Stages, memberships: Array, bag: int) -> list[Frame]:
    """``memberships`` has P(k | x) for every instance, bag after bag."""
    concepts = miem.concepts_figure(study, stages.concepts, memberships, bag)
    summaries = miem.summary_traces(study, stages, bag)
    n_clusters, n_concepts = stages.iterations[0].model.concept_distributions.shape
    name, size = study.data.ids[bag], counted(stages.sizes[bag], "instance")
    counts = _listed(
        coloured(f"{count:.1f}", concept_style(k).colour) for k, count in enumerate(stages.summaries[bag])
    )
    ringed = sentence("Bag {} (ringed) has {}.", name, size)
    summed = sentence("Bag {} (ringed) has the summary vector ({}).", name, counts)

    def step(
        text: Markup, note: Markup, posteriors: Array | None = None, reached: int | None = None
    ) -> Frame:
        iteration = None if reached is None else stages.iterations[reached]
        figures = [
            concepts,
            miem.summaries_figure(stages, bag, summaries, posteriors),
            miem.shares_figure(iteration),
            miem.sizes_figure(stages.sizes, iteration),
            miem.likelihood_figure(stages, reached),
        ]
        return Frame(text, figures, note=note)

    pool = sentence(
        "<b>Stage 1.</b> Forget the bags for now: the {:,} instances of all {:,} bags go into one pool.",
        stages.sizes.sum(),
        len(stages.sizes),
    )
    mixture = sentence(
        "<b>Stage 1.</b> A Gaussian mixture finds {}, holding {} of the instances. An ellipse lies two "
        "standard deviations out, and each instance takes a concept's colour as strongly as P(k | x).",
        counted(n_concepts, "concept"),
        _listed(coloured(f"{w:.0%}", concept_style(k).colour) for k, w in enumerate(stages.concepts.weights)),
    )
    vectors = sentence(
        "<b>Stage 2.</b> Adding P(k | x) over a bag's instances gives its summary vector: a column as tall "
        "as the bag, split by concept. Bag {}, with {}, becomes ({}).",
        name,
        size,
        counts,
    )
    start = sentence(
        "<b>Stage 2.</b> k-means groups the summary vectors, as the strip under them shows: {} bags. "
        "Each group's share, concepts and sizes become the first model.",
        _cluster_sizes(stages.start_labels, n_clusters),
    )
    summarised = step(vectors, summed)
    waiting = [miem.waiting_figure("Summary vectors"), *summarised.figures[2:]]
    group = cluster_style(stages.start_labels[bag])
    started = sentence("{} k-means puts it in {}.", summed, coloured(group.name, group.colour))
    steps = [
        Frame(pool, [miem.pooled_figure(study, bag), *waiting], note=ringed),
        Frame(mixture, [concepts, *waiting], note=ringed),
        summarised,
        step(start, started, np.eye(n_clusters)[stages.start_labels], 0),
    ]
    previous = None
    for reached in _shown_iterations(len(stages.iterations)):
        posteriors = stages.iterations[reached].posteriors
        shares = _listed(
            sentence("{} {:.1%}", coloured(f"cluster {c + 1}", cluster_style(c).colour), share)
            for c, share in enumerate(posteriors[bag])
            if share >= 0.0005 or n_clusters <= 3
        )
        note = sentence("{} Its posterior: {}.", summed, shares)
        steps.append(step(_em_sentence(stages, reached, previous), note, posteriors, reached))
        previous = reached
    return steps


def _shown_iterations(count: int) -> list[int]:
    """All of a short run. Of a long one, ever fewer as it slows down."""
    if count <= _MOST_ITERATIONS:
        return list(range(count))
    return (np.unique(np.geomspace(1, count, _MOST_ITERATIONS).round().astype(int)) - 1).tolist()


def _em_sentence(stages: Stages, reached: int, previous: int | None) -> Markup:
    iteration = stages.iterations[reached]
    labels = iteration.posteriors.argmax(axis=1)
    before = (
        stages.start_labels if previous is None else stages.iterations[previous].posteriors.argmax(axis=1)
    )
    count = int((labels != before).sum())
    moved = counted(count, "bag changes", "bags change") if count else "no bag changes"
    if previous is None:
        text = sentence(
            "<b>Stage 3.</b> The first E-step gives every bag a posterior under the first model, and {} "
            "cluster. The log-likelihood is {}.",
            moved,
            _signed(iteration.log_likelihood),
        )
    else:
        gain = iteration.log_likelihood - stages.iterations[previous].log_likelihood
        text = sentence(
            "<b>Stage 3, iteration {}.</b> The M-step refits the clusters and the E-step the posteriors. "
            "{} {} cluster, and the log-likelihood rises by {} to {}.",
            reached,
            "Now" if reached == previous + 1 else f"Since iteration {previous},",
            moved,
            np.format_float_positional(gain, 2, fractional=False, trim="-"),
            _signed(iteration.log_likelihood),
        )
    if reached < len(stages.iterations) - 1:
        return text
    sizes = _cluster_sizes(labels, iteration.posteriors.shape[1])
    return sentence("{} EM ends here, with {} bags.", text, sizes)


def _cluster_sizes(labels: Array, n_clusters: int) -> Markup:
    counts = np.bincount(labels, minlength=n_clusters)
    parts = [coloured(f"{count:,}", cluster_style(c).colour) for c, count in enumerate(counts)]
    return parts[0] if n_clusters == 1 else sentence("{} and {}", _listed(parts[:-1]), parts[-1])


def _listed(parts: Iterable[Markup]) -> Markup:
    return Markup(", ").join(parts)


def _signed(value: float) -> str:
    return f"{value:,.2f}".replace("-", "−")
