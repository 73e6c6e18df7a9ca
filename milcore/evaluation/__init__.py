"""Cross-validation and the comparison of classifiers."""

from milcore.evaluation.dissimilarity import bag_map, dial_curve
from milcore.evaluation.folds import stratified_sample
from milcore.evaluation.scores import CrossValidation
from milcore.evaluation.validation import cross_validate

__all__ = ["CrossValidation", "bag_map", "cross_validate", "dial_curve", "stratified_sample"]
