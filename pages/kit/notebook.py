"""One scene as a piece of HTML for a notebook's cell. ``milcore.show`` is the public door to it."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
from joblib import wrap_non_picklable_objects
from markupsafe import escape

from milcore.bags import BagSet, DataError, check_name
from milcore.distances import DISTANCES
from pages.common import Compute
from pages.common.data.generators import GENERATORS
from pages.common.data.sources import UPLOAD, Source
from pages.common.packing import packed_stage
from pages.common.settings import as_text, rules_of
from pages.kit.standalone import standalone_page
from pages.scenes import PAGE_NAMES, page_named

# The frame keeps each cell's scripts, styles and keys to itself.
_FRAME = '<iframe title="{}" srcdoc="{}" style="width: 100%; height: 600px; border: 0"></iframe>'


@dataclass(frozen=True)
class Shown:
    """A scene that a notebook displays, with its steps, motion and hover.

    Attributes
    ----------
    title : str
        The page and the scene.
    facts : dict
        The scene's key numbers, by name.
    html : str
        A whole page that needs no server.
    """

    title: str
    facts: dict[str, Any] = field(repr=False)
    html: str = field(repr=False)

    def save(self, path: str | Path) -> None:
        """Write the scene as an HTML file that any browser opens offline."""
        Path(path).write_text(self.html, "utf-8")

    def _repr_html_(self) -> str:
        return _FRAME.format(escape(self.title), self.html.replace("&", "&amp;").replace('"', "&quot;"))


def show(name: str, data: BagSet | str | None, scene_name: str | None, given: dict[str, Any]) -> Shown:
    """Call a scene directly, on a user's bags, on a data set of the dashboard's, or on its example."""
    page, compute = page_named(check_name(name, PAGE_NAMES, "page")), Compute()
    texts, upload = {}, None
    if scene_name is not None:
        texts["scene"] = check_name(scene_name, [scene.name for scene in page.scenes], "scene")
    if isinstance(data, BagSet):
        texts["data"], upload = UPLOAD, Source(data, "Your data", "", private=True)
    elif data is not None:
        texts["data"] = check_name(data, GENERATORS, "data set")
    rules, functions = rules_of(page.settings), {}
    for setting, value in given.items():
        choices = rules[check_name(setting, sorted(rules), "setting")].one_of
        if callable(value) and choices and choices.options is DISTANCES:
            # Results are cached by their pickled arguments, and a lambda does not pickle by itself.
            functions[setting] = wrap_non_picklable_objects(value)
        elif value is not None:
            texts[setting] = as_text(np.asarray(value).tolist())
    study, settings = page.open(texts, compute, upload, strict=True)
    if scene_name not in (None, settings.scene):
        suited = ", ".join(scene.name for scene in page.scenes_for(study, settings))
        raise DataError(f"The scene {scene_name!r} does not apply to this data. Choose from {suited}.")
    screen = page.screen(study, replace(settings, **functions), compute)
    title = f"{page.title}: {page.scene(settings.scene).title}"
    if not screen.frames:
        raise ValueError(f"“{title}” has no picture.")
    stage: dict[str, Any] = packed_stage(screen, settings.scene) | {"position": screen.position(settings)}
    return Shown(
        title, dict(screen.facts), standalone_page(title, "cell.js", stage, stage["needs"], lean=True)
    )
