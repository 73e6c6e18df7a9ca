import numpy as np
import pytest
from sklearn.metrics import roc_auc_score
from sklearn.svm import SVC

from milcore.classify.kernel_svm import KernelSVM
from milcore.datasets import make_centroid_fails, make_concept, make_distribution
from milcore.distances import convolution_kernel


def test_it_is_scikit_learns_svm_on_the_kernel():
    train, test = make_distribution(40, random_state=0), make_distribution(20, random_state=1)
    matrix = convolution_kernel(train, normalise=True)
    reference = SVC(kernel="precomputed", C=1 / (1 - matrix.mean()), tol=1e-6).fit(matrix, train.labels)
    expected = reference.decision_function(convolution_kernel(test, train, normalise=True))
    found = KernelSVM(width=1, scale=None).fit(train, train.labels).decision_function(test)
    assert found == pytest.approx(expected, abs=0.01)


def test_the_rbf_kernel_sees_shape_and_the_linear_one_cannot():
    train, test = make_centroid_fails(random_state=0), make_centroid_fails(random_state=1)
    assert KernelSVM().fit(train, train.labels).score(test, test.labels) == 1
    assert KernelSVM("linear").fit(train, train.labels).score(test, test.labels) < 0.7


def test_a_small_concept_gets_a_narrow_width_and_its_instances_score_highest():
    train, test = make_concept(random_state=0), make_concept(random_state=1)
    model = KernelSVM().fit(train, train.labels)
    assert model.width_ < 10
    assert roc_auc_score(test.labels, model.decision_function(test)) > 0.85
    scores = np.concatenate(model.instance_scores(test))
    assert roc_auc_score(np.concatenate(test.instance_labels), scores) > 0.95


@pytest.mark.parametrize("unit", [1e-9, 1e9])
def test_the_unit_does_not_matter(unit):
    data = make_distribution(30, random_state=0)
    scaled = [bag * unit for bag in data]
    expected = KernelSVM(scale=None).fit(data, data.labels).decision_function(data)
    found = KernelSVM(scale=None).fit(scaled, data.labels).decision_function(scaled)
    assert found == pytest.approx(expected, abs=0.01)


def test_identical_bags_and_a_class_of_one_still_fit():
    bags = [[[1.0, 2.0]]] * 5
    for labels in ([0, 0, 0, 1, 1], [0, 0, 0, 0, 1]):
        assert np.isfinite(KernelSVM().fit(bags, labels).decision_function(bags)).all()
