"""Classifiers of bags."""

from milcore.classify.aggregate import AggregateClassifier
from milcore.classify.apr import APR
from milcore.classify.attention import AttentionMIL
from milcore.classify.auto import AutoClassifier
from milcore.classify.dissimilarity import DissimilarityClassifier
from milcore.classify.emdd import EMDD, DiverseDensity
from milcore.classify.instance_bayes import Evidence, InstanceBayesClassifier
from milcore.classify.kernel_svm import KernelSVM
from milcore.classify.miles import MILES
from milcore.classify.mitree import MITree
from milcore.classify.neighbours import BayesKNN, CitationKNN, Neighbourhood, held_out_neighbourhood
from milcore.classify.nldd import gaps, log_miss
from milcore.classify.registry import CLASSIFIERS, USUAL
from milcore.classify.restarts import ConceptClassifier, ConceptStep
from milcore.classify.two_stage import TwoStageClassifier

# The other names above are for the dashboard and the command line.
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
