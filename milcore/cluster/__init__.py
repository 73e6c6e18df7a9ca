"""Clustering of bags: by their concepts (MI-EM), or by any distance between them."""

from milcore.cluster.by_distance import DistanceClustering
from milcore.cluster.miem import MIEM
from milcore.cluster.scores import agreement

__all__ = ["MIEM", "DistanceClustering", "agreement"]
