"""The generated data sets on offer, with the settings that a page shows for each."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

from milcore import datasets
from milcore.bags import BagSet
from pages.common.data import examples
from pages.common.settings import Settings


@dataclass(frozen=True)
class Setting:
    name: str
    """In the URL."""
    argument: str
    label: str
    low: Any
    high: Any
    default: Any
    step: Any = 1

    def value(self, settings: Settings) -> Any:
        """Return what the settings ask for, within this generator's bounds."""
        asked = getattr(settings, self.name)
        return self.default if asked is None else min(max(asked, self.low), self.high)


@dataclass(frozen=True)
class Generator:
    title: str
    """Formatted with the arguments."""
    menu: str
    make: Callable[..., BagSet]
    about: str
    settings: tuple[Setting, ...]
    fixed: dict[str, Any] = field(default_factory=dict)


def _bags(default: int = 100) -> Setting:
    return Setting("bags", "n_bags", "Bags", 2, 600, default, 2)


def _spread(default: float) -> Setting:
    return Setting("spread", "spread", "Spread of a concept", 0.1, 3.0, default, 0.1)


_BACKGROUND = Setting("m", "background", "Background instances m", 1, 60, 15)
_SIZE = Setting("size", "size", "Instances a bag", 3, 40, 8)
_SEPARATION = Setting("separation", "separation", "Separation", 0.0, 8.0, 4.0, 0.25)

REAL = ("countries", "ink", "digits")
"""The data sets among those below that nobody made up."""
GENERATORS = {
    "one-decides": Generator(
        "One instance decides",
        "one instance decides",
        examples.one_decides,
        "A positive bag has one instance at a spot that all other instances keep clear of.",
        (_bags(20), _SIZE, _spread(0.2)),
    ),
    "all-decide": Generator(
        "All instances decide",
        "all instances decide",
        examples.all_decide,
        "Every bag has two instances in the middle. The rest lie up and right in a positive bag.",
        (_bags(20), _SIZE, replace(_SEPARATION, default=3.0)),
    ),
    "two-bags": Generator("A and B", "two bags", examples.two_bags, "Two bags on squared paper.", ()),
    "lopsided": Generator("Lopsided A and B", "a lopsided pair", examples.lopsided, "A lies within B.", ()),
    "letters": Generator(
        "Lettered bags",
        "seven lettered bags",
        examples.letters,
        "Four positive bags meet in one square, which three negative bags keep out of.",
        (),
    ),
    "twelve-videos": Generator(
        "Twelve videos",
        "twelve videos",
        examples.twelve_videos,
        "A video is a bag of shots. Six are mostly sport, and six mix politics with weather.",
        (),
    ),
    "shapes": Generator(
        "Three shapes",
        "three shapes",
        examples.three_shapes,
        "A bag's instances lie along a rising line, along a falling line, or in one clump.",
        (_bags(12),),
    ),
    "concept": Generator(
        "Concept-{background}",
        "Concept",
        datasets.make_concept,
        "Every bag is uniform noise, and a positive bag has one more instance, in a small square.",
        (_BACKGROUND, _bags()),
    ),
    "strip": Generator(
        "Concept-{background} as a strip",
        "Concept, one feature irrelevant",
        datasets.make_concept,
        "A positive bag has an instance in a narrow strip, so the second feature is irrelevant.",
        (Setting("m", "background", "Background instances m", 1, 60, 7), _bags()),
        {"strip": True},
    ),
    "distribution": Generator(
        "Distribution-{alpha:g}",
        "Distribution",
        datasets.make_distribution,
        "A positive bag's instances are Gaussian with deviation α, and a negative bag's with deviation 1.",
        (Setting("alpha", "alpha", "Deviation α", 0.1, 2.0, 0.75, 0.05), _bags()),
    ),
    "apples": Generator(
        "Rotten apples",
        "Rotten apples",
        datasets.make_rotten_apples,
        "Every bag has instances near the centre: 4 to 6 in a positive bag, 1 or 2 in a negative one.",
        (Setting("size", "size", "Instances a bag", 6, 100, 30), _bags()),
    ),
    "teams": Generator(
        "Teams",
        "Teams",
        datasets.make_teams,
        "Both classes have keepers and players, but only one keeper with ten players makes a team.",
        (_spread(0.7), _bags()),
    ),
    "mixture": Generator(
        "Concept mixture",
        "Concept mixture",
        datasets.make_concept_mixture,
        "Two clusters of bags draw from the same three concepts, in different shares and numbers.",
        (_spread(0.8), _bags(400)),
    ),
    "video": Generator(
        "Sports and news videos",
        "Concept mixture: videos",
        datasets.make_concept_mixture,
        "A video is a bag of shots. Sports and news videos mix four kinds of shot in different shares.",
        (_spread(0.8), _bags(200)),
        {"preset": "video"},
    ),
    "centroid-works": Generator(
        "Centroid works",
        "Centroid works",
        datasets.make_centroid_works,
        "Each bag is one tight clump, so its mean says nearly everything about it.",
        (_SEPARATION, _bags()),
    ),
    "centroid-fails": Generator(
        "Centroid fails",
        "Centroid fails",
        datasets.make_centroid_fails,
        "Each bag is two clumps along a diagonal. The classes have the same means and differ in shape.",
        (_SEPARATION, _bags()),
    ),
    "ink": Generator(
        "Handwritten 3s and 8s",
        "Ink of handwritten 3s and 8s",
        datasets.load_ink,
        "A bag is one digit, and its instances are its dark pixels (Alpaydin and Kaynak's digits).",
        (replace(_bags(20), high=340),),
    ),
    "countries": Generator(
        "Countries",
        "Countries over the years",
        datasets.load_countries,
        "A bag is a country, and its instances are twelve years from 1952 to 2007 (Gapminder's figures).",
        (),
    ),
    "digits": Generator(
        "Digits, looking for a {digit}",
        "Piles of digit images",
        datasets.make_digits,
        "A bag holds images of handwritten digits, and is positive if the chosen digit is among them.",
        (
            Setting("digit", "digit", "Digit", 0, 9, 9),
            Setting("size", "size", "Images a bag", 1, 20, 5),
            _bags(),
        ),
    ),
}
