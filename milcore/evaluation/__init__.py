"""Cross-validation and the comparison of classifiers."""

from milcore.evaluation.comparison import compare, comparison_table
from milcore.evaluation.dissimilarity import bag_map, dial_curve
from milcore.evaluation.folds import stratified_sample
from milcore.evaluation.predictions import instance_table, nearest_bags, prediction_table
from milcore.evaluation.scores import CrossValidation
from milcore.evaluation.validation import cross_validate
from milcore.evaluation.verdict import Verdict, diagnose

__all__ = [
    "CrossValidation",
    "Verdict",
    "bag_map",
    "compare",
    "comparison_table",
    "cross_validate",
    "diagnose",
    "dial_curve",
    "instance_table",
    "nearest_bags",
    "prediction_table",
    "stratified_sample",
]
