"""Classifiers of bags."""

from milcore.classify.aggregate import AggregateClassifier
from milcore.classify.bayes_knn import BayesKNN
from milcore.classify.citation_knn import CitationKNN
from milcore.classify.dissimilarity import DissimilarityClassifier
from milcore.classify.instance_bayes import InstanceBayesClassifier
from milcore.classify.two_stage import TwoStageClassifier

__all__ = [
    "AggregateClassifier",
    "BayesKNN",
    "CitationKNN",
    "DissimilarityClassifier",
    "InstanceBayesClassifier",
    "TwoStageClassifier",
]
