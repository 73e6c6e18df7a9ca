"""A page is a few scenes. Each is one screen with one idea, and only the open one computes."""

from collections.abc import Callable
from dataclasses import dataclass

from pages.kit.layout.messages import PageStop
from pages.kit.settings import view
from pages.kit.settings.events import Pointer, mount

LAST_FRAME = 9999


@dataclass(frozen=True)
class Scene:
    name: str
    """In the URL."""
    title: str
    show: Callable[[], None]
    """Reads its settings, asks for its results, publishes its facts, and draws."""
    sections: tuple[str, ...] = ()
    """Other names for it: a link's anchor, or a lesson's ``section``."""


def show_scenes(*scenes: Scene, placeless: str = "") -> None:
    """``placeless`` is the scene for a link or a lesson that names none. By default it is the first."""
    run, state = view.run(), view.current()
    run.scenes = [scene.name for scene in scenes]
    sections = {section: scene.name for scene in scenes for section in scene.sections}
    wanted = run.scene or view.get("scene")
    if not run.scene and view.is_placeless():
        wanted = sections.get(view.get("section"), placeless)
    position = run.scenes.index(wanted) if wanted in run.scenes else 0
    run.scene, run.scene_title = run.scenes[position], scenes[position].title
    if run.is_rehearsal:
        scenes[position].show()
        raise PageStop
    titles = [{"name": scene.name, "title": scene.title} for scene in scenes]
    with run.tabs:
        data = {"scenes": titles, "open": position, "sections": sections}
        mount("scenes", "scenes", data, {"scene": _turn, "section": _follow_anchor})
    if view.is_placeless():
        state.place = {"scene": run.scene}
    elif view.get("scene") not in run.scenes:
        view.update(scene=run.scene)
    scenes[position].show()


def open_scene(name: str, frame: int = 1) -> None:
    """For handlers."""
    view.update(scene=name, frame=frame, step=None, section=None)


def _turn(event: Pointer) -> None:
    name, at_end = event.id
    open_scene(name, LAST_FRAME if at_end else 1)


def _follow_anchor(event: Pointer) -> None:
    state = view.current()
    view.update(section=event.id, scene=None, frame=None)
    state.placeless.add(state.page)
