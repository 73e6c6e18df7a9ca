from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from benchmarks.trust import weak_shift
from milcore import BagSet, DataError, read_bags
from milcore.classify import DissimilarityClassifier
from milcore.datasets import make_concept, make_distribution, make_rotten_apples
from milcore.evaluation import (
    best_method,
    compare,
    comparison_table,
    cross_validate,
    diagnose,
    dial_curve,
    shuffled,
)
from milcore.evaluation.comparison import corrected_t_test

DATA = make_concept(60, 7, random_state=51)


def test_a_result_comes_before_the_next_classifier_starts():
    shares = []
    results = compare(["minmin-parzen", "meanmin-parzen"], DATA, progress=shares.append)
    name, result = next(results)
    assert name == "minmin-parzen" and shares[-1] == 0.5
    assert result.auc == cross_validate(DissimilarityClassifier("minmin"), DATA).auc


def test_faults_show_at_the_call():
    with pytest.raises(ValueError, match=r"Unknown classifier 'forest'.*miles"):
        compare(["forest"], DATA)
    with pytest.raises(DataError, match="one class"):
        compare(["miles"], DATA, np.ones(60))


def test_the_table_marks_what_cannot_be_told_from_the_best():
    good, bad = DissimilarityClassifier("minmin"), DissimilarityClassifier("centroid")
    table = comparison_table(dict(compare({"bad": bad, "good": good, "twin": good}, DATA)))
    assert table["classifier"].tolist() == ["good", "twin", "bad"]
    assert table["as_good_as_best"].tolist() == [True, True, False]


def test_results_from_different_folds_are_refused():
    results = {seed: cross_validate(DissimilarityClassifier(), DATA, random_state=seed) for seed in (0, 1)}
    with pytest.raises(ValueError, match="different folds"):
        comparison_table(results)


def test_the_correction_shrinks_the_plain_t_statistic():
    differences = np.random.default_rng(0).normal(0.03, 0.05, 50)
    plain = stats.ttest_1samp(differences, 0)
    expected = 2 * stats.t.sf(plain.statistic / np.sqrt(1 + 50 / 9), 49)
    assert corrected_t_test(differences, 10) == pytest.approx(expected)
    assert (corrected_t_test(np.zeros(10), 10), corrected_t_test(np.full(10, 0.2), 10)) == (1, 0)


@pytest.mark.parametrize("seed", [51, 52])
@pytest.mark.parametrize(
    ("make", "kind"),
    [
        (lambda seed: make_concept(100, 7, seed), "concept"),
        (lambda seed: make_concept(100, 30, seed), "concept"),
        (lambda seed: make_distribution(100, 0.75, seed), "distribution"),
        (lambda seed: make_rotten_apples(random_state=seed), "between"),
    ],
)
def test_the_verdict_names_the_kind_of_problem(make, kind, seed):
    data = make(seed)
    verdict = diagnose(data)
    assert verdict.kind == kind
    assert f"{100 * getattr(verdict, kind).auc:.1f}" in verdict.reason


def test_the_verdict_takes_three_classes():
    rng = np.random.default_rng(0)
    bags = [rng.normal(0, spread, (20, 2)) for spread in [0.6, 1, 1.6] * 20]
    assert diagnose(BagSet(bags, list("abc") * 20)).kind == "distribution"


def test_one_outlier_a_bag_is_a_concept_and_a_shift_in_one_feature_is_not():
    rng, labels = np.random.default_rng(0), np.arange(80) % 2
    outlying, shifted = rng.normal(size=(2, 80, 20, 6))
    outlying[labels == 1, 0, 0] += rng.uniform(5, 12, 40)
    shifted[labels == 1, :, 0] += 0.5
    assert (diagnose(outlying, labels).kind, diagnose(shifted, labels).kind) == ("concept", "distribution")


def test_a_weak_signal_is_mostly_found_and_shuffles_mostly_show_nothing():
    draws = [weak_shift(seed) for seed in range(12)]
    assert sum(diagnose(data).kind != "nothing" for data in draws) > 6
    assert sum(diagnose(shuffled(data, 1)).kind == "nothing" for data in draws[:6]) >= 5


@pytest.mark.parametrize("data", [DATA[:8], DATA[:20]], ids=len)
def test_too_few_bags_are_never_called_nothing(data):
    verdict = diagnose(data)
    assert verdict.kind == "too few" and "too few" in verdict.reason


def test_thirty_shuffled_bags_are_too_few_to_say_nothing():
    kinds = [diagnose(shuffled(DATA[:30], seed)).kind for seed in range(6)]
    assert "nothing" not in kinds and kinds.count("too few") >= 5


def test_the_verdict_shares_the_comparisons_folds():
    results = dict(compare(["minmin-parzen"], DATA, n_folds=3, random_state=7))
    dial = dial_curve(DATA, positions=[-0.8, -0.5], n_folds=3, random_state=7)
    assert diagnose(DATA, results=results).between.auc == pytest.approx(dial.aucs.max())
    with pytest.raises(ValueError, match="other bags or labels"):
        diagnose(shuffled(DATA, 0), results=results)


def test_two_positives_in_500_rank_nothing_below_the_best():
    rng, labels = np.random.default_rng(0), np.arange(500) < 2
    for _ in range(3):
        results = dict(
            compare(["mean", "minimax", "minmin-ridge"], rng.normal(size=(500, 3, 2)), labels, n_folds=2)
        )
        assert comparison_table(results)["p_value"].is_monotonic_decreasing
        answer = best_method(results)
        assert not answer.beats_chance and answer.low < 0.5 < answer.high


def test_the_winners_luck_is_taken_off():
    real = cross_validate(DissimilarityClassifier(), weak_shift(0))
    rng = np.random.default_rng(0)
    # Shared training bags move all of a method's folds together.
    answers = [
        best_method(
            {str(i): replace(real, fold_aucs=rng.normal(rng.normal(0.7, 0.04), 0.15, 10)) for i in range(8)}
        )
        for _ in range(40)
    ]
    assert np.mean([answer.measured for answer in answers]) > 0.75
    assert np.mean([answer.auc for answer in answers]) == pytest.approx(0.7, abs=0.025)
    assert sum(answer.low <= 0.7 <= answer.high for answer in answers) >= 38
    assert best_method({"alone": real}).auc == pytest.approx(real.auc)


def test_the_answer_says_whether_the_baseline_is_beaten():
    answer = best_method(dict(compare(["baseline", "minmin-parzen"], DATA, n_folds=5)))
    assert answer.name == "minmin-parzen" and answer.beats_chance and answer.beats_baseline
    assert "beats the baseline" in str(answer)


def test_word_frequencies_are_a_distribution_problem(public_data):
    assert diagnose(read_bags(public_data / "comp_graphics.csv.gz")).kind == "distribution"


def with_fold_aucs(*rows):
    real = cross_validate(DissimilarityClassifier(), weak_shift(0, 20))
    return {str(i): replace(real, fold_aucs=np.array(row, dtype=float)) for i, row in enumerate(rows)}


@pytest.mark.parametrize("best", [[1] * 10, [1] * 9 + [0.7]])
def test_worse_methods_leave_the_headline_as_it_is(best):
    worse = [np.roll([1] * 7 + [0] * 3, shift) for shift in range(4)]
    few, many = (best_method(with_fold_aucs(best, best, *others)) for others in ([], worse))
    assert (many.auc, many.low, many.high) == pytest.approx((few.auc, few.low, few.high), abs=0.005)
    assert many.low <= np.mean(best) <= many.high


def test_no_method_is_marked_worse_while_one_behind_it_is_not():
    real, best = cross_validate(DissimilarityClassifier(), weak_shift(0)), np.linspace(0.85, 0.95, 10)
    rows = {
        "best": best,
        "steady": best - 0.03,
        "erratic": best - 0.036 + np.tile([0.05, -0.05], 5),
        "poor": best - 0.3,
    }
    table = comparison_table({name: replace(real, fold_aucs=row) for name, row in rows.items()})
    assert table["as_good_as_best"].tolist() == [True, True, True, False]


def test_the_verdict_names_only_methods_of_the_table():
    verdict = diagnose(DATA, results=dict(compare(["mean"], DATA)))
    assert verdict.concept.method not in verdict.reason and "a separate check" in verdict.reason
