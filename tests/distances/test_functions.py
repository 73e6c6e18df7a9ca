"""A function of two arrays goes wherever a metric's name goes, and a new distance is one entry."""

import pickle

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from milcore import BagSet, DataError
from milcore.classify import BayesKNN, CitationKNN, DissimilarityClassifier
from milcore.cluster import DistanceClustering
from milcore.distances import DISTANCES, distance, explain, find_violations, metric_properties, pairwise
from milcore.distances.registry import DistanceInfo
from milcore.evaluation import cross_validate
from milcore.features import BagDistances

RNG = np.random.default_rng(0)
DATA = BagSet(
    [(RNG.normal(size=(3 + i, 2)) + i % 2) * (1, 50) for i in range(20)],
    labels=np.arange(20) % 2,
    ids=[f"patient {i}" for i in range(20)],
)


def one_way(a, b):
    return cdist(a, b).min(axis=1).mean()


def meanmin(a, b):
    return (one_way(a, b) + one_way(b, a)) / 2


def minmin(a, b):
    return cdist(a, b).min()


USES = {
    "matrix": lambda metric: pairwise(DATA, metric=metric),
    "two sides": lambda metric: pairwise(DATA[:9], DATA[5:], metric),
    "violations": lambda metric: [each.count for each in find_violations(DATA, metric).values()],
    "features": lambda metric: BagDistances(metric).fit_transform(DATA),
    "clusters": lambda metric: DistanceClustering(metric=metric).fit(DATA).silhouettes_,
    "prototypes": lambda metric: (
        DissimilarityClassifier(metric, prototypes=19, random_state=1)
        .fit(DATA, DATA.labels)
        .predict_proba(DATA)
    ),
    "citation": lambda metric: CitationKNN(metric=metric).fit(DATA, DATA.labels).predict_proba(DATA),
    "instances": lambda metric: BayesKNN(metric=metric).fit(DATA, DATA.labels).instance_scores(DATA[:1]),
    "folds": lambda metric: cross_validate(DissimilarityClassifier(metric), DATA, n_folds=3).class_scores,
}


@pytest.mark.parametrize("use", USES)
def test_a_function_gives_what_its_name_does(use):
    np.testing.assert_allclose(USES[use](meanmin), USES[use]("meanmin"), atol=1e-7)


@pytest.mark.parametrize("use", USES)
@pytest.mark.parametrize(("fault", "words"), [(lambda: 1 / 0, "ZeroDivisionError"), (lambda: np.nan, "nan")])
def test_a_fault_names_the_two_bags(use, fault, words):
    def mine(a, b):
        return fault() if (len(a), len(b)) == (7, 12) else meanmin(a, b)

    with pytest.raises(DataError, match=r"mine .* bag 'patient 4' and bag 'patient 9'") as caught:
        USES[use](mine)
    assert words in str(caught.value)


@pytest.mark.parametrize(
    ("function", "words"), [(cdist, r"an array of shape \(3, 3\)"), (lambda a, b: None, "returned None")]
)
def test_bags_without_ids_are_named_by_index(function, words):
    with pytest.raises(DataError, match=f"{words} for the bag at index 0 and the bag at index 0"):
        pairwise(list(DATA), metric=function)


def test_a_function_gets_keywords_and_copies():
    def shifted(a, b, by):
        a += by
        return minmin(a, b)

    a, b = np.zeros((1, 1)), np.ones((1, 1))
    assert distance(a, b, shifted, by=5) == explain(a, b, shifted, by=5).value == 4
    assert not a.any()


def test_an_asymmetric_function_is_neither_mirrored_nor_clustered():
    assert pairwise([[[0], [4]], [[0]]], metric=one_way, n_jobs=2).tolist() == [[0, 2], [0, 0]]
    with pytest.raises(DataError, match="symmetric"):
        DistanceClustering(metric=one_way).fit(DATA)


@pytest.mark.parametrize(
    ("function", "fails"),
    [
        (minmin, {"identity", "triangle"}),
        (meanmin, {"triangle"}),
        (one_way, {"symmetry", "identity", "triangle"}),
        (lambda a, b: distance(a, b, "hausdorff"), set()),
    ],
)
def test_a_functions_properties_are_searched(function, fails):
    assert {name for name, verdict in metric_properties(function).items() if not verdict.holds} == fails


def test_one_entry_makes_a_distance(monkeypatch):
    entry = DistanceInfo("maxmax", "maxmax", None, "", "", lambda a, b, given: given.table(a, b).max())
    monkeypatch.setitem(DISTANCES, "maxmax", entry)
    expected = np.array([[cdist(a, b, "cityblock").max() for b in DATA] for a in DATA])
    assert pairwise(DATA, metric="maxmax", ground="manhattan") == pytest.approx(expected)
    found = explain(DATA[0], DATA[1], "maxmax", ground="manhattan")
    assert found.value == expected[0, 1]
    assert found.ends(DATA[0], DATA[1])[0].shape == (0, 2)
    assert not metric_properties("maxmax")["reflexivity"].holds


def test_a_fitted_model_can_be_pickled():
    model = DissimilarityClassifier().fit(DATA, DATA.labels)
    assert np.array_equal(pickle.loads(pickle.dumps(model)).predict(DATA), model.predict(DATA))
