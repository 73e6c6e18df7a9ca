"""Few cases, ties and confounders must not give confident numbers."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from milcore import BagSet
from milcore.classify import AggregateClassifier
from milcore.cli import main
from milcore.datasets import make_centroid_works
from milcore.evaluation import cross_validate, diagnose, feature_table, population_table, prediction_table
from milcore.evaluation.differences import class_p_values
from milcore.io import bags_to_csv


def shifted(labels, shift):
    labels = np.asarray(labels)
    bags = np.random.default_rng(0).normal(size=(len(labels), 5, 2)) + shift * labels[:, None, None]
    return BagSet(bags, labels)


def test_one_odd_bag_in_a_small_class_is_no_discovery():
    data, flag = shifted(np.arange(200) < 17, 0), (np.arange(200) == 0)[:, None] * 1.0
    exact = stats.fisher_exact([[1, 16], [0, 183]], "greater").pvalue
    assert class_p_values(flag, data) == pytest.approx([2 * exact])


def test_two_positives_give_neither_certainty_nor_an_error_of_zero():
    data, model = shifted(np.arange(100) < 2, 9), AggregateClassifier()
    result = cross_validate(model, data, n_folds=2)
    assert result.auc == 1 and result.standard_error > 0.02
    assert prediction_table(model.fit(data, data.labels), data, data)["probability"].max() == 3 / 4


def test_a_quantity_is_not_tested_as_classes():
    data = shifted(np.linspace(0, 1, 30), 5)
    assert "p_adjusted" not in [*feature_table(data), *population_table(data)]


def test_the_verdict_names_a_column_that_predicts_the_label():
    data = make_centroid_works(40, random_state=0)
    about = pd.DataFrame({"run": np.where(data.labels, "early", "late"), "site": ["a"] * 20 + ["b"] * 20})
    assert "But 'run' predicts the label" in diagnose(replace(data, bag_table=about)).reason


@pytest.mark.parametrize("shift", [0, 3])
def test_predict_warns_of_a_classifier_that_only_guesses(tmp_path, capsys, shift):
    (file := tmp_path / "bags.csv").write_bytes(bags_to_csv(shifted(np.arange(60) % 2, shift)))
    assert main(["predict", str(file), str(file), "-c", "mean"]) == 0
    assert ("Do not rely" in capsys.readouterr().err) == (shift == 0)
