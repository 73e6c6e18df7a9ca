"""Files in, bags out, and back.

``read_bags`` runs two stages, which a page runs apart so that it can ask in between: ``study.read_table``
gets a file's long table, and ``assemble.assemble`` turns that and its ``roles.guess_roles`` into bags.
"""

from milcore.io.archives import SUFFIXES as SUFFIXES
from milcore.io.checks import Finding, check_data, doubtful_positive
from milcore.io.labels import positive_class
from milcore.io.limits import Limits
from milcore.io.new_bags import read_new_bags
from milcore.io.reading import read_bags
from milcore.io.writing import bags_to_csv, table_to_csv

__all__ = [
    "Finding",
    "Limits",
    "bags_to_csv",
    "check_data",
    "doubtful_positive",
    "positive_class",
    "read_bags",
    "read_new_bags",
    "table_to_csv",
]
