import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.spatial.distance import cdist

from milcore.classify import MILES
from milcore.classify.miles import fit_sparse_svm
from milcore.datasets import make_concept

DATA = make_concept(60, 15, random_state=21)


def test_the_working_set_reaches_the_optimum_over_all_features():
    rng = np.random.default_rng(0)
    positive, costs = np.arange(40) % 2 == 0, rng.uniform(0.5, 1.5, 40)
    features = rng.uniform(size=(40, 200)) + 0.3 * np.outer(positive, np.arange(200) < 3)
    signs = 2 * positive - 1

    def objective(split):
        w, b = split[:200] - split[200:400], split[400]
        shortfalls = np.maximum(1 - signs * (features @ w + b), 0)
        slope = -2 * costs * signs * shortfalls
        gradient = np.r_[1 + slope @ features, 1 - slope @ features, slope.sum()]
        return split[:400].sum() + costs @ shortfalls**2, gradient

    reference = minimize(objective, np.zeros(401), jac=True, bounds=[(0, None)] * 400 + [(None, None)])
    w, b = fit_sparse_svm(features, positive, costs)
    assert objective(np.r_[w.clip(0), (-w).clip(0), b])[0] == pytest.approx(reference.fun, rel=0.005)


def test_unusable_features_get_no_weight():
    positive = np.arange(20) % 2 == 0
    features = np.column_stack([2.0 * positive, positive])
    w, _ = fit_sparse_svm(features, positive, np.ones(20), usable=np.array([False, True]))
    assert w[0] == 0 < w[1]


def test_the_score_is_a_weighted_sum_of_largest_similarities():
    model = MILES().fit(DATA, DATA.labels)
    features = [
        np.exp(-cdist(model.instances_, bag, "sqeuclidean") / model.width_**2).max(axis=1) for bag in DATA
    ]
    np.testing.assert_allclose(
        model.decision_function(DATA), features @ model.coef_ + model.intercept_, atol=1e-9
    )


@pytest.mark.parametrize("scale", [None, "standard"])
def test_the_heaviest_instance_lies_at_the_concept_in_the_datas_units(scale):
    model = MILES(scale=scale).fit(DATA, DATA.labels)
    np.testing.assert_allclose(model.instances_[model.coef_.argmax()], [52.5, 52.5], atol=3)
    assert len(model.instances_) < 30


def test_the_chosen_width_follows_the_datas_unit():
    widths = [MILES().fit([bag * unit for bag in DATA], DATA.labels).width_ for unit in (1, 1000)]
    assert widths[1] == pytest.approx(1000 * widths[0])


def test_an_instance_scores_as_a_bag_of_its_own():
    model = MILES(width=5).fit(DATA, DATA.labels)
    np.testing.assert_allclose(
        model.instance_scores([DATA[0]])[0], model.decision_function(DATA[0][:, None]), atol=1e-9
    )
