"""Cross-validation, the comparison of classifiers, predictions, and what differs between bags."""

# ruff: noqa: F401
from milcore.evaluation.answer import Answer, best_method
from milcore.evaluation.comparison import SIGNIFICANCE, compare, comparison_table
from milcore.evaluation.decisions import calibrated, decide, describe_agreement, hold_out
from milcore.evaluation.differences import ASPECTS, bag_aspects, feature_table, has_classes, outlier_table
from milcore.evaluation.dissimilarity import DialCurve, bag_map, dial_curve
from milcore.evaluation.folds import feasible_folds, labelled, shuffled
from milcore.evaluation.forecasts import estimated_seconds, forecast, forecast_folds
from milcore.evaluation.models import fit_copy, instance_scores, judge, positive_code
from milcore.evaluation.populations import Populations, find_populations, population_table
from milcore.evaluation.predictions import (
    can_calibrate,
    class_names,
    farthest_out,
    held_out_table,
    instance_table,
    nearest_bags,
    prediction_table,
    row_numbers,
    scored_instances,
    value_range,
)
from milcore.evaluation.samples import sample_for, sample_instances, sample_size, stratified_sample
from milcore.evaluation.scores import CrossValidation
from milcore.evaluation.validation import cross_validate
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
    "instance_table",
    "nearest_bags",
    "outlier_table",
    "population_table",
    "prediction_table",
    "shuffled",
    "stratified_sample",
]
