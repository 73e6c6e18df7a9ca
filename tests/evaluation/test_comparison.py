import numpy as np
import pytest
from scipy import stats

from milcore import BagSet, DataError, read_bags
from milcore.classify import DissimilarityClassifier
from milcore.datasets import make_concept, make_distribution, make_rotten_apples
from milcore.evaluation import compare, comparison_table, cross_validate, diagnose
from milcore.evaluation.comparison import corrected_t_test
from milcore.evaluation.folds import shuffled

DATA = make_concept(60, 7, random_state=51)


def test_a_result_comes_before_the_next_classifier_starts():
    shares = []
    results = compare(["minmin-parzen", "meanmin-parzen"], DATA, progress=shares.append)
    name, result = next(results)
    assert name == "minmin-parzen" and shares[-1] == 0.5
    assert result.auc == cross_validate(DissimilarityClassifier("minmin"), DATA).auc


def test_faults_show_at_the_call():
    with pytest.raises(ValueError, match=r"no classifier 'forest'.*miles"):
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
def test_the_verdict_names_the_kind_of_problem_and_nothing_once_shuffled(make, kind, seed):
    data = make(seed)
    verdict = diagnose(data)
    assert verdict.kind == kind
    assert f"{100 * getattr(verdict, kind).auc:.1f}" in verdict.reason
    assert diagnose(shuffled(data, seed)).kind == "nothing"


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


def test_too_few_bags_are_named_as_the_cause():
    assert "too few" in diagnose(DATA[:8]).reason


def test_word_frequencies_are_a_distribution_problem(public_data):
    assert diagnose(read_bags(public_data / "comp_graphics.csv.gz")).kind == "distribution"
