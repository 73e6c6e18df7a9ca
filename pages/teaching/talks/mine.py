"""The visitor's own talk. Every change goes through the checks of a file, so what is saved opens again."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from milcore.bags import DataError
from pages.common.settings import DATA_SETTINGS
from pages.kit.data.uploads import upload, upload_name
from pages.kit.layout.sitemap import ENTRIES
from pages.kit.settings import view
from pages.kit.settings.view_file import SavedView, fits_a_file
from pages.scenes import page_named
from pages.teaching.lessons import shelf
from pages.teaching.lessons.file import FORMAT, VISITORS_OWN, Lesson, make_lesson, read_lesson
from pages.teaching.talks.writing import write_lesson

Step = dict[str, Any]

MOST_UNDOS = 200


@dataclass
class Desk:
    refusal: str = ""
    """Why the latest change was not made."""
    earlier: list[Lesson | None] = field(default_factory=list)
    """The talk before each change, the latest last."""
    undone: list[Lesson | None] = field(default_factory=list)
    saved: Lesson | None = None
    """The talk as it was last saved to a file, or opened from one."""
    written: tuple[Lesson | None, bytes] = (None, b"")
    edition: int = 0
    """Counts the changes after which the editor's fields belong to other steps."""


def talk() -> Lesson | None:
    return view.kept(shelf.Own).lessons.get(shelf.MINE)


def steps() -> list[Step]:
    return list(mine.table["step"]) if (mine := talk()) else []


def replace_with(lesson: Lesson | None, keeps_order: bool = False) -> None:
    """Make a change that Undo can take back. One that changes nothing, as a second click, is none."""
    desk = view.kept(Desk)
    lesson = lesson and make_lesson(lesson.table | {"format": FORMAT}, lesson.uploads, shelf.PAGES)
    if not _is_same(lesson, talk()):
        desk.earlier, desk.undone = [*desk.earlier, talk()][-MOST_UNDOS:], []
        _put(lesson, keeps_order)


def undo() -> None:
    if (desk := view.kept(Desk)).earlier:
        desk.undone.append(talk())
        _put(desk.earlier.pop())


def redo() -> None:
    if (desk := view.kept(Desk)).undone:
        desk.earlier.append(talk())
        _put(desk.undone.pop())


def continue_from(table: dict[str, Any]) -> None:
    """Put a talk from before a reload ahead of what this visit has added, in all of the history too."""

    def joined(later: Lesson | None) -> Lesson:
        added, uploads = (later.table["step"], later.uploads) if later else ([], {})
        return make_lesson(table | {"step": table["step"] + added}, uploads, shelf.PAGES)

    desk = view.kept(Desk)
    _put(joined(talk()))
    desk.earlier, desk.undone = list(map(joined, desk.earlier)), list(map(joined, desk.undone))


def as_file(lesson: Lesson) -> bytes:
    desk = view.kept(Desk)
    if desk.written[0] is not lesson:
        desk.written = (lesson, write_lesson(lesson))
    return desk.written[1]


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


def open_file(content: bytes, name: str) -> None:
    with _refusing(f"{name}: "):
        replace_with(read_lesson(content, shelf.PAGES))
        mark_saved(talk())


def rename(title: str) -> None:
    _change(steps(), keeps_order=True, title=title.strip() or "My talk")


def reword(index: int, name: str, text: str) -> None:
    changed = steps()
    changed[index] = {key: value for key, value in changed[index].items() if key != name}
    if text.strip():
        changed[index] = {name: text} | changed[index]
    _change(changed, keeps_order=True)


def move(index: int, to: int) -> None:
    changed = steps()
    changed.insert(to, changed.pop(index))
    _change(changed)


def delete(index: int) -> None:
    _change([step for position, step in enumerate(steps()) if position != index])


def extend(more: list[Step], uploads: Mapping[str, SavedView]) -> None:
    _change([*steps(), *more], uploads)


def add_view(is_still: bool) -> None:
    """The view on screen: all the frames of its scene, or only this one."""
    state = view.current()
    run, settings = state.last_run, state.link_settings()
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
            view.kept(Desk).refusal = "This data is too large to go into a talk. Upload a part of it."
            return
        show["upload"] = upload_name()
        uploads[show["upload"]] = SavedView(state.page, {}, source.title, source.data)
    extend([step], uploads)


def _change(
    changed: list[Step], uploads: Mapping[str, SavedView] = {}, keeps_order: bool = False, **heading: str
) -> None:
    mine = talk()
    table = (mine.table if mine else {"format": FORMAT, "title": "My talk"}) | heading | {"step": changed}
    with _refusing():
        known = {**(mine.uploads if mine else {}), **uploads}
        lesson = make_lesson(table, known, shelf.PAGES) if changed else None
        if lesson and len(changed) > len(steps()):
            write_lesson(lesson)
        replace_with(lesson, keeps_order)


@contextmanager
def _refusing(prefix: str = "") -> Iterator[None]:
    try:
        yield
    except DataError as error:
        view.kept(Desk).refusal = f"{prefix}{error} Your talk stays as it was."
