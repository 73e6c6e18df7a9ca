"""Related bags stay together, and large bags are sampled only where that is asked for."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline

from milcore import BagSet, DataError
from milcore.classify import AggregateClassifier, DissimilarityClassifier
from milcore.evaluation import (
    compare,
    cross_validate,
    diagnose,
    dial_curve,
    shuffled,
    stratified_sample,
)
from milcore.evaluation.folds import feasible_folds, make_folds
from milcore.evaluation.models import fit_copy
from milcore.evaluation.samples import sample_instances, sample_size


def twins(seed, n_patients=30):
    """Two similar samples from each patient, and no effect of the label."""
    rng, groups = np.random.default_rng(seed), np.repeat(np.arange(n_patients), 2)
    bags = rng.normal(size=(2 * n_patients, 10, 5)) + 2 * rng.normal(size=(n_patients, 1, 5))[groups]
    return BagSet(list(bags), groups % 2, groups=groups)


def test_with_no_effect_the_mean_auc_is_near_a_half_only_if_patients_stay_together():
    model, draws = DissimilarityClassifier(), [twins(seed) for seed in range(20)]
    assert np.mean([cross_validate(model, data).auc for data in draws]) == pytest.approx(0.5, abs=0.06)
    assert np.mean([cross_validate(model, data.bags, data.labels).auc for data in draws]) > 0.85


def test_every_entry_point_takes_groups():
    data, model = twins(0), DissimilarityClassifier()
    given, auc = (data.bags, data.labels), cross_validate(model, data).auc
    assert cross_validate(model, *given, groups=data.groups).auc == auc
    assert next(compare({"": model}, *given, groups=data.groups))[1].auc == auc
    assert dial_curve(*given, positions=[0], groups=data.groups).aucs[0] == pytest.approx(auc)
    assert "15 groups" in diagnose(*given, groups=data.groups).reason


def test_a_shared_matrix_and_a_pipeline_hand_the_groups_to_the_inner_choice():
    data, model = twins(0), DissimilarityClassifier()
    result = cross_validate(model, data, n_folds=3)
    train, test = result.folds.splits[0]
    fitted = model.fit(data[train].bags, data.labels[train], groups=data.groups[train])
    np.testing.assert_allclose(result.scores[0, test], fitted.decision_function(data[test]))
    np.testing.assert_allclose(cross_validate(make_pipeline(model), data, n_folds=3).scores, result.scores)


def test_a_search_gets_folds_that_respect_groups():
    data = twins(0)
    search = fit_copy(GridSearchCV(AggregateClassifier(), {"summary": ["mean"]}, cv=3), data)
    assert len(search.cv) == 3
    assert not any(set(data.groups[train]) & set(data.groups[test]) for train, test in search.cv)


@given(st.lists(st.tuples(st.integers(0, 8), st.booleans()), min_size=4, max_size=40))
def test_folds_split_no_group_and_each_has_both_classes(pairs):
    groups, labels = np.array([*pairs, (0, 0), (1, 0), (1, 1), (2, 1)]).T
    data = BagSet(list(np.zeros((len(groups), 1, 1))), labels, groups=groups)
    splits = make_folds(data, feasible_folds(data)).splits
    assert sorted(np.concatenate([test for _, test in splits])) == list(range(len(data)))
    assert all(
        not set(groups[train]) & set(groups[test]) and len(set(labels[test])) == 2 for train, test in splits
    )


def test_too_few_groups_are_named_as_the_cause():
    with pytest.raises(DataError, match="only 3 groups"):
        cross_validate(AggregateClassifier(), twins(0, 6))


def test_samples_and_shuffles_keep_groups_whole():
    data = twins(0)
    sample = stratified_sample(data, 24)
    assert np.bincount(sample.labels).tolist() == [12, 12] and len(set(sample.groups)) == 12
    labels = shuffled(data, 0).labels
    assert (labels[::2] == labels[1::2]).all() and (labels != data.labels).any()


def test_a_sample_of_instances_keeps_their_rows_and_spares_cheap_methods():
    data = replace(twins(0), rows=list(np.arange(600).reshape(60, 10)))
    sample = sample_instances(data, 4)
    np.testing.assert_array_equal(np.vstack(sample.bags), np.vstack(data.bags)[np.concatenate(sample.rows)])
    results = dict(compare(["meanmin-parzen", "mean"], data, n_folds=3, sample=4))
    assert [result.sample for result in results.values()] == [4, None]
    assert results["meanmin-parzen"].auc == cross_validate(DissimilarityClassifier(), sample, n_folds=3).auc
    assert (sample_size(data, "auto"), sample_size(BagSet(list(np.zeros((100, 5000, 1)))), "auto")) == (
        None,
        300,
    )
