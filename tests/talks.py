"""Talks for the tests, and a look inside an offline file."""

import gzip
import json
import re
from base64 import b64decode
from io import BytesIO

from PIL import Image

from tests.harness import ROOT

LESSON, TALK = re.findall(r"```toml\n(.*?)```", (ROOT / "docs" / "lessons.md").read_text("utf-8"), re.S)
HOSTILE = "</script><img src=x onerror=alert(1)> ![](x) **b** {auc} $x$ \\ \"'"


def hostile_talk():
    """The manual's talk, with markup in every text of the lecturer's."""
    quoted = json.dumps(HOSTILE)
    text = re.sub(r"(?m)^(title|part|caption|ask|explain) = .*", lambda key: f"{key[1]} = {quoted}", TALK)
    return text.replace('"2"', quoted)


def picture(kind="png", size=(300, 200), **options):
    Image.effect_mandelbrot(size, (-2, -1, 1, 1), 30).save(file := BytesIO(), kind, **options)
    return file.getvalue()


def packed_in(html):
    return json.loads(gzip.decompress(b64decode(re.search(rb'id="content">([^<]*)', html)[1])))


def frames_of(talk, screen):
    return json.loads(talk["contents"][screen["stage"]["content"]])["frames"]
