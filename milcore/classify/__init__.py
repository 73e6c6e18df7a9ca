"""Classifiers of bags."""

from milcore.classify.aggregate import AggregateClassifier
from milcore.classify.apr import APR
from milcore.classify.attention import AttentionMIL
from milcore.classify.auto import AutoClassifier
from milcore.classify.bayes_knn import BayesKNN
from milcore.classify.citation_knn import CitationKNN
from milcore.classify.citation_knn import Neighbourhood as Neighbourhood
from milcore.classify.citation_knn import held_out_neighbourhood as held_out_neighbourhood
from milcore.classify.dissimilarity import DissimilarityClassifier
from milcore.classify.diverse_density import DiverseDensity
from milcore.classify.emdd import EMDD
from milcore.classify.instance_bayes import Evidence as Evidence
from milcore.classify.instance_bayes import InstanceBayesClassifier
from milcore.classify.kernel_svm import KernelSVM
from milcore.classify.miles import MILES
from milcore.classify.mitree import MITree
from milcore.classify.nldd import gaps as gaps
from milcore.classify.nldd import log_miss as log_miss
from milcore.classify.registry import CLASSIFIERS
from milcore.classify.restarts import ConceptClassifier as ConceptClassifier
from milcore.classify.restarts import ConceptStep as ConceptStep
from milcore.classify.two_stage import TwoStageClassifier

__all__ = [
    "APR",
    "CLASSIFIERS",
    "EMDD",
    "MILES",
    "AggregateClassifier",
    "AttentionMIL",
    "AutoClassifier",
    "BayesKNN",
    "CitationKNN",
    "DissimilarityClassifier",
    "DiverseDensity",
    "InstanceBayesClassifier",
    "KernelSVM",
    "MITree",
    "TwoStageClassifier",
]
