import numpy as np
import pytest
from sklearn.preprocessing import StandardScaler

from milcore.scaling import fit_scaling

NORMAL = np.random.default_rng(0).normal(size=(200, 4))
WORDS = np.where(NORMAL > 1, NORMAL, 0) * [1, 10, 100, 1]
ONE_HOT = np.eye(6)[np.arange(200) % 6]
AMOUNT, RATIO = np.maximum(NORMAL[:, :1], 0) * 2000, abs(NORMAL[:, 1:2]) / 9


@pytest.mark.parametrize(
    ("instances", "kind"),
    [
        (NORMAL, None),
        (NORMAL * [1, 1, 1, 100], "standard"),
        (np.column_stack([NORMAL, np.full(200, 0.1)]), None),
        (WORDS, None),
        (np.column_stack([WORDS, 5000 + 1000 * NORMAL[:, 0]]), "standard"),
        (np.hstack([AMOUNT, RATIO, ONE_HOT]), "standard"),
        (np.hstack([AMOUNT, ONE_HOT]), "standard"),
        (np.hstack([np.maximum(NORMAL, 0) * 500, ONE_HOT]), "standard"),
        (np.hstack([WORDS, RATIO]), "standard"),
        (np.hstack([np.maximum(NORMAL - 0.5, 0) * 20, 1 + RATIO, ONE_HOT]), "standard"),
        (NORMAL > [0, 1, 2, 2.2], None),
    ],
    ids=[
        "one unit",
        "two units",
        "a constant",
        "word frequencies",
        "words and a salary",
        *("an amount, a ratio and a category", "an amount and a category", "amounts and a category"),
        *("words and a ratio", "small amounts, a ratio and a category", "flags"),
    ],
)
def test_auto_standardises_unless_features_share_a_unit(instances, kind):
    assert fit_scaling([instances.astype(float)]).kind == kind


def test_standardising_matches_scikit_learn_and_can_be_undone():
    instances = np.column_stack([NORMAL * [1, 2, 3, 100], np.full(200, 0.1)])
    scaling = fit_scaling([instances[:50], instances[50:]], "standard")
    np.testing.assert_allclose(
        scaling.scaled(instances), StandardScaler().fit_transform(instances), atol=1e-12
    )
    np.testing.assert_allclose(scaling.unscaled(scaling.scaled(instances)), instances)
