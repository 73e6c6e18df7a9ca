import numpy as np
import pytest
from sklearn.model_selection import cross_val_score

from benchmarks.studies import rare_population
from milcore import DataError
from milcore.classify.base import BagClassifier
from milcore.classify.two_stage import TwoStageClassifier
from milcore.datasets import make_teams

TEAMS = make_teams(60, random_state=0)


def test_instance_labels_are_sliced_with_the_folds():
    params = {"instance_labels": TEAMS.instance_labels}
    scores = cross_val_score(
        TwoStageClassifier(random_state=0), TEAMS.bags, TEAMS.labels, params=params, cv=3
    )
    assert scores.min() == 1


def test_counts_are_those_of_the_named_concepts():
    names = [np.array(["keeper", "player"])[concepts] for concepts in TEAMS.instance_labels]
    model = TwoStageClassifier(random_state=0).fit(TEAMS, TEAMS.labels, names)
    new = make_teams(20, random_state=1)
    assert model.concepts_.tolist() == ["keeper", "player"]
    assert np.array_equal(
        model.concept_counts(new), [np.bincount(c, minlength=2) for c in new.instance_labels]
    )


def test_clustering_finds_the_concepts_without_instance_labels():
    model = TwoStageClassifier(random_state=0).fit(TEAMS, TEAMS.labels)
    new = make_teams(40, random_state=1)
    assert len(model.concepts_) == 2
    assert model.score(new, new.labels) == 1


def test_instance_scores_equal_leaving_each_instance_out():
    model = TwoStageClassifier(2, scale=None, random_state=0).fit(TEAMS, TEAMS.labels)
    slow = BagClassifier._instance_scores(model, TEAMS.bags[:4])
    assert np.allclose(np.concatenate(model.instance_scores(TEAMS[:4])), np.concatenate(slow))


def test_instance_labels_of_the_wrong_shape_are_refused():
    with pytest.raises(DataError, match="one array a bag"):
        TwoStageClassifier().fit(TEAMS, TEAMS.labels, TEAMS.instance_labels[1:])


def test_shares_do_not_depend_on_how_many_instances_were_measured():
    data = rare_population(seed=0)
    model = TwoStageClassifier(random_state=0).fit(data[:40], data.labels[:40])
    fourfold = [np.tile(bag, (4, 1)) for bag in data[40:]]
    np.testing.assert_allclose(model.decision_function(fourfold), model.decision_function(data[40:]))
