import numpy as np
import pytest
from scipy.optimize import approx_fprime
from sklearn.metrics import roc_auc_score

from milcore.classify.attention import AttentionMIL, Network
from milcore.datasets import make_digits

RNG = np.random.default_rng(0)
NETWORK = Network(RNG.normal(size=(3, 4)), *RNG.normal(size=(3, 4)), np.array([0.3]))
INSTANCES, STARTS, OWNER = RNG.normal(size=(7, 3)), np.array([0, 1, 4]), np.array([0, 1, 1, 1, 2, 2, 2])


def test_the_forward_pass_is_attention_pooling():
    z = np.tanh(INSTANCES[1:4] @ NETWORK.W + NETWORK.b)
    attention = np.exp(z @ NETWORK.v) / np.exp(z @ NETWORK.v).sum()
    log_odds = NETWORK.forward(INSTANCES, STARTS, OWNER, "attention")[-1]
    np.testing.assert_allclose(log_odds[1], attention @ z @ NETWORK.u + 0.3)


@pytest.mark.parametrize(("pooling", "pool"), [("max", np.max), ("mean", np.mean)])
def test_the_other_poolings_take_the_instances_log_odds(pooling, pool):
    own = np.tanh(INSTANCES[1:4] @ NETWORK.W + NETWORK.b) @ NETWORK.u + 0.3
    assert NETWORK.forward(INSTANCES, STARTS, OWNER, pooling)[-1][1] == pytest.approx(pool(own))


@pytest.mark.parametrize("pooling", ["attention", "max", "mean"])
def test_gradients_agree_with_differences(pooling):
    batch = INSTANCES, STARTS, OWNER, pooling, np.array([True, False, True]), np.array([1, 2, 0.5])
    numerical = approx_fprime(NETWORK.flat(), lambda flat: NETWORK.with_values(flat).loss(*batch)[0])
    np.testing.assert_allclose(NETWORK.loss(*batch)[1].flat(), numerical, atol=1e-6)


def test_it_finds_the_nine_among_digits():
    data = make_digits(200, random_state=0)
    train, test = data[:140], data[140:]
    model = AttentionMIL().fit(train, train.labels)
    assert roc_auc_score(test.labels, model.decision_function(test)) > 0.9
    nines = test[test.labels == 1]
    scores = model.instance_scores(nines)
    assert (
        np.mean([shown[s.argmax()] == 9 for shown, s in zip(nines.instance_labels, scores, strict=True)])
        > 0.8
    )
