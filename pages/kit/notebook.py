"""One scene as a piece of HTML for a notebook's cell. ``milcore.show`` is the public door to it."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from markupsafe import escape

from milcore.bags import BagSet
from pages.common.compute import Compute
from pages.common.data.sources import UPLOAD, Source
from pages.common.packing import packed_stage
from pages.common.settings import as_texts
from pages.kit.standalone import standalone_page
from pages.scenes import PAGE_NAMES, page_named

# The frame keeps each cell's scripts, styles and keys to itself.
_FRAME = '<iframe title="{}" srcdoc="{}" style="width: 100%; height: 640px; border: 0"></iframe>'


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


def show(name: str, data: BagSet | None, scene_name: str | None, given: dict[str, Any]) -> Shown:
    """Call a scene directly, on a user's bags or on its example."""
    if name not in PAGE_NAMES:
        raise ValueError(f"There is no page {name!r}. Choose from {', '.join(PAGE_NAMES)}.")
    page, compute = page_named(name), Compute()
    scenes = [scene.name for scene in page.scenes]
    if scene_name not in (None, *scenes):
        raise ValueError(f"The page {name!r} has no scene {scene_name!r}. Choose from {', '.join(scenes)}.")
    functions = {setting: value for setting, value in given.items() if callable(value)}
    texts = as_texts({setting: value for setting, value in given.items() if setting not in functions})
    texts |= {"scene": scene_name or ""} | ({} if data is None else {"data": UPLOAD})
    upload = None if data is None else Source(data, "Your data", "", private=True)
    study, settings = page.open(texts, compute, upload, strict=True)
    screen = page.screen(study, replace(settings, **functions), compute)
    title = f"{page.title}: {page.scene(settings.scene).title}"
    if not screen.frames:
        raise ValueError(f"“{title}” has no picture.")
    stage = packed_stage(screen, settings.scene)
    stage["position"] = screen.position(settings)
    return Shown(title, dict(screen.facts), standalone_page(title, "cell.js", stage, stage["needs"]))
