"""Take the README's screenshot and animation from the running dashboard."""

import io
from pathlib import Path

from PIL import Image

from tests.harness import Visitor, chromium, serve

FOLDER = Path(__file__).resolve().parents[1] / "docs" / "pictures"
ANIMATION_SIZE = (911, 512)
# A page, its settings, and how many steps to show from there.
SCENES = (("matching", {"step": 1}, 10), ("emdd", {"step": 1}, 10), ("miem", {"step": 1}, 7))


def frames_of(visitor: Visitor, page: str, settings: dict[str, int], count: int) -> list[Image.Image]:
    visitor.open(page, present=1, **settings)
    frames = []
    for _ in range(count):
        picture = Image.open(io.BytesIO(visitor.page.screenshot())).convert("RGB")
        # The default method spends its palette on greys, and loses the colours of small markers.
        small = picture.resize(ANIMATION_SIZE, Image.Resampling.LANCZOS)
        frames.append(small.quantize(method=Image.Quantize.FASTOCTREE, dither=Image.Dither.NONE))
        visitor.page.keyboard.press("PageDown")
        visitor.settle(900)
    return frames


def main() -> None:
    FOLDER.mkdir(exist_ok=True)
    with serve() as address, chromium() as browser:
        visitor = Visitor(browser, address)
        visitor.open("emdd").page.screenshot(path=FOLDER / "dashboard.png")
        first, *rest = (frame for study in SCENES for frame in frames_of(visitor, *study))
    first.save(
        FOLDER / "stepping.gif", save_all=True, append_images=rest, duration=1100, loop=0, optimize=True
    )


if __name__ == "__main__":
    main()
