"""No result depends on what the classes are called, or on where zero lies."""

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import RepeatedStratifiedKFold, cross_val_score

from milcore import BagSet
from milcore.classify import (
    APR,
    EMDD,
    CitationKNN,
    DissimilarityClassifier,
    DiverseDensity,
    InstanceBayesClassifier,
    MITree,
)
from milcore.cluster import DistanceClustering
from milcore.datasets import make_concept
from milcore.evaluation import cross_validate, describe_concepts, prediction_table
from milcore.features import BagDistances

TRAIN, TEST = make_concept(50, 5, random_state=0), make_concept(60, 5, random_state=1)


@pytest.mark.parametrize("names", [["west", "east"], ["east", "west"], [2, 1]])
@pytest.mark.parametrize(
    "model",
    [EMDD(), DiverseDensity(), APR(), MITree(), InstanceBayesClassifier("max", random_state=0)],
    ids=lambda model: type(model).__name__,
)
def test_a_one_sided_method_finds_the_class_with_the_concept(model, names):
    fitted = clone(model).fit(TRAIN, np.take(names, TRAIN.labels))
    assert fitted.pos_label_ == names[1]
    reference = clone(model).fit(TRAIN, TRAIN.labels)
    assert fitted.predict(TEST).tolist() == np.take(names, reference.predict(TEST)).tolist()


def test_a_named_class_or_a_convention_is_kept():
    assert EMDD(pos_label="west").fit(TRAIN, np.take(["west", "east"], TRAIN.labels)).pos_label_ == "west"
    assert EMDD().fit(TRAIN, 1 - TRAIN.labels).pos_label_ == 1


def test_folds_and_tables_follow_the_class_with_the_concept():
    data = BagSet(TRAIN.bags, np.take(["west", "east"], TRAIN.labels))
    result = cross_validate(EMDD(), data, n_folds=3)
    assert result.auc > 0.95 and "'east' holds the concept" in describe_concepts({"emdd": result})
    table = prediction_table(EMDD().fit(data, data.labels), TEST.bags, data, held_out=result)
    assert min(roc_auc_score(TEST.labels, table[column]) for column in ("score", "probability")) > 0.95


def test_matching_does_not_depend_on_where_zero_lies():
    def results(bags):
        for model in (DissimilarityClassifier("matching", prototypes=9), CitationKNN(metric="matching")):
            yield model.fit(bags, TRAIN.labels).decision_function(bags)
        yield BagDistances("matching").fit_transform(bags)
        yield DistanceClustering("hierarchical", "matching").fit(bags).silhouettes_

    for here, there in zip(results(TRAIN.bags), results([bag + [-900, 400] for bag in TRAIN]), strict=True):
        np.testing.assert_allclose(here, there, atol=1e-6)


def test_each_fold_puts_omega_at_the_mean_of_its_own_training_bags():
    model, folds = (
        DissimilarityClassifier("matching"),
        RepeatedStratifiedKFold(n_splits=3, n_repeats=1, random_state=0),
    )
    expected = cross_val_score(model, TRAIN.bags, TRAIN.labels, cv=folds, scoring="roc_auc")
    np.testing.assert_allclose(cross_validate(model, TRAIN, n_folds=3).fold_aucs, expected)
