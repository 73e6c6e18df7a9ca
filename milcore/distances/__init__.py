"""Distances between bags: the value, the explanation and the matrix."""

from milcore.distances.cost import estimated_seconds
from milcore.distances.dial import pairwise_dial
from milcore.distances.explanation import Explanation, explain
from milcore.distances.ground import GROUNDS
from milcore.distances.ground import ground_distances as ground_distances
from milcore.distances.kernels import KERNELS as KERNELS
from milcore.distances.kernels import convolution_kernel
from milcore.distances.kernels import typical_distance as typical_distance
from milcore.distances.links import Link
from milcore.distances.matrices import distance, pairwise
from milcore.distances.nearest import nearest_distances
from milcore.distances.properties import PROPERTIES as PROPERTIES
from milcore.distances.properties import metric_properties
from milcore.distances.registry import DISTANCES
from milcore.distances.transport import matching_costs
from milcore.distances.violations import Violations as Violations
from milcore.distances.violations import find_violations

__all__ = [
    "DISTANCES",
    "GROUNDS",
    "Explanation",
    "Link",
    "convolution_kernel",
    "distance",
    "estimated_seconds",
    "explain",
    "find_violations",
    "matching_costs",
    "metric_properties",
    "nearest_distances",
    "pairwise",
    "pairwise_dial",
]
