import re
from importlib.metadata import version

import pytest

from milcore.datasets import make_concept
from milcore.evaluation import compare, diagnose
from pages.drawing.study import make_study
from pages.report.content import report_html


@pytest.fixture(scope="module")
def data():
    return make_concept(30, 3, random_state=0)


def readable(report):
    return re.sub(r"\s+", " ", re.sub(r"<(script|style)\b.*?</\1>|<[^>]*>", " ", report, flags=re.S))


def test_it_holds_the_measured_numbers_the_settings_and_the_versions(data):
    results, verdict = dict(compare(["mean", "minmin-parzen"], data, n_folds=3, n_repeats=2)), diagnose(data)
    text = readable(report_html(make_study(data, title="Toy data"), results, verdict))
    mean = results["mean"]
    assert (
        f"Mean + linear SVM {100 * mean.auc:.1f} {100 * mean.standard_error:.1f} {100 * mean.accuracy:.1f}"
        in text
    )
    for part in ("Report on Toy data", str(verdict), "positive (15), negative (15)", "2 × 3 stratified"):
        assert part in text
    assert f"scikit-learn {version('scikit-learn')}" in text
    assert "shuffled" not in text


def test_it_says_when_the_labels_were_shuffled(data):
    results = dict(compare(["mean"], data, data.labels[::-1], n_folds=3))
    assert "The labels were shuffled" in readable(report_html(make_study(data), results, diagnose(data)))
