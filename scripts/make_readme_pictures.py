"""Take the README's screenshots and animation from the running dashboard."""

import io
from pathlib import Path

from PIL import Image

from tests.harness import Visitor, chromium, serve

FOLDER = Path(__file__).resolve().parents[1] / "docs" / "pictures"
ANIMATION_SIZE = (911, 512)
STILLS: dict[str, tuple[str, dict[str, str]]] = {
    "separation": ("distances", {"scene": "separation", "frame": "99"}),
    "countries": ("miem", {"data": "countries"}),
}
# A page, its scene, and how many steps to show.
SCENES = (("matching", "steps", 9), ("emdd", "steps", 8), ("miem", "steps", 5))


def frames_of(visitor: Visitor, page: str, scene: str, count: int) -> list[Image.Image]:
    visitor.open(page, present=1, scene=scene, frame=1)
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
        for name, (page, settings) in STILLS.items():
            visitor.open(page, **settings).page.screenshot(path=FOLDER / f"{name}.png")
        first, *rest = (frame for scene in SCENES for frame in frames_of(visitor, *scene))
    first.save(
        FOLDER / "stepping.gif", save_all=True, append_images=rest, duration=1100, loop=0, optimize=True
    )


if __name__ == "__main__":
    main()
