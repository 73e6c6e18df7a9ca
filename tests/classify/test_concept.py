import numpy as np
import pytest
from scipy.optimize import approx_fprime
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import StratifiedKFold, cross_val_score

from milcore import DataError, read_bags
from milcore.classify.emdd import EMDD, DiverseDensity
from milcore.classify.nldd import TrainingBags, nldd_with_gradient, noisy_or
from milcore.datasets import make_concept, make_distribution


def p(bag, h, s):
    return np.array([np.exp(-sum((s * (x - h)) ** 2)) for x in bag])


def brute_nldd(method, bags, labels, h, s):
    pooled = [p(bag, h, s).max() if method is EMDD else 1 - np.prod(1 - p(bag, h, s)) for bag in bags]
    return -sum(np.log(P if label else 1 - P) for P, label in zip(pooled, labels, strict=True))


def in_region(point, data):
    return bool(((data.truth.region[0] <= point) & (point <= data.truth.region[1])).all())


@pytest.mark.parametrize("size", [1, 4])
@pytest.mark.parametrize("width", [1, 0.05], ids=["near", "remote"])
def test_gradients_agree_with_differences(size, width):
    rng = np.random.default_rng(0)
    data = TrainingBags.of(list(rng.normal(size=(8, size, 3))), np.arange(8) < 4)
    point = np.concatenate([rng.normal(size=3), rng.uniform(0.3, 0.8, 3) / width])
    numerical = approx_fprime(point, lambda v: nldd_with_gradient(data, v[:3], v[3:])[0])
    analytic = np.concatenate(nldd_with_gradient(data, point[:3], point[3:])[1:])
    np.testing.assert_allclose(analytic, numerical, rtol=1e-4, atol=1e-4)


def test_noisy_or_ranks_bags_whose_p_underflows():
    log_some, _ = noisy_or(np.array([900.0, 900.0, 1000.0]), np.array([0, 2]))
    np.testing.assert_allclose(log_some, [np.log(2) - 900, -1000])


@pytest.mark.parametrize("method", [EMDD, DiverseDensity])
def test_every_step_and_the_landscape_hold_the_formula_in_the_units_of_the_data(method):
    data = make_concept(30, random_state=1)
    bags = [bag * [1, 1000] + 1e6 for bag in data]
    model = method(3).fit(bags, data.labels)
    assert model.scaling_.kind == "standard"
    for step in (step for run in model.restarts_ for step in run):
        expected = brute_nldd(method, bags, data.labels, step.h, step.s)
        assert step.nldd == pytest.approx(expected, rel=1e-6)
        assert method.landscape(bags, data.labels == 1, [step.h] * 2, step.s) == pytest.approx([expected] * 2)
    assert model.nldd_ == min(run[-1].nldd for run in model.restarts_)
    assert model.concept_.tolist() == model.history_[-1].h.tolist()


def test_the_trace_alternates_and_keeps_the_better_model():
    data = make_distribution(40, random_state=0)
    for run in EMDD().fit(data, data.labels).restarts_:
        assert [step.kind for step in run] == ["start", *["E", "M"] * (len(run) // 2 - 1), "stop"]
        assert run[-1].nldd == min(step.nldd for step in run)
        for step in run[1:-1:2]:
            assert step.chosen.tolist() == [p(bag, step.h, step.s).argmax() for bag in data]
        with pytest.raises(ValueError, match="read-only"):
            run[0].h[0] = 0


@pytest.mark.parametrize("method", [EMDD, DiverseDensity])
def test_h_lands_in_the_true_concept(method):
    draws = [make_concept(background=15, random_state=seed) for seed in range(10)]
    assert sum(in_region(method().fit(data, data.labels).concept_, data) for data in draws) >= 9


def test_an_irrelevant_feature_is_scaled_away():
    data = make_concept(random_state=0, strip=True)
    model = EMDD().fit(data, data.labels)
    assert in_region(model.concept_, data)
    assert model.scales_[1] < model.scales_[0] / 20


def test_a_given_start_runs_once_and_can_end_in_a_local_optimum():
    data = make_concept(background=15, random_state=0)
    good, bad = (EMDD(start=start).fit(data, data.labels) for start in ([48, 56], [10, 90]))
    assert len(bad.restarts_) == 1
    assert bad.history_[0].h == pytest.approx([10, 90])
    assert in_region(good.concept_, data)
    assert not in_region(bad.concept_, data)
    with pytest.raises(DataError, match="2 finite features"):
        EMDD(start=[1]).fit(data, data.labels)


def test_a_longer_m_step_fits_the_chosen_instances_more_closely():
    data = make_concept(background=15, random_state=0)
    short, long = (EMDD(start=[48, 56], m_step_iter=n).fit(data, data.labels).history_[2] for n in (1, 50))
    chosen = [bag[[i]] for bag, i in zip(data, short.chosen, strict=True)]
    fits = [brute_nldd(EMDD, chosen, data.labels, step.h, step.s) for step in (short, long)]
    assert fits[1] < fits[0] - 1


@pytest.mark.parametrize("method", [EMDD, DiverseDensity])
def test_a_sample_of_starts_keeps_a_rare_population_of_large_bags(method):
    rng, labels = np.random.default_rng(0), np.arange(10) % 2
    bags = rng.normal(size=(10, 2000, 5))
    bags[labels == 1, -40:] = rng.normal(3, 0.3, (5, 40, 5))
    model = method(2).fit(bags, labels)
    assert model.concept_ == pytest.approx(np.full(5, 3), abs=1)


def test_diverse_density_averages_its_nearly_equal_optima():
    data, new = make_distribution(random_state=0), make_distribution(random_state=1)
    mean, best = (DiverseDensity(average=average).fit(data, data.labels) for average in (True, False))
    assert len(best.optima_) == 1 < len(mean.optima_)
    P = np.array([np.mean([1 - np.prod(1 - p(bag, o.h, o.s)) for o in mean.optima_]) for bag in new[:10]])
    np.testing.assert_allclose(mean.decision_function(new[:10]), np.log(P / (1 - P)) - mean.threshold_, 1e-5)
    assert roc_auc_score(new.labels, mean.decision_function(new)) > 0.8


@pytest.mark.parametrize("method", [EMDD, DiverseDensity])
def test_workers_do_not_change_the_result(method):
    data = make_concept(30, random_state=0)
    one, two = (method(n_jobs=n_jobs).fit(data, data.labels) for n_jobs in (1, 2))
    assert [run[-1].nldd for run in one.restarts_] == [run[-1].nldd for run in two.restarts_]


@pytest.mark.parametrize("method", [EMDD, DiverseDensity])
def test_musk1(method, public_data):
    data = read_bags(public_data / "musk1.csv.gz")
    folds = StratifiedKFold(10, shuffle=True, random_state=0)
    assert cross_val_score(method(), data, data.labels, cv=folds, scoring="roc_auc").mean() >= 0.865
