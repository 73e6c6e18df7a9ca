"""Data at hand size, on which pages open. Links name it, so its draws never change.

"Show the code" prints a function from here whole, so each uses nothing but np, BagSet and Truth.
"""

import numpy as np

from milcore.bags import BagSet, Truth

IMPORTS = "import numpy as np\nfrom milcore.bags import BagSet, Truth"


def one_decides(n_bags: int = 20, size: int = 8, spread: float = 0.2, random_state: int = 0) -> BagSet:
    """Noise that keeps clear of (7, 7). A positive bag has one instance there."""
    rng, spot = np.random.default_rng(random_state), np.array([7.0, 7.0])
    bags, labels = [], 1 - np.arange(n_bags) % 2
    for label in labels:
        noise = rng.uniform(0, 10, (2 * size + 20, 2))
        bag = noise[np.linalg.norm(noise - spot, axis=1) > 1][:size]
        if label:
            bag[rng.integers(size)] = spot + spread * rng.normal(size=2)
        bags.append(bag)
    return BagSet(bags, labels, truth=Truth(concept_means=spot[None], concept_spread=spread))


def all_decide(n_bags: int = 20, size: int = 8, separation: float = 3.0, random_state: int = 0) -> BagSet:
    """Every bag has two instances at (5, 5). The rest lie up and right of it, or down and left."""
    rng = np.random.default_rng(random_state)
    bags, labels = [], 1 - np.arange(n_bags) % 2
    for label in labels:
        shared = 5 + 0.15 * rng.normal(size=(2, 2))
        rest = 5 + separation * (label - 0.5) + 1.6 * rng.normal(size=(size - 2, 2))
        bags.append(np.vstack([shared, rest]))
    return BagSet(bags, labels)


def two_bags(random_state: int = 0) -> BagSet:
    """Under the Manhattan distance, minmin is 2, meanmin 3 and Hausdorff 4."""
    a, b = np.array([[7, 1], [6, 3], [1, 4], [7, 5]]), np.array([[5, 7], [4, 5], [5, 2]])
    return BagSet([a, b], ids=["A", "B"])


def lopsided(random_state: int = 0) -> BagSet:
    """All of A lies near B, but half of B lies far from A. The Manhattan means are 1 and 4."""
    return BagSet([np.array([[2, 2], [3, 3]]), np.array([[2, 3], [3, 1], [8, 6], [8, 3]])], ids=["A", "B"])


def letters(random_state: int = 0) -> BagSet:
    """A to D each have an instance near (7, 7), and E to G have none."""
    bags = [
        [(3, 8), (4, 6), (3, 0), (7, 7)],
        [(3, 6), (6, 10), (2, 4), (8, 7)],
        [(10, 1), (7, 10), (10, 7), (7, 8)],
        [(9, 2), (5, 10), (10, 9), (6, 6)],
        [(4, 7), (8, 2), (4, 10), (4, 3)],
        [(10, 4), (0, 7), (8, 4), (10, 0)],
        [(8, 5), (9, 6), (7, 4), (0, 2)],
    ]
    truth = Truth(region=np.array([[5.5, 5.5], [8.5, 8.5]]))
    return BagSet([np.array(bag) for bag in bags], np.repeat([1, 0], [4, 3]), list("ABCDEFG"), truth=truth)


def twelve_videos(random_state: int = 0) -> BagSet:
    """Shots of weather, politics and sport. Video 5 is so short that k-means puts it with the news."""
    strips = "sss sswssss psssws sssssss wss ssssss wppwwws wpp wppwwwp pwp pppwpw pwwppww"
    concepts = [np.array(["wps".index(shot) for shot in strip]) for strip in strips.split()]
    means = np.array([[2.0, 7.4], [4.0, 2.6], [7.6, 6.6]])
    shapes = np.array([[[0.6, 0.2], [0.2, 0.6]], [[1.9, -0.1], [-0.1, 0.5]], [[0.6, 0.1], [0.1, 1.3]]])
    rng = np.random.default_rng([random_state, 98])
    bags = [np.array([means[k] + shapes[k] @ rng.normal(size=2) for k in strip]) for strip in concepts]
    names = ("weather", "politics", "sport")
    truth = Truth(concept_means=means, concept_names=names, class_names=("sports video", "news video"))
    labels, features = np.repeat([0, 1], 6), ["motion", "brightness"]
    return BagSet(bags, labels, feature_names=features, instance_labels=concepts, truth=truth)


def three_shapes(n_bags: int = 12, random_state: int = 0) -> BagSet:
    """Five instances along a rising line, along a falling line, or in a clump. All have about one centre."""
    rng = np.random.default_rng(random_state)
    labels = rng.permutation(np.arange(n_bags) % 3)
    along, directions = np.linspace(-3.5, 3.5, 5)[:, None], np.array([[1, 1], [1, -1], [0, 0]])
    centres = rng.normal(5, 0.35, (n_bags, 2))
    bags = [rng.normal(centres[bag] + along * directions[label], 0.45) for bag, label in enumerate(labels)]
    return BagSet(bags, labels, truth=Truth(class_names=("rising", "falling", "clump")))
