"""The widgets that choose a distance between bags, and the two bags to look at."""

from milcore.distances import GROUNDS
from pages.common.distance import BOTH_NAMES, DistanceSettings
from pages.drawing import Study
from pages.kit.settings import controls


def choose_distance(settings: DistanceSettings) -> None:
    """Draw the menu of distances, and the widgets for the chosen one's parameters."""
    controls.select("metric", "Distance", BOTH_NAMES, settings.metric, width=200)
    choose_ground(settings)
    if settings.metric == "dial":
        controls.slider("position", "Position t", -1.0, 1.0, settings.position, 0.1, width=170)
    if settings.metric == "matching":
        choose_penalty(settings)


def choose_ground(settings: DistanceSettings) -> None:
    titles = {name: info.title for name, info in GROUNDS.items()}
    controls.select("ground", "Ground distance", titles, settings.ground, width=170)


def choose_penalty(settings: DistanceSettings) -> None:
    controls.optional_number(
        "penalty",
        "Penalty w",
        settings.penalty,
        placeholder="1" if settings.ground == "cosine" else "d(x, mean)",
        help="What an instance without a partner costs. Empty means its distance to the mean instance.",
        width=170,
    )


def choose_pair(study: Study, pair: tuple[int, int]) -> None:
    controls.select_bag(study, pair[0], "a", "Bag A", width=170)
    controls.select_bag(study, pair[1], "b", "Bag B", width=170)
