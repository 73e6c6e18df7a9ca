"""Clustering of bags: by their concepts (MI-EM), or by any distance between them."""

from milcore.cluster.by_distance import DistanceClustering
from milcore.cluster.concepts import Concepts as Concepts
from milcore.cluster.em import ClusterModel as ClusterModel
from milcore.cluster.em import Iteration as Iteration
from milcore.cluster.em import suits_a_binomial as suits_a_binomial
from milcore.cluster.miem import MIEM
from milcore.cluster.miem import MOST_CLUSTERS as MOST_CLUSTERS
from milcore.cluster.miem import MOST_CONCEPTS as MOST_CONCEPTS
from milcore.cluster.miem import MOST_FITTED as MOST_FITTED
from milcore.cluster.scores import NOISE as NOISE
from milcore.cluster.scores import agreement
from milcore.cluster.scores import numbered_like as numbered_like

__all__ = ["MIEM", "DistanceClustering", "agreement"]
