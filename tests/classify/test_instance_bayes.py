import numpy as np
import pytest
from scipy.stats import norm
from sklearn.naive_bayes import GaussianNB

from milcore.classify.instance_bayes import InstanceBayesClassifier
from milcore.datasets import make_distribution


def test_the_product_is_bayes_theorem_on_likelihoods():
    """The classes differ in their shares of bags and of instances, so a product of posteriors would fail."""
    rng = np.random.default_rng(0)
    bags = [rng.normal(0, 1, (3, 1)) for _ in range(30)] + [rng.normal(0.5, 1, (20, 1)) for _ in range(10)]
    model = InstanceBayesClassifier(estimator=GaussianNB(), scale=None).fit(bags, [0] * 30 + [1] * 10)
    new = np.array([[0.1], [0.9], [-0.4]])
    fitted = model.estimator_
    likelihoods = norm.pdf(new, fitted.theta_.ravel(), np.sqrt(fitted.var_.ravel())).prod(axis=0)
    joint = [0.75, 0.25] * likelihoods
    assert np.allclose(model.predict_proba([new]), joint / joint.sum(), atol=0.005)


@pytest.mark.parametrize("combiner", ["product", "max", "mean", "vote"])
def test_every_combiner_classifies_and_its_evidence_adds_up(combiner):
    train, test = make_distribution(40, random_state=0), make_distribution(40, random_state=1)
    train, test = (
        [bag + 2 * label for bag, label in zip(data, data.labels, strict=True)] for data in (train, test)
    )
    labels = 1 - np.arange(40) % 2
    model = InstanceBayesClassifier(combiner, random_state=0).fit(train, labels)
    assert model.score(test, labels) >= 0.85
    assert np.allclose([evidence.total for evidence in model.evidence(test)], model.decision_function(test))


def test_an_unknown_combiner_is_named():
    with pytest.raises(ValueError, match="'sum'"):
        InstanceBayesClassifier("sum").fit([[[0]], [[1]]], [0, 1])
