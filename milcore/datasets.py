"""Real bags, and generators of bags with a known truth.

Two-class sets alternate positive (1) and negative (0) bags.
"""

from collections.abc import Sequence
from dataclasses import replace
from importlib.metadata import distribution
from typing import Literal, TypeAlias

import numpy as np
import pandas as pd
from sklearn.datasets import load_digits

from milcore.bags import Array, BagSet, Truth, check_name
from milcore.io.musk import fetch_musk
from milcore.plan import Feature, Plan

__all__ = [
    "fetch_musk",
    "load_countries",
    "load_ink",
    "make_centroid_fails",
    "make_centroid_works",
    "make_concept",
    "make_concept_mixture",
    "make_digits",
    "make_distribution",
    "make_rotten_apples",
    "make_teams",
]

Seed: TypeAlias = int | np.random.Generator | np.random.RandomState | None

_DIGITS_RULE = "digits must be different digits between 0 and 9."
_MIXTURES = {
    "lecture": Truth(
        concept_means=np.array([[2.0, 2.0], [5.0, 7.0], [8.0, 2.0]]),
        concept_names=("concept 1", "concept 2", "concept 3"),
        class_names=("small bags", "large bags"),
        weights=np.array([0.5, 0.5]),
        concept_distributions=np.array([[0.2, 0.01, 0.79], [0.1, 0.89, 0.01]]),
        mean_sizes=np.array([2.0, 5.0]),
    ),
    "video": Truth(
        concept_means=np.array([[8.0, 7.0], [2.0, 7.5], [2.0, 2.0], [7.0, 2.0]]),
        concept_names=("sports", "weather", "politics", "studio"),
        class_names=("sports video", "news video"),
        weights=np.array([0.4, 0.6]),
        concept_distributions=np.array([[0.83, 0.01, 0.01, 0.15], [0.15, 0.15, 0.4, 0.3]]),
        mean_sizes=np.array([8.0, 10.0]),
    ),
}


def make_concept(
    n_bags: int = 100, background: int = 7, random_state: Seed = None, *, strip: bool = False
) -> BagSet:
    """Draw Concept-m: a uniform background on [0, 100]², and in a positive bag one instance in [50, 55]².

    A bag has between 2m/3 and 4m/3 background instances, where m is ``background``. With ``strip`` the
    concept is [50, 55] × [0, 100], so the second feature is irrelevant.

    Parameters
    ----------
    n_bags : int, default=100
        The number of bags.
    background : int, default=7
        The mean number of background instances, m.
    random_state : int, Generator, RandomState or None, default=None
        Seeds the draw.
    strip : bool, default=False
        Whether the concept spans the whole second feature.

    Returns
    -------
    BagSet
        Bags with labels, instance labels and the true region.

    Examples
    --------
    >>> make_concept(n_bags=4, random_state=0).labels
    array([1, 0, 1, 0])
    """
    _require(background >= 1, "background must be at least 1.")
    rng = np.random.default_rng(random_state)
    region = np.array([[50.0, 0.0], [55.0, 100.0]] if strip else [[50.0, 50.0], [55.0, 55.0]])

    def inside(points: Array) -> Array:
        return ((points >= region[0]) & (points <= region[1])).all(axis=1)

    labels = _alternating(n_bags)
    bags = []
    for positive in labels:
        size = rng.integers(np.ceil(2 * background / 3), np.floor(4 * background / 3), endpoint=True)
        bag = rng.uniform(0, 100, (size, 2))
        while not positive and (strays := inside(bag)).any():
            bag[strays] = rng.uniform(0, 100, (strays.sum(), 2))
        bags.append(rng.permutation(np.vstack([bag, rng.uniform(*region)])) if positive else bag)
    truth = Truth(region=region, concept_names=("background", "in the concept"))
    return BagSet(bags, labels, instance_labels=[inside(bag).astype(int) for bag in bags], truth=truth)


def make_distribution(n_bags: int = 100, alpha: float = 0.5, random_state: Seed = None) -> BagSet:
    """Draw Distribution-α: 15 to 30 instances, from N(0, α²I) in a positive bag and N(0, I) otherwise.

    Parameters
    ----------
    n_bags : int, default=100
        The number of bags.
    alpha : float, default=0.5
        The standard deviation of a positive bag's instances.
    random_state : int, Generator, RandomState or None, default=None
        Seeds the draw.

    Returns
    -------
    BagSet
        Bags with labels.
    """
    _require(alpha > 0, "alpha is a standard deviation, and must be above 0.")
    rng = np.random.default_rng(random_state)
    labels = _alternating(n_bags)
    bags = [rng.normal(0, alpha if positive else 1, (rng.integers(15, 31), 2)) for positive in labels]
    return BagSet(bags, labels)


def make_rotten_apples(n_bags: int = 100, size: int = 30, random_state: Seed = None) -> BagSet:
    """Draw bags in which 4 to 6 (positive) or 1 to 2 (negative) instances come from N((52, 52), 2²I).

    The rest of the ``size`` instances are uniform on [0, 100]².

    Parameters
    ----------
    n_bags : int, default=100
        The number of bags.
    size : int, default=30
        The number of instances in each bag, at least 6.
    random_state : int, Generator, RandomState or None, default=None
        Seeds the draw.

    Returns
    -------
    BagSet
        Bags with labels, and instance labels that mark the rotten instances.
    """
    _require(size >= 6, "size must be at least 6, the largest number of rotten instances.")
    rng = np.random.default_rng(random_state)
    labels = _alternating(n_bags)
    bags, rotten = [], []
    for positive in labels:
        count = rng.integers(4, 7) if positive else rng.integers(1, 3)
        is_rotten = rng.permutation(size) < count
        bag = rng.uniform(0, 100, (size, 2))
        bag[is_rotten] = rng.normal(52, 2, (count, 2))
        bags.append(bag)
        rotten.append(is_rotten.astype(int))
    truth = Truth(
        concept_means=np.array([[52.0, 52.0]]), concept_spread=2.0, concept_names=("sound", "rotten")
    )
    return BagSet(bags, labels, instance_labels=rotten, truth=truth)


def make_teams(n_bags: int = 100, spread: float = 0.7, random_state: Seed = None) -> BagSet:
    """Draw groups in which one keeper and ten players make a team (1), and other counts do not (0).

    Half of the other groups also have eleven members, so size alone does not tell them apart.

    Parameters
    ----------
    n_bags : int, default=100
        The number of bags.
    spread : float, default=0.7
        The standard deviation of each concept.
    random_state : int, Generator, RandomState or None, default=None
        Seeds the draw.

    Returns
    -------
    BagSet
        Bags with labels, and instance labels for keepers and players.
    """
    _require(spread > 0, "spread must be above 0.")
    rng = np.random.default_rng(random_state)
    means = np.array([[3.0, 8.0], [8.0, 3.0]])
    elevens = [(0, 11), (2, 9), (3, 8), (5, 6)]
    other_sizes = [(5, 1), (1, 5), (2, 14), (1, 14)]
    # Alternating the two kinds puts the lecture's five keepers and one player first.
    others = [group for pair in zip(other_sizes, elevens, strict=True) for group in pair]
    labels = _alternating(n_bags)
    counts = [(1, 10) if team else others[i // 2 % len(others)] for i, team in enumerate(labels)]
    concepts = [rng.permutation(np.repeat([0, 1], count)) for count in counts]
    truth = Truth(
        concept_means=means,
        concept_spread=spread,
        concept_names=("keeper", "player"),
        class_names=("no team", "team"),
    )
    bags = [rng.normal(means[concept], spread) for concept in concepts]
    return BagSet(bags, labels, feature_names=["running", "catching"], instance_labels=concepts, truth=truth)


def make_concept_mixture(
    n_bags: int = 400,
    preset: Literal["lecture", "video"] = "lecture",
    spread: float = 0.8,
    random_state: Seed = None,
) -> BagSet:
    """Draw clusters of bags over Gaussian concepts, each with a prior, concept shares and a mean size.

    "lecture" has two equally likely clusters, (0.2, 0.01, 0.79) and (0.1, 0.89, 0.01), with 2 and 5
    instances a bag on average. "video" has sports and news videos, made of shots. Labels are the clusters.

    Parameters
    ----------
    n_bags : int, default=400
        The number of bags.
    preset : {"lecture", "video"}, default="lecture"
        The model to draw from.
    spread : float, default=0.8
        The standard deviation of each concept.
    random_state : int, Generator, RandomState or None, default=None
        Seeds the draw.

    Returns
    -------
    BagSet
        Bags with their clusters as labels, their instances' concepts, and the model as ``truth``.
    """
    check_name(preset, _MIXTURES, "preset")
    _require(spread > 0, "spread must be above 0.")
    _require(n_bags >= 2, "n_bags must be at least 2.")
    rng = np.random.default_rng(random_state)
    truth = replace(_MIXTURES[preset], concept_spread=spread)
    model = vars(truth)
    labels = rng.permutation(np.searchsorted(model["weights"].cumsum(), (np.arange(n_bags) + 0.5) / n_bags))
    # One instance is certain and the others are binomial, so that no bag is empty.
    trials = int(1.6 * model["mean_sizes"].max()) - 1
    sizes = 1 + rng.binomial(trials, (model["mean_sizes"][labels] - 1) / trials)
    shares = model["concept_distributions"][labels]
    concepts = [rng.choice(len(p), size, p=p) for p, size in zip(shares, sizes, strict=True)]
    bags = [rng.normal(model["concept_means"][concept], spread) for concept in concepts]
    return BagSet(bags, labels, instance_labels=concepts, truth=truth)


def make_centroid_works(n_bags: int = 100, separation: float = 4.0, random_state: Seed = None) -> BagSet:
    """Draw each bag from one tight Gaussian. The classes' centres lie ``separation`` apart.

    Parameters
    ----------
    n_bags : int, default=100
        The number of bags.
    separation : float, default=4.0
        The distance between the two centres.
    random_state : int, Generator, RandomState or None, default=None
        Seeds the draw.

    Returns
    -------
    BagSet
        Bags with labels.
    """
    rng = np.random.default_rng(random_state)
    labels = _alternating(n_bags)
    centres = rng.normal(0, 0.6, (n_bags, 2)) + np.outer(labels - 0.5, [1, 1]) * separation / np.sqrt(2)
    return BagSet([rng.normal(centre, 0.5, (rng.integers(6, 13), 2)) for centre in centres], labels)


def make_centroid_fails(n_bags: int = 100, separation: float = 4.0, random_state: Seed = None) -> BagSet:
    """Draw bags of two clumps, ``separation`` apart along one diagonal (positive) or the other.

    The classes have the same centroids and the same bounding boxes. Only the shape differs.

    Parameters
    ----------
    n_bags : int, default=100
        The number of bags.
    separation : float, default=4.0
        The distance between the two centres.
    random_state : int, Generator, RandomState or None, default=None
        Seeds the draw.

    Returns
    -------
    BagSet
        Bags with labels.
    """
    rng = np.random.default_rng(random_state)
    labels = _alternating(n_bags)
    bags = []
    for positive in labels:
        arm = np.array([1, 1 if positive else -1]) * separation / np.sqrt(8)
        clumps = np.repeat([arm, -arm], rng.integers(3, 7), axis=0)
        bags.append(rng.normal(clumps + rng.normal(0, 0.25, 2), 0.3))
    return BagSet(bags, labels)


def make_digits(n_bags: int = 100, digit: int = 9, size: int = 5, random_state: Seed = None) -> BagSet:
    """Draw piles of scikit-learn's 8 × 8 digit images. A positive pile holds one image of ``digit``.

    The instance labels are the digits shown. No image is used twice until all have been used.

    Parameters
    ----------
    n_bags : int, default=100
        The number of bags.
    digit : int, default=9
        The digit that makes a bag positive.
    size : int, default=5
        The number of images in each bag.
    random_state : int, Generator, RandomState or None, default=None
        Seeds the draw.

    Returns
    -------
    BagSet
        Bags of 64 features with labels and instance labels.
    """
    _require(digit in range(10), "digit must be between 0 and 9.")
    _require(size >= 1, "size must be at least 1.")
    rng = np.random.default_rng(random_state)
    images, shown = load_digits(return_X_y=True)
    labels = _alternating(n_bags)
    chosen = np.resize(rng.permutation(np.flatnonzero(shown != digit)), (n_bags, size))
    chosen[labels == 1, 0] = np.resize(rng.permutation(np.flatnonzero(shown == digit)), labels.sum())
    chosen = rng.permuted(chosen, axis=1)
    return BagSet(
        list(images[chosen]),
        labels,
        feature_names=[f"pixel {row},{column}" for row in range(1, 9) for column in range(1, 9)],
        instance_labels=list(shown[chosen]),
        truth=Truth(concept_names=tuple(map(str, range(10))), class_names=(f"no {digit}", f"has a {digit}")),
    )


def load_ink(n_bags: int = 20, digits: Sequence[int] = (3, 8), random_state: Seed = 0) -> BagSet:
    """Load handwritten digits as bags of points: the pixels of each 8 × 8 image that are darker than 8 of 16.

    The images are the Optical Recognition of Handwritten Digits set of E. Alpaydin and C. Kaynak
    (UCI Machine Learning Repository, 1998), as scikit-learn ships it.

    Parameters
    ----------
    n_bags : int, default=20
        How many images to draw, without repeats. The digits take turns.
    digits : sequence of int, default=(3, 8)
        The digits to draw from.
    random_state : int, Generator, RandomState or None, default=0
        Decides which images are drawn.

    Returns
    -------
    BagSet
        Bags of about 19 points, upright in the plane, labelled with their digit.

    Examples
    --------
    >>> load_ink(4).labels
    array([3, 8, 3, 8])
    """
    _require(0 < len(set(digits)) == len(digits) and set(digits) <= set(range(10)), _DIGITS_RULE)
    source, rng = load_digits(), np.random.default_rng(random_state)
    drawn = [rng.permutation(np.flatnonzero(source.target == digit)) for digit in digits]
    chosen = np.ravel(list(zip(*drawn, strict=False)))
    _require(1 <= n_bags <= len(chosen), f"n_bags must be between 1 and {len(chosen)} for these digits.")
    bags = [np.argwhere(source.images[image][::-1].T > 8).astype(np.float64) + 1 for image in chosen[:n_bags]]
    ids = [f"image {image}" for image in chosen[:n_bags]]
    return BagSet(bags, source.target[chosen[:n_bags]], ids, ["across", "up"])


def load_countries() -> BagSet:
    """Load 142 countries, each a bag of its income and life expectancy in twelve years from 1952 to 2007.

    The figures are Gapminder's (gapminder.org, CC BY), as Plotly ships them. Income is the GDP per head in
    inflation-adjusted dollars. The feature is its natural logarithm, since it spans a factor of 470.

    Returns
    -------
    BagSet
        Bags named after the countries, and labelled with their continent.

    Examples
    --------
    >>> load_countries()
    BagSet(142 bags, 1704 instances, 2 features, 5 classes)
    """
    table = pd.read_csv(
        str(distribution("plotly").locate_file("plotly/package_data/datasets/gapminder.csv.gz"))
    )
    income = Feature("income (log)", "income", transform="log")
    table[income.name] = income.apply(table["gdpPercap"])
    countries = table.sort_values("year").groupby("country")
    return BagSet(
        [rows[[income.name, "lifeExp"]].to_numpy() for _, rows in countries],
        countries["continent"].first().to_numpy(str),
        list(countries.groups),
        [income.name, "life expectancy"],
        plan=Plan(("country",), label="continent", features=(income, Feature(*["life expectancy"] * 2))),
    )


def _alternating(n_bags: int) -> Array:
    _require(n_bags >= 2, "n_bags must be at least 2.")
    return 1 - np.arange(n_bags) % 2


def _require(condition: bool, message: str) -> None:
    if not condition:
        raise ValueError(message)
