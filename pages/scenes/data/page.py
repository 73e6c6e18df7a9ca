"""Look at the current data, draw bags, or bring a file."""

from typing import Any

from milcore.io import bags_to_csv, check_data
from pages.common import Compute, Page, Scene, Screen
from pages.common.screen import Download, pick_bag, pick_nearest_bag
from pages.drawing import Frame, Study
from pages.scenes.data.drawing import drawing_board
from pages.scenes.data.figures import class_figure, highlight_figure, size_figure
from pages.scenes.data.look import describe, look_frame
from pages.scenes.data.pen import PenSettings

_CODE = """
n_bags, n_instances, n_features = len(data), data.sizes.sum(), data.n_features
print(n_bags, n_instances, n_features)
"""


def look(study: Study, settings: PenSettings, _: Compute) -> Screen:
    """Show some bags as cards, beside all bags in one plot."""
    bag = settings.bag_in(study)
    return Screen(
        [look_frame(study, bag)],
        _facts(study, bag),
        _CODE,
        downloads=[Download("Download the data", "bags.csv", lambda: bags_to_csv(study.data))],
        on_pick=pick_bag,
        on_click=pick_nearest_bag(study),
    )


def sizes_and_checks(study: Study, settings: PenSettings, compute: Compute) -> Screen:
    """Show all instances, with the sizes of the classes and of the bags."""
    bag, findings = settings.bag_in(study), compute("Checking the data", check_data, study.data)
    figures = [highlight_figure(study, bag), class_figure(study), size_figure(study)]
    return Screen(
        [Frame(describe(study, bag), figures)],
        _facts(study, bag) | {"findings": [finding.kind for finding in findings]},
        columns=(3, 2),
        areas=("0 1", "0 2"),
        on_pick=pick_bag,
    )


def _facts(study: Study, bag: int) -> dict[str, Any]:
    sizes = study.data.sizes
    whole = {"n_bags": len(sizes), "n_instances": len(study.xy), "n_features": study.data.n_features}
    return whole | {"sizes": sizes, "bag_size": sizes[bag], "bag_class": study.style_of(bag).name}


PAGE = Page(
    "Data",
    PenSettings,
    scenes=[
        Scene("look", "Look", look),
        Scene("check", "Sizes and checks", sizes_and_checks),
        Scene("draw", "Draw", drawing_board, needs_data=False),
        # This tab is all widgets, which the page's script draws.
        Scene("upload", "Upload a file", lambda *_: Screen([]), needs_data=False),
    ],
    presets={
        "One instance decides": {"data": "one-decides"},
        "All instances decide": {"data": "all-decide"},
        "Counts decide": {"data": "teams", "bags": 16},
        "Countries over the years": {"data": "countries"},
        "Real images": {"data": "digits", "bags": 20},
    },
)
