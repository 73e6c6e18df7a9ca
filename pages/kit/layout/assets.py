"""The browser's half of the picture component, with Plotly and KaTeX, served from here to work offline."""

import hashlib
import re
from pathlib import Path

import plotly
from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.routing import Route

from pages.kit import internals

_FOLDER = Path(__file__).parents[1] / "browser"
FILES = {path.name: path for path in sorted(_FOLDER.glob("*.js"))}
_VERSION = hashlib.sha256(b"".join([plotly.__version__.encode(), *map(Path.read_bytes, FILES.values())]))
FILES["plotly.min.js"] = Path(plotly.__file__).parent / "package_data" / "plotly.min.js"
# Streamlit carries KaTeX for its own formulas, and every page has its style sheet.
FILES["katex.js"], STREAMLIT_STYLES = internals.katex_script(), internals.style_sheet()
_SELECTORS = dict(re.findall(r"@custom-selector (\S+) (.+);", (_FOLDER / "streamlit.css").read_text("utf-8")))

ADDRESS = f"milcore-assets/{_VERSION.hexdigest()[:12]}/"
"""Relative to any page, so it holds under a sub-path too. It changes with the files, which never expire."""


def loader(module: str) -> str:
    """Return a script that hands a component to the ``show`` function of a module in the browser folder."""
    return f"""export default function (component) {{
  import(new URL("{ADDRESS}{module}.js", document.baseURI)).then((module) => module.show(component))
}}"""


def style_sheet(*names: str) -> str:
    """Join sheets of the browser folder, and fill in the selectors that ``streamlit.css`` names."""
    rules = "".join((_FOLDER / f"{name}.css").read_text("utf-8") for name in names)
    return "<style>" + re.sub(r":--[\w-]+", lambda name: _SELECTORS[name[0]], rules) + "</style>"


async def _serve(request: Request) -> Response:
    path = FILES.get(request.path_params["name"])
    if path is None:
        return Response(status_code=404)
    return FileResponse(
        path, media_type="text/javascript", headers={"Cache-Control": "max-age=31536000, immutable"}
    )


ROUTES = [Route("/{prefix:path}milcore-assets/{version}/{name}", _serve)]
