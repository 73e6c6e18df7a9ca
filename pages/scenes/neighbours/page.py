"""Citation-kNN and Bayes-kNN: who votes on a bag, and what comes of the vote."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
from sklearn.neighbors import KNeighborsClassifier

from milcore.classify import BayesKNN, CitationKNN, DissimilarityClassifier, held_out_neighbourhood
from milcore.evaluation import bag_map
from pages.common import BagSettings, Compute, Page, Scene, Screen
from pages.common.distance import DistanceSettings, Metric, distance_matrix
from pages.common.models import held_out, held_out_code
from pages.common.page import need_classes
from pages.common.screen import pick_bag
from pages.common.settings import Between, OneOf
from pages.drawing import Study
from pages.drawing.groups import distance_map
from pages.scenes.neighbours.spaces import nearest_two_ways, space_frames
from pages.scenes.neighbours.vote import vote_frames

METHODS = {"citation": "Citation-kNN", "bayes": "Bayes-kNN"}
MOST_VOTERS = 10
_FEWEST_TO_TEST = 20


@dataclass(frozen=True)
class NeighbourSettings(DistanceSettings, BagSettings):
    metric: Metric = "hausdorff"
    method: Annotated[str, OneOf(METHODS)] = "citation"
    references: Annotated[int | None, Between(1, MOST_VOTERS)] = None
    citers: Annotated[int | None, Between(0, MOST_VOTERS)] = None
    k: Annotated[int, Between(1)] = 5

    def voter(self) -> CitationKNN | BayesKNN:
        """Make the chosen classifier. It keeps its own numbers of voters unless others are set."""
        model = CitationKNN() if self.method == "citation" else BayesKNN()
        counts = {"n_references": self.references, "n_citers": self.citers}
        return model.set_params(**{name: count for name, count in counts.items() if count is not None})


def most_neighbours(study: Study) -> int:
    """Return the largest k. A training fold has at least half of the bags."""
    return min(15, len(study.data) // 2)


def vote(study: Study, settings: NeighbourSettings, compute: Compute) -> Screen:
    """Count the votes of one bag's references and citers."""
    bag, chosen = settings.bag_in(study), settings.distance()
    model = settings.voter().set_params(metric=chosen.metric, metric_params=chosen.params, scale=study.scale)
    matrix = distance_matrix(study, compute, chosen)
    near = compute("Counting the votes", held_out_neighbourhood, model, matrix, study.codes, bag)
    auc = held_out(study, compute, METHODS[settings.method], model, distance=chosen).auc
    called = near.scores.argmax()
    facts = {"auc": auc, "votes": near.votes, "references": near.references, "citers": near.citers}
    facts |= {"prediction": study.styles[called].name, "right": called == study.codes[bag]}
    name = type(model).__name__
    code = f"""
from milcore.classify import {name}
from milcore.evaluation import cross_validate
model = {name}({model.n_references}, {model.n_citers}, {chosen.metric!r}, scale={study.scale!r})
model.set_params(metric_params={chosen.params!r})
auc = {held_out_code(study, "model")}.auc

others = [i for i in range(len(data)) if i != {bag}]
model.set_params(scale=None).fit([bags[i] for i in others], data.labels[others])
votes = model.neighbourhoods([bags[{bag}]])[0].votes
print(auc, model.classes_, votes)
"""
    shown_auc = auc if len(matrix) >= _FEWEST_TO_TEST else None
    frames = vote_frames(study, bag, near, chosen.title, model.n_citers, shown_auc)
    return Screen(frames, facts, code, pace=3.5, on_pick=pick_bag)


def two_spaces(study: Study, settings: NeighbourSettings, compute: Compute) -> Screen:
    """Set a bag's neighbours by the distance itself beside those in the dissimilarity space."""
    bag, chosen, k = settings.bag_in(study), settings.distance(), min(settings.k, most_neighbours(study))
    matrix = distance_matrix(study, compute, chosen)
    nearest = compute("Finding neighbours", nearest_two_ways, matrix, bag, k)
    maps = [compute("Mapping", distance_map, matrix), compute("Mapping", bag_map, matrix).points]
    # One rule and one k serve both, so that only the space differs.
    rules = [KNeighborsClassifier(k, metric=space) for space in ("precomputed", "euclidean")]
    models = [
        DissimilarityClassifier(chosen.metric, rule, scale=study.scale, **chosen.params) for rule in rules
    ]
    aucs = [held_out(study, compute, "k-NN", model, distance=chosen).auc for model in models]
    facts = {"plain_auc": aucs[0], "space_auc": aucs[1], "shared_neighbours": len(np.intersect1d(*nearest))}
    code = f"""
from sklearn.neighbors import KNeighborsClassifier
from milcore.classify import DissimilarityClassifier
from milcore.evaluation import cross_validate
def knn(space):
    rule = KNeighborsClassifier({k}, metric=space)
    return DissimilarityClassifier({chosen.code}, classifier=rule, scale={study.scale!r})
plain_auc = {held_out_code(study, "knn('precomputed')")}.auc
space_auc = {held_out_code(study, "knn('euclidean')")}.auc
print(plain_auc, space_auc)
"""
    return Screen(space_frames(study, bag, maps, nearest, aucs), facts, code, on_pick=pick_bag)


_SPREADS = {"data": "distribution", "alpha": 0.5, "metric": "minmin", "bag": 6}
PAGE = Page(
    "Neighbours",
    NeighbourSettings,
    scenes=[
        Scene("vote", "The vote", vote),
        Scene("spaces", "Two spaces", two_spaces, _SPREADS | {"bags": 40}),
    ],
    presets={
        "A few bags": {"data": "distribution", "alpha": 0.5, "bags": 12, "seed": 1, "bag": 4},
        "A hundred bags": {"data": "distribution", "alpha": 0.75, "bag": 8},
        "Bayes weighs a split vote": {"data": "distribution", "alpha": 0.75, "method": "bayes", "bag": 8},
        "Fails on minmin; its space works": _SPREADS,
    },
    check=need_classes,
)
