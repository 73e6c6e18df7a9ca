"""Distances between bags: the value, the explanation and the matrix."""

from milcore.distances.explanation import Explanation, explain, matching_costs
from milcore.distances.ground import GROUNDS, ground_distances
from milcore.distances.kernels import KERNELS, convolution_kernel, typical_distance
from milcore.distances.links import Link
from milcore.distances.matrices import distance, estimated_seconds, pairwise, pairwise_dial
from milcore.distances.nearest import nearest_distances
from milcore.distances.properties import COMPARED, Violations, find_violations, metric_properties
from milcore.distances.registry import DISTANCES, Metric, distance_info, with_omega

# The other names above are for the dashboard and the command line.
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
