"""MI-EM: from instances to concepts, and from concept counts to clusters of bags."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from milcore.bags import Truth
from milcore.cluster import MIEM
from pages.common import BagSettings, Compute, Page, Scene, Screen
from pages.common.clusters import agreement_code, agreement_facts, clusters_download, fit_miem
from pages.common.moves import choosing, chosen, same_parts
from pages.common.screen import pick_bag, pick_nearest_bag
from pages.drawing import Frame, Study
from pages.drawing.agreement import agreement_frames
from pages.scenes.miem.bins import BIN
from pages.scenes.miem.clusters import cluster_frames
from pages.scenes.miem.concepts import concept_frames
from pages.scenes.miem.result import bag_frames, bic_frames
from pages.scenes.miem.steps import step_frames
from pages.scenes.miem.story import Story, concept_rounds

SIZE_TERMS = {"auto": "by a test", "1": "binomial", "0": "none"}
_FITTED = ("n_concepts", "n_clusters", "weights", "mean_sizes", "concept_distributions", "log_likelihoods")


@dataclass(frozen=True)
class MiemSettings(BagSettings):
    concepts: str = ""
    clusters: str = ""
    """Each of these two is a number, or "auto"."""
    sizes: bool | None = None
    """Whether the binomial size term counts. By default a test decides."""


def concepts(study: Study, settings: MiemSettings, compute: Compute) -> Screen:
    """Fit concepts to all instances, and turn each bag into its counts of them."""
    story = _story(study, settings, compute)
    rounds = compute("Replaying the rounds", concept_rounds, study, story.model, earlier=True)
    return _screen(
        story, concept_frames(story, rounds), pace=2.5, on_pick=pick_bag, on_click=pick_nearest_bag(study)
    )


def sorting(study: Study, settings: MiemSettings, compute: Compute) -> Screen:
    """Sort the bags into bins, with k-means and then with E-steps and M-steps in turn."""
    story = _story(study, settings, compute)
    usual, start = story.model, story.model.trace_.start_labels.copy()
    for bag, cluster in chosen(settings, BIN, len(study.data), usual.n_clusters_):
        start[bag] = cluster
    if (start != usual.trace_.start_labels).any():
        story = replace(story, model=_fit(study, settings, compute, start=start.tolist()))
    return _screen(
        story, step_frames(story, usual), pace=3.5, on_pick=pick_bag, on_choose=choosing(same_parts(0, 1))
    )


def clusters(study: Study, settings: MiemSettings, compute: Compute) -> Screen:
    """Show each cluster's bags, recipe and typical members. An example keeps its labels for later."""
    story = _story(study, settings, compute)
    frames = cluster_frames(story, len(study.classes) > 1 and not settings.is_example)
    means = study.scaling.scaled(story.last.concepts.means)
    columns = {(ruler := study.ruler(at)).name: ruler.value(means[:, at]) for at in range(len(means.T))}
    tables = {"Each concept's centre": pd.DataFrame(columns, [style.name for style in story.styles])}
    return _screen(story, frames, tables=tables | _true_model(study), areas=("0", "side"))


def one_bag(study: Study, settings: MiemSettings, compute: Compute) -> Screen:
    """Work out one bag's posterior."""
    story = _story(study, settings, compute)
    return _screen(story, bag_frames(story), on_pick=pick_bag)


def against_labels(study: Study, settings: MiemSettings, compute: Compute) -> Screen:
    """Compare the clusters with the labels, which the method never saw."""
    story = _story(study, settings, compute)
    return _screen(story, agreement_frames(study, story.model.labels_, "MI-EM"))


def bic(study: Study, settings: MiemSettings, compute: Compute) -> Screen:
    """Choose the numbers of concepts and of clusters by BIC."""
    model = _fit(study, replace(settings, concepts="auto", clusters="auto"), compute)
    return Screen(
        bic_frames(model),
        {"bic_concepts": model.n_concepts_, "bic_clusters": model.n_clusters_, "size_law": model.size_law_},
        _code(study, model, 0) + "\nbic_concepts, bic_clusters = model.n_concepts_, model.n_clusters_",
    )


def _fit(study: Study, settings: MiemSettings, compute: Compute, **params: Any) -> MIEM:
    size_term = "auto" if settings.sizes is None else settings.sizes
    return fit_miem(study, compute, settings.concepts, settings.clusters, size_term=size_term, **params)


def _story(study: Study, settings: MiemSettings, compute: Compute) -> Story:
    model = _fit(study, settings, compute)
    last_round = compute("Colouring the instances", concept_rounds, study, model)[-1]
    return Story(study, model, last_round, settings.bag_in(study))


def _screen(story: Story, frames: list[Frame], **more: Any) -> Screen:
    """Give frames the facts, the code and the download of the clustering that they show."""
    study, model, bag = story.study, story.model, story.bag
    posteriors = model.trace_.iterations[-1].posteriors
    facts = {name: getattr(model, f"{name}_") for name in _FITTED} | agreement_facts(study, model.labels_)
    facts |= {"clusters": model.labels_, "posterior": posteriors[bag], "bag_size": study.data.sizes[bag]}
    facts |= {"bag_summary": model.trace_.summaries[bag], "size_law": model.size_law_}
    columns = {f"P(cluster {number})": shares for number, shares in enumerate(posteriors.T, 1)}
    download = clusters_download(study, model.labels_, columns)
    return Screen(frames, facts, _code(study, model, bag), downloads=[download], **more)


def _true_model(study: Study) -> dict[str, pd.DataFrame]:
    known = vars(study.data.truth or Truth())
    if known["concept_distributions"] is None:
        return {}
    values = np.column_stack([known["weights"], known["mean_sizes"], known["concept_distributions"]])
    table = pd.DataFrame(values, list(known["class_names"]), ["prior", "mean size", *known["concept_names"]])
    return {"The model that the bags were drawn from, perhaps in another order": table.round(2)}


def _code(study: Study, model: MIEM, bag: int) -> str:
    return f"""
from milcore.cluster import MIEM, agreement
model = MIEM(
    n_clusters={model.n_clusters!r}, n_concepts={model.n_concepts!r}, random_state={study.seed},
    size_term={model.size_term!r}, scale={study.scale!r}, nested=True, start={model.start!r},
)
clusters = model.fit_predict(data)  # A is 0
weights, concept_distributions = model.weights_, model.concept_distributions_
log_likelihoods = model.log_likelihoods_
posterior = model.predict_proba([data.bags[{bag}]])[0]
print(weights, concept_distributions, log_likelihoods[-1], posterior, sep="\\n")
{agreement_code(study)}"""


_MANY_VIDEOS = {"data": "video", "bags": 400, "concepts": 4}
PAGE = Page(
    "MI-EM",
    MiemSettings,
    scenes=[
        Scene("concepts", "Concepts", concepts, rewound_by=("concepts",)),
        Scene("steps", "Sorting", sorting, rewound_by=("concepts", "clusters", "sizes")),
        Scene("clusters", "Clusters", clusters),
        Scene("bag", "One bag", one_bag),
        Scene(
            "agreement",
            "Labels",
            against_labels,
            _MANY_VIDEOS,
            example_title="400 bags",
            applies=lambda study, _: len(study.classes) > 1,
        ),
        Scene("bic", "BIC", bic, _MANY_VIDEOS),
    ],
    presets={
        "From 12 videos to 400": {"data": "twelve-videos", "bag": 5},
        "Countries in three kinds": {"data": "countries", "clusters": 3},
        "A video that stays split": {
            "data": "twelve-videos",
            "edits": "1~a4_2_7~a4_2.3_7.8",
            "bag": 5,
            "scene": "bag",
        },
        "The lecture's clusters": {"data": "mixture"},
        "Videos, by BIC": {"data": "video", "concepts": "auto", "clusters": "auto"},
        "Overlapping concepts": {"data": "mixture", "spread": 1.8},
        "Fails: one rare instance": {"data": "concept", "m": 30, "concepts": 4},
    },
    answer="clusters",
)
