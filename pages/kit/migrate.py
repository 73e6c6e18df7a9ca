"""Links, view files and lessons of the first release, turned into today's settings as they enter.

Its pages had no scenes. A view named a heading (``section``), a tab, or a state of an algorithm (``step``),
and otherwise showed a run's end. Nothing behind this module knows those forms.
"""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from urllib.parse import parse_qsl

from milcore.bags import DataError
from pages.common import Compute, Screen
from pages.common.settings import LAST_FRAME
from pages.scenes import PAGE_NAMES, page_named

PLACE_NAMES = ("scene", "frame", "section")
"""The settings that have named a place on a page, in any format."""
_OLD_NAMES = ("section", "step", "tab", "costs")
_EXAMPLES = {
    "start": "data=concept&m=7&bag=3",
    "data": "data=concept&m=7",
    "aggregation": "data=centroid-works",
    "distances": "data=concept&m=15&seed=1&b=13",
    "matching": "data=concept&m=4&a=18&b=13",
    "kernels": "data=centroid-fails",
    "neighbours": "data=distribution&alpha=0.75&bag=8",
    "concepts": "data=teams",
    "emdd": "data=concept&m=15&start=70,35",
    "regions": "data=concept&m=15",
    "clustering": "data=mixture&bags=150",
    "miem": "data=mixture",
}
"""The data that a link meant if it named none."""
_SECTIONS = {
    "data": {"bags": "look"},
    "distances": {"beside": "matrices", "dial": "dial", "metric": "metric"},
    "aggregation": {"cost": "cost"},
    "kernels": {"width": "width", "average-link": "link"},
    "neighbours": {"spaces": "spaces"},
    "emdd": {"restarts": "restarts"},
    "regions": {"beside": "beside"},
    "clustering": {"agreement": "agreement", "miem": "miem"},
    "miem": {name: name for name in ("clusters", "bag", "agreement", "bic")},
}
"""By page, the scene that each heading's anchor has become."""
_LECTURE = dict(enumerate(Path(__file__).with_name("first_lecture.txt").read_text("utf-8").split(), 1))
"""The names of the lecture's steps, by the numbers that they had before it was rearranged."""
_DISTANCE_SCENES = {
    "pair": ("a", "b", "metric", "edits", "ground"),
    "metric": ("check", "case"),
    "dial": ("position",),
}


def migrate_link(page: str, settings: Mapping[str, str]) -> tuple[str, dict[str, str]]:
    """Return the page and the settings that show today what a link showed.

    >>> migrate_link("kernels", {"width": "2", "present": "true"})
    ('kernels', {'data': 'centroid-fails', 'width': '2', 'present': '1', 'scene': 'svm', 'frame': '9999'})
    """
    settings = dict(settings)
    if settings.get("present", "").lower() == "true":
        settings["present"] = "1"
    if (step := re.fullmatch(r"lecture\.(\d\d?)", settings.get("lesson", ""))) and int(step[1]) in _LECTURE:
        settings["lesson"] = f"lecture.{_LECTURE[int(step[1])]}"
    if settings.keys() <= {"present", "lesson"}:
        return page, settings
    if settings.keys() - {"present", "lesson", "tab"} and not {"data", "scene", "frame"} & settings.keys():
        settings = dict(parse_qsl(_EXAMPLES.get(page, ""))) | settings
    return migrate_view(page, settings)


def migrate_view(page: str, old: Mapping[str, str]) -> tuple[str, dict[str, str]]:
    """Return today's page and settings for those of a link, a view file or a lesson's step."""
    # The first release had neither of these data sets.
    if page not in _EXAMPLES or old.get("data") in ("ink", "countries"):
        return page, {name: value for name, value in old.items() if name != "section"}
    new = {name: value for name, value in old.items() if name not in _OLD_NAMES}
    has_no_place = not {"scene", "frame"} & old.keys()
    if page == "start" and (has_no_place or old.get("scene") == "bag"):
        return "data", {"data": "one-decides"} | new | {"scene": "look"}
    if old.get("costs") == "typed" and "penalty" in old:
        new.setdefault("padding", old["penalty"])
    if has_no_place:
        new |= {
            "scene": scene_of_anchor(page, old.get("section", "")) or _scene(page, old),
            "frame": str(LAST_FRAME),
        }
        if page in ("regions", "concepts") and new["scene"] == old.get("method"):
            del new["method"]
    if "frame" not in old and re.fullmatch(r"[1-9]\d{0,3}", old.get("step", "")):
        with suppress(DataError):
            new["frame"] = str(_frame(page, new, int(old["step"])))
    return page, new


def migrate_fact(page: str, text: str) -> str:
    """Rename the facts in a lesson's text or claim, if its step has moved from Start to the Data page."""
    if page != "start":
        return text
    # A text holds its facts in braces, and a claim has none.
    return re.sub(
        r"(\{(?:before\.)?)size\b" if "{" in text else r"()\bsize\b(?=\s*(?:[-+<>=!]|$))", r"\1bag_size", text
    )


def migrate_free(names: Sequence[str]) -> tuple[str, ...]:
    """Add today's names to those of the settings that a lesson lets the student change."""
    successors = {"step": "frame", "section": "scene", "tab": "scene", "method": "scene"}
    return (*names, *(successors[name] for name in names if name in successors))


def scene_of_anchor(page: str, anchor: str) -> str:
    """Return the scene that a heading's anchor has become, if any has."""
    return _SECTIONS.get(page, {}).get(anchor, "")


def _scene(page: str, old: Mapping[str, str]) -> str:
    """Return the scene that the settings of a view without a section are about."""
    scenes = {
        "data": old.get("tab", ""),
        "distances": next(
            (scene for scene, names in _DISTANCE_SCENES.items() if any(map(old.get, names))), ""
        ),
        "matching": "typed" if old.get("costs") == "typed" else "steps",
        "kernels": "svm",
        "concepts": old.get("method", ""),
        "emdd": "steps",
        "regions": old.get("method", "diverse-density"),
        "clustering": "clusters",
        "miem": "concepts" if old.get("step") in ("1", "2", "3") else "steps",
    }
    return page_named(page).scene(scenes.get(page, "")).name if page in PAGE_NAMES else ""


def _frame(page: str, texts: Mapping[str, str], step: int) -> int:
    """Return the frame that shows an algorithm's state, counted as ``step`` did."""
    scene = texts.get("scene")
    if page == "matching" and scene != "greedy":
        steps = _screen(page, texts).facts.get("frame_steps", [1])
        return steps.index(step) + 1 if step < steps[-1] else LAST_FRAME
    if (page, scene) == ("miem", "concepts"):
        # The instances are pooled, the last round of EM ends, and the strips become vectors.
        return {1: 2, 2: len(_screen(page, texts).frames) - 2}.get(step, LAST_FRAME)
    if (page, scene) == ("miem", "steps"):
        # The first two M-steps have frames of their own.
        return 2 * max(step - 3, 1) if step < 8 else step + 1
    return step


def _screen(name: str, texts: Mapping[str, str]) -> Screen:
    page, compute = page_named(name), Compute()
    return page.screen(*page.open(texts, compute), compute)
