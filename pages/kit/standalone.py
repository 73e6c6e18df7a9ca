"""One HTML page that needs no server, with the dashboard's own scripts, styles and fonts inside."""

import gzip
import re
from base64 import b64encode
from collections.abc import Collection
from typing import Any

import orjson
from markupsafe import escape

from pages.kit.layout.assets import FILES, STREAMLIT_STYLES, style_sheet

# The policy makes it certain that the file asks no server for anything. Plotly's WebGL traces need eval.
_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src data: blob:; style-src 'unsafe-inline';
  script-src data: blob: 'unsafe-inline' 'unsafe-eval'">
<link rel="icon" href="data:,">
<title>{title}</title>
<style>{fonts}</style>
{styles}
<script type="importmap">{modules}</script>
<main><noscript>This page needs JavaScript.</noscript></main>
<script type="text/plain" id="content">{content}</script>
<script type="text/plain" id="plotly">{plotly}</script>
<script type="module">import "milcore/{module}"</script>
</html>
"""
_IMPORT = re.compile(r'(?:(?<=from ")|(?<=import ")|(?<=import\("))\./([\w.]+)')
_UNUSED_FONTS = re.compile(r"@font-face\{[^}]*(Source Code|Source Serif|Material)[^}]*\}")
_RARE_FONTS = re.compile(r"@font-face\{[^}]*(KaTeX_(Cal|Fra|Sans|Scr|Typ)|BoldItalic|VF-Italic)[^}]*\}")


def standalone_page(title: str, module: str, content: Any, needs: Collection[str], lean: bool = False) -> str:
    """Return a page that runs a module of the browser folder on some content.

    ``needs`` names the libraries that its stages need, of which Plotly is by far the larger. A ``lean``
    page lacks the fonts that only a lecturer's own text may need.
    """
    return _PAGE.format(
        title=escape(title),
        fonts=_fonts(lean),
        styles=style_sheet("stage", "guide", "slide", "offline"),
        module=module,
        modules=orjson.dumps({"imports": _modules(module)}).decode(),
        content=_packed(orjson.dumps(content, default=str)),
        plotly=_packed(FILES["plotly.min.js"].read_bytes() if "plotly" in needs else b""),
    )


def _modules(first: str) -> dict[str, str]:
    """Return a module and all that it imports. One in a data URL imports only through the import map."""
    found: dict[str, str] = {}
    wanted = [first]
    while wanted:
        if f"milcore/{(name := wanted.pop())}" not in found:
            source = FILES[name].read_text("utf-8")
            wanted += _IMPORT.findall(source)
            found[f"milcore/{name}"] = _url("text/javascript", _IMPORT.sub(r"milcore/\1", source).encode())
    return found


def _fonts(lean: bool) -> str:
    """Return Streamlit's style sheet, which is KaTeX's and the text's font."""
    sheet = _UNUSED_FONTS.sub("", STREAMLIT_STYLES.read_text("utf-8"))
    return re.sub(
        r"url\((\.\./[^)]+)\)",
        lambda found: f"url({_url('font/woff2', (STREAMLIT_STYLES.parent / found[1]).read_bytes())})",
        _RARE_FONTS.sub("", sheet) if lean else sheet,
    )


def _url(kind: str, content: bytes) -> str:
    return f"data:{kind};base64,{b64encode(content).decode()}"


def _packed(content: bytes) -> str:
    return b64encode(gzip.compress(content, 6, mtime=0)).decode()
