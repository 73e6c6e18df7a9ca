"""MI-EM: from instances to concepts, and from concept counts to clusters of bags."""

from typing import Any

import numpy as np

from milcore.cluster import MIEM, MOST_CLUSTERS, describe_law
from pages.kit.computing import models
from pages.kit.computing.compute import compute
from pages.kit.layout.page import Presets, control_row, prose, start_page
from pages.kit.layout.scenes import Scene, show_scenes
from pages.kit.layout.takeaway import show_code
from pages.kit.settings import controls, view
from pages.kit.stage import Pointer, player
from pages.scenes.clustering.agreement import agreement_frames
from pages.scenes.clustering.clusters import (
    choose_concepts,
    choose_count,
    download_clusters,
    miem_seconds,
    publish_agreement,
)
from pages.scenes.miem.concepts import concept_frames
from pages.scenes.miem.notes import script, show_formulas, show_truth
from pages.scenes.miem.result import bag_frames, bic_frames, cluster_frames
from pages.scenes.miem.steps import step_frames
from pages.scenes.miem.story import Story, concept_rounds

PRESETS: Presets = {
    "From 12 videos to 400": {"data": "twelve-videos", "bag": 5},
    "The lecture's clusters": {"data": "mixture"},
    "Videos, by BIC": {"data": "video", "concepts": "auto", "clusters": "auto"},
    "Overlapping concepts": {"data": "mixture", "spread": 1.8},
    "Fails: one rare instance": {"data": "concept", "m": 30, "concepts": 4},
}
SIZE_TERMS = {"auto": "by a test", "1": "binomial", "0": "none"}
MANY_VIDEOS = {"data": "video", "bags": 400, "concepts": 4}
SCENES_EXAMPLES: Presets = {"agreement": MANY_VIDEOS, "bic": MANY_VIDEOS}

study = start_page("MI-EM", PRESETS, SCENES_EXAMPLES.get(view.get("scene")))
sizes = study.data.sizes


def choose_sizes_and_fit(n_clusters: Any, n_concepts: Any, row: Any) -> MIEM:
    """The last control of the ``row`` is the size term, with what its test chose beside it."""
    linked = {"true": "1", "false": "0"}.get(view.get("sizes").lower())
    with row:
        chosen = controls.select("sizes", "Size term", SIZE_TERMS, linked, width=140)
    size_term: Any = chosen if chosen == "auto" else chosen == "1"
    estimator = MIEM(n_clusters, n_concepts, study.seed, size_term=size_term, scale=study.scale)
    model = models.fit(study, "MI-EM", estimator, seconds=miem_seconds(study, n_concepts))
    view.publish(size_law=model.size_law_ or "none")
    if chosen == "auto":
        row.caption(describe_law(model.size_law_), width=300)
    return model


def choose_and_fit() -> Story:
    with (row := control_row()):
        n_concepts = choose_concepts(study)
        n_clusters = choose_count("clusters", "Clusters", min(MOST_CLUSTERS, len(sizes)), 2)
    model, bag = choose_sizes_and_fit(n_clusters, n_concepts, row), controls.read_bag(study)
    view.publish(
        n_concepts=model.n_concepts_,
        n_clusters=model.n_clusters_,
        clusters=model.labels_,
        weights=model.weights_,
        mean_sizes=model.mean_sizes_,
        concept_distributions=model.concept_distributions_,
        log_likelihoods=model.log_likelihoods_,
        posterior=model.trace_.iterations[-1].posteriors[bag],
        bag_size=sizes[bag],
        bag_summary=model.trace_.summaries[bag],
    )
    publish_agreement(study, model.labels_)
    return Story(
        study, model, compute(study, "Colouring the instances", concept_rounds, study, model)[-1], bag
    )


def offer(story: Story) -> None:
    posteriors = story.model.trace_.iterations[-1].posteriors
    with prose("download"), control_row("download"):
        controls.select_bag(study, width=190)
        columns = {f"P(cluster {c + 1})": p for c, p in enumerate(posteriors.T)}
        download_clusters(study, story.model.labels_, columns)
    show_code(study, script(study, story.model, story.bag))


def pick(event: Pointer) -> None:
    controls.choose_bag(bag=np.ravel(event.id)[0])


def pick_nearest(event: Pointer) -> None:
    """Among many instances, which are drawn as one shape."""
    controls.choose_bag(bag=study.owners[np.hypot(*(study.xy - (event.x, event.y)).T).argmin(), 0])


def show_concepts() -> None:
    story = choose_and_fit()
    rounds = compute(study, "Replaying the rounds", concept_rounds, study, story.model, earlier=True)
    frames = concept_frames(story, rounds)
    player(frames, "concepts", run=story.model.n_concepts, on_pick=pick, on_click=pick_nearest)
    offer(story)


def show_steps() -> None:
    story = choose_and_fit()
    player(step_frames(story), "miem", run=story.model.get_params(), pace=3.5, on_pick=pick)
    offer(story)


def show_clusters() -> None:
    story = choose_and_fit()
    player(cluster_frames(story), "clusters", pace=4)
    offer(story)
    show_truth(study)


def show_bag() -> None:
    story = choose_and_fit()
    player(bag_frames(story), "bag", on_pick=pick)
    offer(story)


def show_agreement() -> None:
    story = choose_and_fit()
    player(agreement_frames(study, story.model.labels_, "MI-EM"), "agreement", pace=4)
    offer(story)


def show_bic() -> None:
    model = choose_sizes_and_fit("auto", "auto", control_row())
    view.publish(bic_concepts=model.n_concepts_, bic_clusters=model.n_clusters_)
    player(bic_frames(model), "bic", pace=4)
    ending = "\nbic_concepts, bic_clusters = model.n_concepts_, model.n_clusters_"
    show_code(study, script(study, model, 0) + ending)


show_scenes(
    Scene("concepts", "Concepts", show_concepts),
    Scene("steps", "Sorting", show_steps),
    Scene("clusters", "Clusters", show_clusters, ("clusters",)),
    Scene("bag", "One bag", show_bag, ("bag",)),
    Scene(
        "agreement",
        "Labels" if "data" in view.current().shared else "400 bags",
        show_agreement,
        ("agreement",),
    ),
    Scene("bic", "BIC", show_bic, ("bic",)),
    placeless="concepts" if controls.read_number("step", 0) in (1, 2, 3) else "steps",
)
show_formulas()
