from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from benchmarks.trust import MARKERS, patients
from milcore import BagSet, read_bags
from milcore.datasets import make_distribution
from milcore.evaluation import feature_table, outlier_table, population_table
from milcore.evaluation.differences import class_p_values, find_populations
from pages.drawing.study import make_study
from pages.scenes.explore.features import best_axes
from pages.scenes.explore.populations import population_sentence

LABELS = np.arange(60) % 2


def noise(seed=0):
    return np.random.default_rng(seed).normal(size=(60, 200, 5))


def test_the_rare_population_comes_first_and_is_described():
    data = patients(100, 0.02)
    found = find_populations(data)
    first, instances = found.table.iloc[0], np.vstack(data.bags)
    assert first["p_adjusted"] < 0.01
    assert first["share: disease"] == pytest.approx(0.02, abs=0.006) and first["share: healthy"] < 0.005
    np.testing.assert_allclose(first[MARKERS], instances[found.members == 0].mean(axis=0))
    np.testing.assert_allclose(found.shares[:, 0], (found.members.reshape(60, -1) == 0).mean(axis=1))
    told = population_sentence(make_study(data), found, 0)
    assert all(word in told for word in ("high in", "CD8", "HLA-DR", "disease"))


def test_no_effect_gives_no_claim_although_patients_differ():
    assert (
        sum(population_table(patients(seed, n_instances=50))["p_adjusted"].min() < 0.05 for seed in range(10))
        <= 1
    )


def test_the_test_counts_groups_and_pairs_them_where_it_can():
    values, groups = np.random.default_rng(0).normal(size=(60, 2)), np.arange(60) // 2
    means = values.reshape(30, 2, 2).mean(axis=1)
    apart, paired = (BagSet(list(noise()), labels, groups=groups) for labels in (groups % 2, LABELS))
    np.testing.assert_allclose(
        class_p_values(values, apart), stats.mannwhitneyu(means[::2], means[1::2]).pvalue
    )
    np.testing.assert_allclose(
        class_p_values(values, paired), stats.wilcoxon(values[::2], values[1::2]).pvalue
    )


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("labels", [None, [0] * 4, [0, 0, 1, 1], [0, 1, 2, 2]])
@pytest.mark.parametrize("bags", [np.ones((4, 1, 1)), noise()[:4, :3]], ids=["all alike", "tiny"])
def test_any_data_gives_tables(bags, labels):
    data = BagSet(list(bags), labels)
    found, features = find_populations(data), feature_table(data)
    assert found.table["share"].sum() == pytest.approx(1)
    assert population_sentence(make_study(data), found, 0)
    assert ("p_adjusted" in found.table) == (len(set(labels or [])) > 1)
    assert features["strength"].between(0, 1).all() and max(best_axes(data, features)) < data.n_features
    assert np.isfinite(outlier_table(data)["outlier_score"]).all()


@pytest.mark.filterwarnings("error")
def test_one_instance_gets_the_first_two_axes():
    data = BagSet([[[1, 2, 3]]])
    assert best_axes(data, feature_table(data)) == (0, 1)


def test_features_are_ranked_with_the_way_in_which_they_differ():
    bags = noise()
    bags[LABELS == 1, :, 1] += 0.15
    bags[LABELS == 0, :, 2] *= 1.1
    bags[LABELS == 1, :1, 4] += 4
    data = BagSet(list(bags), LABELS)
    claimed = feature_table(data).query("p_adjusted < 0.05").sort_values("feature")
    assert claimed[["feature", "aspect", "higher"]].to_numpy().tolist() == [
        ["x2", "mean", 1],
        ["x3", "spread", 0],
        ["x5", "high tail", 1],
    ]
    assert set(best_axes(data, feature_table(data))) < {1, 2, 4}
    bags[:, :, 3] += np.arange(60)[:, None]
    assert feature_table(replace(data, bags=list(bags), labels=None))["feature"][0] == "x4"


def test_odd_bags_score_highest_and_say_why():
    bags = list(noise())
    bags[7][:, 2] += 1
    bags[9] = np.tile(bags[9], (20, 1))
    table = outlier_table(BagSet(bags))
    assert set(table.nlargest(2, "outlier_score").index) == {7, 9}
    assert table["reason"][7].startswith("The mean of x3") and table["reason"][9].startswith(
        "The number of instances is 4,000"
    )


@pytest.mark.parametrize(("n_features", "correlation"), [(2, 0), (4, 0), (4, 1.5), (12, 0)])
def test_one_plain_population_is_not_cut(n_features, correlation):
    rng, labels = np.random.default_rng(n_features), np.arange(24) % 2
    planted = rng.random((24, 120)) < np.where(labels, 0.15, 0.015)[:, None]
    bags = rng.normal(size=(24, 120, n_features)) + correlation * rng.normal(size=(24, 120, 1))
    bags[planted, :2] += [6, -5]
    found = find_populations(BagSet(list(bags), labels))
    assert ((found.members == 0) != planted.ravel()).sum() <= 0.03 * planted.sum()
    assert found.table["share: 1"][0] == pytest.approx(planted[labels == 1].mean(), abs=0.005)


def test_classes_that_differ_within_one_population_are_still_found():
    assert population_table(make_distribution(random_state=0))["p_adjusted"][0] < 0.001


def test_a_features_p_value_ignores_the_ties_of_another():
    values, data = np.random.default_rng(0).normal(size=(12, 2)), BagSet(list(noise()[:12]), LABELS[:12])
    values[:, 1] = np.arange(12) // 3
    expected = stats.mannwhitneyu(values[::2, 0], values[1::2, 0], method="exact").pvalue
    assert class_p_values(values, data)[0] == pytest.approx(expected)


@pytest.mark.parametrize("seed", range(5))
def test_tied_pairs_get_the_p_value_of_all_patterns_of_signs(seed):
    counts = np.random.default_rng(seed).poisson([3, 4], (9, 2))
    data = BagSet(list(noise()[:18]), LABELS[:18], groups=np.arange(18) // 2)
    gaps = np.diff(counts)[np.diff(counts) != 0]
    expected = stats.wilcoxon(gaps, method=stats.PermutationMethod(n_resamples=np.inf)).pvalue
    assert class_p_values(counts.reshape(18, 1), data)[0] == pytest.approx(expected)


def test_a_category_is_described_by_its_share():
    rng = np.random.default_rng(0)
    bag = np.repeat(np.arange(30), 20)
    is_web = rng.random(600) < np.where(bag == 7, 1, 0.3)
    data = read_bags(pd.DataFrame({"bag": bag, "channel": np.where(is_web, "web", "shop")}))
    usual = np.median(is_web.reshape(30, 20).mean(axis=1))
    assert outlier_table(data)["reason"][7] == f"The share of channel=web is 1, against a usual {usual:g}."
