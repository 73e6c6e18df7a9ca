"""Files in, bags out, and back.

Reading is four calls, and nothing goes back. A page makes them one by one, so that it can ask in between::

    source → sources.read_tables → joining.one_table → proposal.propose → assembly.assemble → BagSet
"""

from milcore.classes import positive_class
from milcore.io.checks import Finding, check_data, doubtful_positive
from milcore.io.formats import SUFFIXES
from milcore.io.limits import Limits, QuestionError
from milcore.io.new_bags import cautions, read_new_bags
from milcore.io.reading import read_bags
from milcore.io.table import listing
from milcore.io.writing import bags_to_csv, instance_rows, table_to_csv

# The other names above are for the dashboard and the command line.
__all__ = [
    "Finding",
    "Limits",
    "bags_to_csv",
    "check_data",
    "doubtful_positive",
    "instance_rows",
    "positive_class",
    "read_bags",
    "read_new_bags",
    "table_to_csv",
]
