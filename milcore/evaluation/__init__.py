"""Cross-validation, the comparison of classifiers, predictions, and what differs between bags."""

from milcore.evaluation.comparison import Answer, best_method, compare, comparison_table, describe_concepts
from milcore.evaluation.differences import feature_table, outlier_table, population_table
from milcore.evaluation.dissimilarity import DialCurve, bag_map, dial_curve
from milcore.evaluation.folds import feasible_folds, labelled, shuffled
from milcore.evaluation.forecasts import estimated_seconds
from milcore.evaluation.models import concept_class, fit_copy, instance_scores, judge, positive_code
from milcore.evaluation.predictions import (
    held_out_table,
    hold_out,
    instance_table,
    nearest_bags,
    prediction_table,
)
from milcore.evaluation.samples import sample_instances, sample_size, stratified_sample
from milcore.evaluation.validation import CrossValidation, cross_validate, shares_matrix
from milcore.evaluation.verdict import Verdict, diagnose

# The other names above are for the dashboard and the command line.
__all__ = [
    "Answer",
    "CrossValidation",
    "Verdict",
    "bag_map",
    "best_method",
    "compare",
    "comparison_table",
    "cross_validate",
    "diagnose",
    "dial_curve",
    "feature_table",
    "held_out_table",
    "hold_out",
    "instance_table",
    "nearest_bags",
    "outlier_table",
    "population_table",
    "prediction_table",
    "shuffled",
    "stratified_sample",
]
