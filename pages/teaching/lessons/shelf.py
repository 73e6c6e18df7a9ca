"""Where lessons come from: the package, the lecturer's folder, and the visitor's upload."""

import os
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from milcore.bags import DataError
from pages import teaching
from pages.kit.layout.sitemap import ENTRIES
from pages.kit.settings import view
from pages.teaching.lessons.file import MOST_BYTES, Lesson, read_lesson

BUNDLED = {
    # The number before a file's name only sets the order, so links outlast a new lesson.
    path.stem.partition("-")[2]: path
    for path in sorted((Path(teaching.__file__).parent / "lessons" / "bundled").glob("*.toml"))
}
_PAGES = [name for name in ENTRIES if name != "lessons"]


@dataclass
class _Upload:
    lesson: Lesson | None = None


def names() -> list[str]:
    """Each lesson's value in the URL."""
    return [*(["upload"] if view.kept(_Upload).lesson else []), *_files()]


def load(name: str) -> Lesson:
    if name not in names():
        raise DataError(
            "This link's lesson is not here. If it was an upload, open its file on the Lessons page."
        )
    if name == "upload" and (lesson := view.kept(_Upload).lesson):
        return lesson
    path = _files()[name]
    try:
        return _read(path, path.stat().st_mtime_ns)
    except OSError as error:
        raise DataError(f"The lesson cannot be read: {error.strerror}.") from None


def keep_upload(content: bytes) -> None:
    """A file that is refused leaves the earlier upload in place."""
    view.kept(_Upload).lesson = read_lesson(content, _PAGES)


def _files() -> dict[str, Path]:
    """Only files listed here can be opened, so a link cannot name any other path."""
    folder = os.environ.get("MILCORE_DATA")
    own = sorted(Path(folder).glob("[!.~]*.toml")) if folder else []
    return {f"file:{path.stem}": path for path in own if path.is_file()} | BUNDLED


@lru_cache(maxsize=64)
def _read(path: Path, _changed_at: int) -> Lesson:
    with path.open("rb") as file:
        return read_lesson(file.read(MOST_BYTES + 1), _PAGES)
