"""A step of the lecturer's own: Markdown with formulas, or a picture. Neither can fetch or run anything."""

import binascii
import re
from base64 import b64decode, b64encode
from hashlib import sha256
from io import BytesIO
from pathlib import Path
from threading import Lock

from cachetools import LRUCache, cached
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin
from PIL import Image, ImageOps

from milcore.bags import DataError

DATA_URL = re.compile(r"data:image/(?:png|jpeg);base64,[A-Za-z0-9+/=]*")
MOST_MEGABYTES, _MOST_PIXELS = 10, 40_000_000
_SCREEN = (1920, 1080)
_LARGEST_PNG = 300_000

# A formula has no space inside its dollar signs and no digit outside them, so that prices stay text.
_MARKDOWN = MarkdownIt("js-default").disable(["image", "link", "autolink", "reference"])
_MARKDOWN.use(
    dollarmath_plugin, allow_labels=False, allow_space=False, allow_digits=False, double_inline=True
)


def slide_html(text: str, picture: str) -> str:
    """Return a slide as HTML, in which the browser typesets the elements of the class "math".

    >>> print(slide_html("<i> **is** $a < b$", ""), end="")
    <div><p>&lt;i&gt; <strong>is</strong> <span class="math inline">a &lt; b</span></p>
    </div>
    """
    words = f"<div>{_MARKDOWN.render(text)}</div>" if text else ""
    return words + (f'<img src="{picture}" alt="">' if picture else "")


def picture_url(content: bytes) -> str:
    """Return a PNG or JPEG as a data URL, upright, no larger than a screen, and without its metadata."""
    too_large = f"A picture may have {MOST_MEGABYTES} MB and {_MOST_PIXELS // 10**6} megapixels at most."
    try:
        opened = Image.open(BytesIO(content), formats=("PNG", "JPEG"))
        if len(content) > MOST_MEGABYTES * 2**20 or opened.width * opened.height > _MOST_PIXELS:
            raise Image.DecompressionBombError
        image = ImageOps.exif_transpose(opened)
    except Image.DecompressionBombError:
        raise DataError(too_large) from None
    except (OSError, SyntaxError, ValueError):
        raise DataError("The picture is damaged, or is no PNG or JPEG.") from None
    if image.mode == "I;16":
        image = image.point(lambda value: value / 257)
    image = image.convert("RGBA")
    image.thumbnail(_SCREEN)
    # A transparent figure is drawn for white paper, and would vanish in the dark theme.
    paper = Image.new("RGB", image.size, "white")
    paper.paste(image, mask=image)
    for kind in ("png", "jpeg"):
        paper.save(file := BytesIO(), kind, quality=85)
        if file.tell() <= _LARGEST_PNG:
            break
    return f"data:image/{kind};base64,{b64encode(file.getvalue()).decode()}"


@cached(LRUCache(1000), key=lambda url: sha256(url.encode()).digest(), lock=Lock())
def _check(url: str) -> None:
    """Refuse a data URL that holds no sound picture. Each change to a talk asks again about all of them."""
    try:
        picture_url(b64decode(url.partition(",")[2]))
    except binascii.Error:
        raise DataError("The picture is damaged or cut short.") from None


def read_picture(written: str, folder: Path | None) -> str:
    """Return the data URL for a step's ``picture``, which is one already, or names a file in the folder."""
    if DATA_URL.fullmatch(written):
        _check(written)
        return written
    if folder is None:
        raise DataError("“picture” names a file, which an uploaded talk cannot bring. Add it on My talk.")
    try:
        inside = (folder / written).resolve().relative_to(folder.resolve())
        with (folder / inside).open("rb") as file:
            content = file.read(MOST_MEGABYTES * 2**20 + 1)
    except (OSError, ValueError):
        raise DataError(f"The picture “{written[:60]}” is not in the talk's folder.") from None
    return picture_url(content)
