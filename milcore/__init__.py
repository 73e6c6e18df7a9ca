"""Multi-instance data: objects that are bags of points."""

from milcore.bags import BagSet, DataError
from milcore.io import read_bags

__version__ = "0.2.0"
__all__ = ["BagSet", "DataError", "read_bags"]
