"""Where lessons come from: the package, the lecturer's folder, and the visitor's upload."""

import os
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

from milcore.bags import DataError
from pages import teaching
from pages.kit.layout.sitemap import ENTRIES
from pages.kit.settings import view
from pages.teaching.lessons.file import MOST_BYTES_WITH_DATA, Lesson, read_lesson

BUNDLED = {
    # The number before a file's name only sets the order, so links outlast a new lesson.
    path.stem.partition("-")[2]: path
    for path in sorted((Path(teaching.__file__).parent / "lessons" / "bundled").glob("*.toml"))
}
LECTURE, MINE = "lecture", "mine"
PAGES = [name for name in ENTRIES if name not in ("lessons", "talk")]
"""Those that a step may open."""


@dataclass
class Own:
    lessons: dict[str, Lesson] = field(default_factory=dict)
    """The visitor's upload, and their talk."""


def names() -> list[str]:
    """Return each lesson's value in the URL."""
    return [*view.kept(Own).lessons, *_files()]


def load(name: str) -> Lesson:
    if name not in names():
        raise DataError("This link's lesson is not here. If it is a file, open that on Lessons or My talk.")
    if lesson := view.kept(Own).lessons.get(name):
        return lesson
    return read(_files()[name])


def readable() -> dict[str, Lesson]:
    lessons = {}
    for name in names():
        with suppress(DataError):
            lessons[name] = load(name)
    return lessons


def read(path: Path) -> Lesson:
    try:
        return _read(path, path.stat().st_mtime_ns)
    except OSError as error:
        raise DataError(f"The lesson cannot be read: {error.strerror}.") from None


def keep_upload(content: bytes) -> None:
    """Keep an uploaded lesson. A file that is refused leaves the earlier one in place."""
    view.kept(Own).lessons["upload"] = read_lesson(content, PAGES)


def _files() -> dict[str, Path]:
    """List the files that can be opened, so that a link cannot name any other path."""
    folder = os.environ.get("MILCORE_DATA")
    own = sorted(Path(folder).glob("[!.~]*.toml")) if folder else []
    return {f"file:{path.stem}": path for path in own if path.is_file()} | BUNDLED


@lru_cache(maxsize=64)
def _read(path: Path, _changed_at: int) -> Lesson:
    with path.open("rb") as file:
        return read_lesson(file.read(MOST_BYTES_WITH_DATA + 1), PAGES, path.parent)
