import re
from base64 import b64decode
from io import BytesIO

import numpy as np
import pytest
from PIL import Image

from milcore import DataError
from pages.teaching.lessons import shelf
from pages.teaching.lessons.slides import picture_url, slide_html
from pages.teaching.talks.writing import write_lesson
from tests.talks import HOSTILE, picture


def shown(content):
    return Image.open(BytesIO(b64decode(picture_url(content).partition(",")[2])))


@pytest.mark.parametrize(
    "text",
    [
        HOSTILE,
        "[a](javascript:x) <http://a.b> ![a][b]\n\n[b]: x",
        "$</span><i>$\n\n$$<i>$$ (<i>)",
        "```<i>\n```",
    ],
)
def test_markup_in_a_slide_stays_text(text):
    assert set(re.findall(r"<(\w+)", slide_html(text, ""))) <= {"div", "p", "strong", "span", "pre", "code"}


def test_prices_are_no_formula():
    assert "math" not in slide_html("It costs $5, or $6 with tax.", "")


def test_a_photo_is_turned_upright_fitted_to_a_screen_and_loses_its_metadata():
    exif = Image.Exif()
    exif[0x0112], exif[0x010F] = 6, "A camera"
    image = shown(picture("jpeg", (3000, 2000), exif=exif))
    assert image.size == (720, 1080) and not image.getexif()


@pytest.mark.parametrize(
    ("image", "grey"),
    [(Image.new("RGBA", (9, 9)), 255), (Image.fromarray(np.full((9, 9), 257 * 99, np.uint16)), 99)],
)
def test_a_transparent_or_deep_picture_keeps_its_look(image, grey):
    image.save(file := BytesIO(), "png")
    assert shown(file.getvalue()).getpixel((0, 0)) == (grey,) * 3


@pytest.mark.parametrize(
    "content", [b"", picture()[:200], picture("jpeg")[:900], picture("gif"), b"<svg/>"], ids=len
)
def test_a_damaged_picture_is_refused(content):
    with pytest.raises(DataError, match="damaged, or is no PNG or JPEG"):
        picture_url(content)


def test_a_huge_picture_is_refused():
    Image.new("1", (8000, 6000)).save(file := BytesIO(), "png")
    with pytest.raises(DataError, match="40 megapixels"):
        picture_url(file.getvalue())


def test_a_pictures_file_comes_from_the_talks_folder_alone_and_is_saved_with_it(tmp_path):
    (folder := tmp_path / "talk").mkdir()
    for name in ("inside.png", "../outside.png"):
        (folder / name).write_bytes(picture())
        (folder / f"{len(name)}.toml").write_text(f'format = 2\ntitle = "t"\n[[step]]\npicture = "{name}"')
    assert b"data:image/png;base64," in write_lesson(shelf.read(folder / "10.toml"))
    with pytest.raises(DataError, match="not in the talk's folder"):
        shelf.read(folder / "14.toml")
