"""Clustering of bags: by their concepts (MI-EM), or by any distance between them."""

from milcore.cluster.by_distance import DistanceClustering
from milcore.cluster.concepts import Concepts
from milcore.cluster.em import ClusterModel, Iteration
from milcore.cluster.miem import MIEM, MOST_CLUSTERS, MOST_CONCEPTS, MOST_FITTED
from milcore.cluster.scores import NOISE, agreement
from milcore.cluster.size_law import describe_law

# The other names above are for the dashboard and the command line.
__all__ = ["MIEM", "DistanceClustering", "agreement"]
