"""A lesson as one HTML file: its screens, with the dashboard's own scripts, styles and fonts inside."""

import gzip
import re
from base64 import b64encode
from pathlib import Path

import orjson
from markupsafe import escape

from milcore.bags import DataError, Progress
from pages.kit import internals
from pages.kit.layout.assets import FILES, STREAMLIT_STYLES, style_sheet
from pages.teaching.glossary import TERMS
from pages.teaching.lessons import shelf
from pages.teaching.lessons.file import Lesson
from pages.teaching.lessons.guide import outline
from pages.teaching.talks.screens import screens_of

# The policy makes it certain that the file asks no server for anything.
_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
  content="default-src data: blob:; script-src data: blob: 'unsafe-inline'; style-src 'unsafe-inline'">
<link rel="icon" href="data:,">
<title>{title}</title>
<style>{fonts}</style>
{styles}
<script type="importmap">{modules}</script>
<main><noscript>This talk needs JavaScript.</noscript></main>
<script type="text/plain" id="talk">{talk}</script>
<script type="text/plain" id="plotly">{plotly}</script>
<script type="module">import "milcore/offline.js"</script>
</html>
"""
_IMPORT = re.compile(r'(?:(?<=from ")|(?<=import ")|(?<=import\("))\./([\w.]+)')
_UNUSED_FONTS = re.compile(r"@font-face\{[^}]*(Source Code|Source Serif|Material)[^}]*\}")


def export(source: str, progress: Progress) -> bytes:
    """``source`` is the name of a bundled lesson, or the path of a file."""
    if source not in shelf.BUNDLED and not Path(source).is_file():
        raise DataError(f"{source} is neither a file nor one of {', '.join(shelf.BUNDLED)}.")
    # Streamlit would warn that no server runs.
    internals.silence_warnings()
    return offline_file(shelf.read(shelf.BUNDLED.get(source) or Path(source)), progress)


def offline_file(lesson: Lesson, progress: Progress = lambda _: None) -> bytes:
    screens = screens_of(lesson, progress)
    stages = [part for each in screens for part in each["parts"] if isinstance(part, dict)]
    # Steps that share a scene share its frames.
    contents: dict[str, int] = {}
    for stage in stages:
        stage["content"] = contents.setdefault(stage["content"], len(contents))
    glossary = sorted(((term.milcore, term.meaning) for term in TERMS), key=lambda pair: pair[0].casefold())
    talk = {"outline": outline(lesson), "screens": screens, "contents": list(contents), "glossary": glossary}
    needs_plotly = any("plotly" in stage["needs"] for stage in stages)
    return _PAGE.format(
        title=escape(lesson.title),
        fonts=_fonts(),
        styles=style_sheet("stage", "guide", "offline"),
        modules=orjson.dumps({"imports": _modules("offline.js")}).decode(),
        talk=_packed(orjson.dumps(talk, default=str)),
        plotly=_packed(FILES["plotly.min.js"].read_bytes() if needs_plotly else b""),
    ).encode()


def _modules(first: str) -> dict[str, str]:
    """A module and all that it imports. A module in a data URL can import only through the import map."""
    found: dict[str, str] = {}
    wanted = [first]
    while wanted:
        if f"milcore/{(name := wanted.pop())}" not in found:
            source = FILES[name].read_text("utf-8")
            wanted += _IMPORT.findall(source)
            found[f"milcore/{name}"] = _url("text/javascript", _IMPORT.sub(r"milcore/\1", source).encode())
    return found


def _fonts() -> str:
    """Streamlit's style sheet, which is KaTeX's and the text's font."""
    return re.sub(
        r"url\((\.\./[^)]+)\)",
        lambda found: f"url({_url('font/woff2', (STREAMLIT_STYLES.parent / found[1]).read_bytes())})",
        _UNUSED_FONTS.sub("", STREAMLIT_STYLES.read_text("utf-8")),
    )


def _url(kind: str, content: bytes) -> str:
    return f"data:{kind};base64,{b64encode(content).decode()}"


def _packed(content: bytes) -> str:
    return b64encode(gzip.compress(content, 6, mtime=0)).decode()
