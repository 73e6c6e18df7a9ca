import numpy as np
import plotly.data
import pytest
from sklearn.datasets import load_digits

from milcore import datasets

GENERATORS = [getattr(datasets, name) for name in datasets.__all__ if name.startswith("make_")]


def counts(data, concept):
    return np.array([(labels == concept).sum() for labels in data.instance_labels])


@pytest.mark.parametrize("make", GENERATORS)
def test_the_seed_decides_the_draw(make):
    first, again, other = (make(n_bags=20, random_state=seed).fingerprint for seed in (1, 1, 2))
    assert first == again != other


def test_only_positive_concept_bags_reach_into_the_square():
    data = datasets.make_concept(400, background=30, random_state=0)
    inside = np.array([((bag >= 50) & (bag <= 55)).all(axis=1).any() for bag in data])
    assert (inside == data.labels).all()
    assert set(data.sizes - data.labels) == set(range(20, 41))


def test_alpha_is_the_positive_bags_standard_deviation():
    data = datasets.make_distribution(400, alpha=0.5, random_state=0)
    spreads = [np.vstack(data[data.labels == label].bags).std() for label in (1, 0)]
    assert spreads == pytest.approx([0.5, 1], abs=0.02)
    assert set(data.sizes) == set(range(15, 31))


def test_the_count_of_rotten_apples_decides():
    data = datasets.make_rotten_apples(random_state=0)
    assert set(counts(data, 1)[data.labels == 1]) == {4, 5, 6}
    assert set(counts(data, 1)[data.labels == 0]) == {1, 2}
    assert set(data.sizes) == {30}


def test_a_team_is_one_keeper_and_ten_players():
    data = datasets.make_teams(random_state=0)
    assert (((counts(data, 0) == 1) & (counts(data, 1) == 10)) == data.labels).all()


@pytest.mark.parametrize("preset", ["lecture", "video"])
def test_a_mixture_follows_its_truth(preset):
    data = datasets.make_concept_mixture(4000, preset, random_state=0)
    for cluster, shares in enumerate(data.truth.concept_distributions):
        own = data[data.labels == cluster]
        concepts = np.concatenate(own.instance_labels)
        assert np.bincount(concepts) / len(concepts) == pytest.approx(shares, abs=0.02)
        assert own.sizes.mean() == pytest.approx(data.truth.mean_sizes[cluster], abs=0.15)
        assert len(own) / len(data) == pytest.approx(data.truth.weights[cluster])


@pytest.mark.parametrize(
    ("make", "gap"), [(datasets.make_centroid_works, 4), (datasets.make_centroid_fails, 0)]
)
def test_how_far_apart_the_classes_centroids_lie(make, gap):
    data = make(400, random_state=0)
    means = np.array([bag.mean(axis=0) for bag in data])
    between = means[data.labels == 1].mean(axis=0) - means[data.labels == 0].mean(axis=0)
    assert np.linalg.norm(between) == pytest.approx(gap, abs=0.2)


def test_a_digit_bag_is_positive_if_it_holds_the_digit():
    data = datasets.make_digits(digit=3, random_state=0)
    assert (counts(data, 3) == data.labels).all()


def test_ink_is_the_dark_pixels_of_each_upright_digit():
    data, source = datasets.load_ink(30, digits=(1, 7, 4)), load_digits()
    assert len(set(data.ids)) == 30 and data.labels.tolist() == [1, 7, 4] * 10
    for name, bag, label in zip(data.ids, data, data.labels, strict=True):
        number = int(name.split()[1])
        dark = {(column + 1, 8 - row) for row, column in np.argwhere(source.images[number] > 8)}
        assert set(map(tuple, bag)) == dark and source.target[number] == label
    with pytest.raises(ValueError, match="between 1 and 348"):
        datasets.load_ink(400)


def test_countries_are_plotlys_gapminder_table():
    data, table = datasets.load_countries(), plotly.data.gapminder().set_index("country")
    for name, bag, label in zip(data.ids, data, data.labels, strict=True):
        np.testing.assert_allclose(np.exp(bag[:, 0]), table.loc[name, "gdpPercap"])
        assert (
            bag[:, 1].tolist() == table.loc[name, "lifeExp"].tolist()
            and label in table.loc[name, "continent"].values
        )
