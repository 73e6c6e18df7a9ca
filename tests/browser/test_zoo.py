"""No scene's text overlaps, is clipped or is lost, on any data of the zoo, and no cloud hides a mark."""

from io import BytesIO

import numpy as np
import pytest
from PIL import Image

from milcore import BagSet
from pages.scenes import PAGE_NAMES, page_named
from tests.zoo import ZOO, faults, member, offered, stage_page

CORE_PAGES = ("data", "distances", "matching", "emdd", "miem")


@pytest.fixture(scope="module")
def projector(browser):
    with stage_page(browser) as page:
        yield page


@pytest.fixture(scope="module")
def phone(browser):
    with stage_page(browser, phone=True) as page:
        yield page


@pytest.mark.parametrize("data", ZOO)
@pytest.mark.parametrize("page", [name for name in PAGE_NAMES if page_named(name).presets])
def test_every_scenes_text_is_whole(projector, phone, page, data):
    found = []
    for shown in offered(page, member(data)):
        found += faults(projector, shown, most_frames=4)
        if page in CORE_PAGES:
            found += faults(phone, shown, most_frames=1)
    assert not found


def test_a_marked_bag_shows_on_a_dense_cloud_without_a_server(projector):
    rng = np.random.default_rng(0)
    bags = [rng.normal(0, 0.1, (30, 2)), *rng.normal(size=(20, 1000, 2))]
    faults(projector, next(offered("data", BagSet(bags, [1] + [0] * 20), scene="check", bag=1)))
    picture = Image.open(BytesIO(projector.locator(".mil-figure").first.screenshot())).convert("RGB")
    x, y = picture.width // 2, picture.height // 2
    red, _, blue = np.asarray(picture.crop((x - 80, y - 80, x + 80, y + 80)), int).T
    assert (blue > red + 100).sum() > 1000 and (red > blue + 100).sum() > 50


def test_the_check_sees_overlapping_clipped_and_lost_text(projector):
    shown = next(offered("data", member("drawn")))
    panel = shown.screen.frames[0].figures[0]["panels"][0]
    panel.text("over", (20, 14), "over")
    panel.text("beyond", (20, -200), "beyond")
    panel.text("lost", (300, 400), "a name with no room", room=20)
    found = " ".join(faults(projector, shown))
    assert "| over" in found and "clipped: beyond" in found and "no room for a name" in found
