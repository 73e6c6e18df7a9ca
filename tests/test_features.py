import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.decomposition import PCA
from sklearn.exceptions import NotFittedError
from sklearn.feature_selection import SelectKBest
from sklearn.pipeline import make_pipeline

from milcore import BagSet
from milcore.datasets import make_teams
from milcore.distances import distance
from milcore.features import BagDistances, BagSummary, ConceptShares, PerInstance

TEAMS = make_teams(20, random_state=0)
FRAMES = [pd.DataFrame(bag, columns=TEAMS.feature_names) for bag in TEAMS]
TO_ROWS = [
    BagSummary(),
    BagDistances(prototypes=5),
    ConceptShares(3),
    make_pipeline(PerInstance(PCA(1)), BagSummary()),
]


@pytest.mark.parametrize("transformer", TO_ROWS, ids=repr)
def test_a_row_depends_on_its_bag_alone_and_on_columns_by_name(transformer):
    with pytest.raises(NotFittedError):
        transformer.transform(TEAMS)
    model = clone(transformer)
    rows = model.fit_transform(X=FRAMES)
    assert rows.shape == (20, len(model.get_feature_names_out()))
    alone = [model.transform([frame.iloc[::-1, ::-1]])[0] for frame in FRAMES]
    np.testing.assert_allclose(alone, rows, atol=1e-9)


def test_summaries_are_those_of_pandas():
    model = BagSummary(["mean", "std", "max", "sum", 0.9, "size"]).set_output(transform="pandas")
    row, frame = model.fit_transform(FRAMES).iloc[3], FRAMES[3]
    expected = [
        *frame.mean(),
        *frame.std(ddof=0),
        *frame.max(),
        *frame.sum(),
        *frame.quantile(0.9),
        len(frame),
    ]
    np.testing.assert_allclose(row, expected)
    assert row["max catching"] == frame["catching"].max()
    with pytest.raises(ValueError, match="not 'mode'"):
        BagSummary(["mode"]).fit_transform(TEAMS)


def test_distances_are_to_the_prototypes():
    model = BagDistances("dial", metric_params={"position": 0.5}, prototypes=3, scale=None).fit(TEAMS)
    expected = [distance(TEAMS[1], TEAMS[i], "dial", position=0.5) for i in model.prototypes_]
    np.testing.assert_allclose(model.transform(TEAMS)[1], expected)


def test_shares_find_the_keepers():
    shares = ConceptShares(2).fit_transform(TEAMS)
    keepers = [(concepts == 0).mean() for concepts in TEAMS.instance_labels]
    np.testing.assert_allclose(shares[:, shares.sum(axis=0).argmin()], keepers)


def test_instances_inherit_labels_and_a_bag_set_keeps_its_groups():
    labels = np.arange(20) % 2
    data = BagSet(
        np.random.default_rng(0).normal(size=(20, 5, 3)) + labels[:, None, None] * [0, 3, 0],
        groups=np.arange(20) // 4,
    )
    mapped = PerInstance(SelectKBest(k=1)).fit_transform(data, labels)
    assert np.array_equal(mapped[7], data[7][:, [1]])
    assert np.array_equal(mapped.groups, data.groups)
