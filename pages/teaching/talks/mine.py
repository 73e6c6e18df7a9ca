"""The visitor's own talk. Every change goes through the checks of a file, so what is saved opens again."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any

from milcore.bags import DataError
from pages.common.settings import DATA_SETTINGS
from pages.kit.data.uploads import upload, upload_name
from pages.kit.layout.sitemap import ENTRIES
from pages.kit.settings import view
from pages.kit.settings.view_file import SavedView, fits_a_file
from pages.scenes import page_named
from pages.teaching.lessons import shelf
from pages.teaching.lessons.file import FORMAT, VISITORS_OWN, Lesson, make_lesson
from pages.teaching.talks.writing import write_head, write_lesson

Step = dict[str, Any]

MOST_UNDOS = 200


@dataclass
class Desk:
    """The state of the visitor's work on their talk."""

    refusal: str = ""
    """Why the latest change was not made."""
    earlier: list[Lesson | None] = field(default_factory=list)
    """The talk before each change, the latest last."""
    undone: list[Lesson | None] = field(default_factory=list)
    saved: Lesson | None = None
    """The talk as it was last saved to a file, or opened from one."""
    chosen: int = 0
    """The index of the step that is being edited."""
    edition: int = 0
    """Counts the changes after which the editor's fields belong to other steps."""


def talk() -> Lesson | None:
    return view.kept(shelf.Own).lessons.get(shelf.MINE)


def steps() -> list[Step]:
    return list(mine.table["step"]) if (mine := talk()) else []


@contextmanager
def refusing(prefix: str = "") -> Iterator[None]:
    """Turn a fault in a change into a message for the page."""
    try:
        yield
    except DataError as error:
        view.kept(Desk).refusal = f"{prefix}{error} Your talk stays as it was."


def change(
    changed: list[Step], uploads: Mapping[str, SavedView] = {}, keeps_order: bool = False, **heading: Any
) -> None:
    """Make a change that Undo can take back. One that changes nothing, as a second click, is none."""
    desk, old, new = view.kept(Desk), talk(), None
    if changed:
        table = {"format": FORMAT, "title": "My talk"} | (old.table if old else {}) | heading
        table = {name: value for name, value in table.items() if value} | {"format": FORMAT, "step": changed}
        new = make_lesson(table, {**(old.uploads if old else {}), **uploads}, shelf.PAGES)
        (write_lesson if uploads else write_head)(new)
    if not _is_same(new, old):
        desk.earlier, desk.undone = [*desk.earlier, old][-MOST_UNDOS:], []
        _put(new, keeps_order)


def replace_with(lesson: Lesson) -> None:
    change(lesson.table["step"], lesson.uploads, title=lesson.title, summary=lesson.summary)


def undo() -> None:
    if (desk := view.kept(Desk)).earlier:
        desk.undone.append(talk())
        _put(desk.earlier.pop())


def redo() -> None:
    if (desk := view.kept(Desk)).undone:
        desk.earlier.append(talk())
        _put(desk.undone.pop())


def mark_saved(lesson: Lesson | None) -> None:
    view.kept(Desk).saved = lesson


def is_saved() -> bool:
    return _is_same(talk(), view.kept(Desk).saved)


def _is_same(one: Lesson | None, other: Lesson | None) -> bool:
    # A step names its upload by a hash of the data, so the tables tell all.
    return (one and one.table) == (other and other.table)


def _put(lesson: Lesson | None, keeps_order: bool = False) -> None:
    lessons = view.kept(shelf.Own).lessons
    lessons.pop(shelf.MINE, None)
    if lesson:
        lessons[shelf.MINE] = lesson
    if not keeps_order:
        view.kept(Desk).edition += 1


def edit(index: int, **fields: Any) -> None:
    """Change some keys of a step. An empty value removes its key, and those that depend on it."""
    changed = steps()
    step = changed[index] | fields
    if "choices" in fields and step.get("answer") not in step["choices"]:
        step["answer"] = next(iter(step["choices"]), "")
    if "frames" in fields and step["frames"] and "before" in step:
        step["before"] = min(max(step["before"], step["frames"][0]), step["frames"][-1])
    if not step.get("ask"):
        step |= dict.fromkeys(("choices", "answer", "explain", "before"))
    changed[index] = {name: value for name, value in step.items() if value}
    change(changed, keeps_order=True)


def insert(index: int, step: Step, uploads: Mapping[str, SavedView] = {}) -> None:
    change([*steps()[:index], step, *steps()[index:]], uploads)
    view.kept(Desk).chosen = index


def delete(index: int) -> None:
    _regroup([step for position, step in enumerate(_with_parts()) if position != index])


def move(index: int, to: int) -> None:
    """Put a step in the place of another, and so into that one's part."""
    changed = _with_parts()
    part = changed[to]["part"]
    changed.insert(to, changed.pop(index) | {"part": part})
    _regroup(changed)
    view.kept(Desk).chosen = to


def parts() -> list[list[Step]]:
    return [list(part) for _, part in groupby(_with_parts(), lambda step: step["part"])]


def move_part(number: int, to: int) -> None:
    """Put a whole part in the place of another. One without a name needs one to stay apart."""
    changed = parts()
    changed.insert(to, changed.pop(number))
    _regroup([step | {"part": step["part"] or "Opening"} for part in changed for step in part])
    view.kept(Desk).chosen = sum(map(len, changed[:to]))


def _with_parts() -> list[Step]:
    """Return the steps, each naming its part. In a file, only the first of a part does."""
    part: Any = ""
    return [step | {"part": (part := step.get("part", part))} for step in steps()]


def _regroup(changed: list[Step]) -> None:
    for step, earlier in zip(changed, ["", *(step["part"] for step in changed)], strict=False):
        if step["part"] == earlier:
            del step["part"]
    change(changed)


def add_view(index: int, is_still: bool) -> None:
    """Insert the view on screen: all the frames of its scene, or only this one."""
    state = view.current()
    run, settings = state.last_run, state.link_settings()
    # Uploaded new bags mark Predict's run as private. A step stores only the training data.
    if state.page == "predict" and run.is_private and settings.get("show") != "mistakes":
        raise DataError("A talk cannot carry new bags. Show Mistakes, or save the picture for a slide.")
    left_out = (*VISITORS_OWN, "frame", *(() if run.study else DATA_SETTINGS))
    show = {"page": state.page} | {name: text for name, text in settings.items() if name not in left_out}
    page = page_named(state.page)
    title = ENTRIES[state.page].title
    if len(page.scenes) > 1:
        title += f": {page.scene(show.get('scene', '')).title}"
    step: Step = {"title": title, "show": show}
    if is_still and settings.get("frame", "").isdecimal():
        step["frames"] = [int(settings["frame"])] * 2
    uploads = {}
    if show.get("data") == "upload" and (source := upload()):
        if not fits_a_file(source.data):
            raise DataError("This data is too large to go into a talk. Upload a part of it.")
        show["upload"] = upload_name()
        uploads[show["upload"]] = SavedView(state.page, {}, source.title, source.data)
    insert(index, step, uploads)
