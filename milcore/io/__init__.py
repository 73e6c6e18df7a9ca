"""Files in, bags out, and back.

``read_bags`` runs two stages, which a page runs apart so that it can ask in between: ``study.read_table``
gets a file's long table, and ``reading.assemble`` turns that and its ``roles.guess_roles`` into bags.
"""

from milcore.classes import is_natural_pair, positive_class
from milcore.io.archives import SUFFIXES
from milcore.io.bag_columns import recorded_positive
from milcore.io.checks import Finding, check_data, doubtful_positive
from milcore.io.labels import clean_labels
from milcore.io.limits import Limits, QuestionError
from milcore.io.new_bags import assemble_new, cautions, match_roles, read_new_bags
from milcore.io.reading import assemble, read_bags
from milcore.io.roles import LABEL_COPY, WHOLE_BAGS, Roles, guess_roles
from milcore.io.study import read_table, with_sheet
from milcore.io.table import Table, listing
from milcore.io.writing import POSITIVE_COLUMN, bags_to_csv, table_to_csv

# The other names above are for the dashboard and the command line.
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
