"""A lesson as one HTML file that needs no server."""

from pathlib import Path

from milcore.bags import DataError, Progress
from pages.drawing.glossary import TERMS
from pages.kit.standalone import standalone_page
from pages.teaching.lessons import shelf
from pages.teaching.lessons.file import Lesson
from pages.teaching.lessons.guide import outline
from pages.teaching.talks.screens import screens_of


def export(source: str, progress: Progress) -> bytes:
    """Return the file for ``source``, which is the name of a bundled lesson, or the path of a file."""
    if source not in shelf.BUNDLED and not Path(source).is_file():
        raise DataError(f"{source} is neither a file nor one of {', '.join(shelf.BUNDLED)}.")
    return offline_file(shelf.read(shelf.BUNDLED.get(source) or Path(source)), progress)


def offline_file(lesson: Lesson, progress: Progress = lambda _: None) -> bytes:
    screens = screens_of(lesson, progress)
    stages = [each["stage"] for each in screens]
    # Steps that share a scene share its frames.
    contents: dict[str, int] = {}
    for stage in stages:
        stage["content"] = contents.setdefault(stage["content"], len(contents))
    glossary = sorted(((term.milcore, term.meaning) for term in TERMS), key=lambda pair: pair[0].casefold())
    talk = {"outline": outline(lesson), "screens": screens, "contents": list(contents), "glossary": glossary}
    needs = {library for stage in stages for library in stage["needs"]}
    return standalone_page(lesson.title, "offline.js", talk, needs).encode()
