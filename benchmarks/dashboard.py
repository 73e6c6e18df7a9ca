"""How soon an action reaches the screen, as a multiple of the floor timed in the same browser.

Run it as ``python -m benchmarks.dashboard [PAGE ...]``. The clock runs in the browser, from the release of
the button or the press of the key to the frame after the last figure in view is redrawn, or starts to move.
"""

import sys
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from milcore.datasets import make_rotten_apples
from milcore.io import bags_to_csv
from pages.kit.layout.sitemap import ENTRIES
from tests.harness import Visitor, chromium, serve

REPEATS = 3
CORE_PAGES = ("data", "distances", "matching", "emdd", "miem")
OWN_DATA = "data=file:own.csv&scene=look&frame=1"
WITHOUT_FIGURES = ("lessons", "talk", "background", "reference", "paper")
STOPWATCH = """
for (const type of ["pointerup", "keydown"]) {
  addEventListener(type, () => Object.assign(window, { actedAt: performance.now(), drawnAt: null }), true)
}
new MutationObserver((changes) => {
  const inView = (box) => box.top < innerHeight - 100 && box.bottom > 150
  if (changes.some(({ target }) => inView(target.getBoundingClientRect()))) {
    // A result may be drawn before a slower figure beside it, such as a cross-validated score.
    const now = () => (window.keepsFirst && window.drawnAt) || performance.now()
    requestAnimationFrame(() => setTimeout(() => (window.drawnAt = now())))
  }
}).observe(document, { subtree: true, attributeFilter: ["data-draws"] })
"""

Action = tuple[str, Callable[[], object]]


def timed(visitor: Any, act: Callable[[], object]) -> float | None:
    """Milliseconds, or None if no figure in view changed."""
    act()
    visitor.settle(500)
    return visitor.page.evaluate("window.drawnAt && window.drawnAt - window.actedAt")


def slider_moves(visitor: Any, within: str, kind: str) -> Iterator[Action]:
    """A click beside the handle of each slider in view, at places where it has not been."""
    for slider in visitor.page.locator(f'{within} [data-testid="stSlider"]:visible').all():
        for shift in (0.1, 0.1, -0.3)[:REPEATS]:
            box, handle = slider.bounding_box(), slider.get_by_role("slider").bounding_box()
            if box["y"] < 700:
                x = np.clip(handle["x"] + shift * box["width"], box["x"] + 10, box["x"] + box["width"] - 10)
                yield kind, partial(visitor.page.mouse.click, float(x), handle["y"] + handle["height"] / 2)


def actions(visitor: Any) -> Iterator[Action]:
    """Steps, picks and slider moves in the open scene."""
    page = visitor.page
    if page.locator(".mil-player:visible").count():
        for key in ("PageDown", "PageUp"):
            yield "step", partial(page.keyboard.press, key)
    pickable = page.locator('[data-action="pick"]')
    for share in np.linspace(0.2, 0.8, REPEATS) if pickable.count() else ():
        if box := pickable.nth(int(share * pickable.count())).bounding_box():
            yield "pick", partial(page.mouse.click, box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    yield from slider_moves(visitor, '[data-testid="stMain"]', "slider")


def new_visitor(browser: Any, address: str, page: str) -> Any:
    visitor = Visitor(browser, address)
    visitor.page.add_init_script(STOPWATCH)
    visitor.page.goto(f"{address}/{page}")
    visitor.page.wait_for_selector(".mil-stage[data-draws]")
    return visitor.settle()


def measure_floor(visitor: Any) -> list[float]:
    times = [timed(visitor, act) for _, act in slider_moves(visitor, "", "")]
    return [time for time in times if time]


def measure_page(browser: Any, address: str, name: str) -> dict[str, list[float]]:
    Visitor(browser, address).open(name).context.close()
    visitor = new_visitor(browser, address, "data" if name == "start" else "")
    times = defaultdict(list)
    times["first view"].append(timed(visitor, visitor.menu_entry(name).click))
    tabs = visitor.page.locator(".mil-tabs:visible button").all()
    for position in reversed(range(max(len(tabs), 1))):
        if tabs:
            times["scene"].append(timed(visitor, tabs[position].click))
        for kind, act in actions(visitor):
            times[kind].append(timed(visitor, act))
    if visitor.page.locator(".mil-data-button").count():
        if not visitor.page.locator('[class*="st-key-bags"]').count():
            visitor.open(name, data="concept")  # The page's example has no slider for its bags.
        visitor.page.click(".mil-data-button")
        for kind, act in slider_moves(visitor.settle(900), '[class*="st-key-bags"]', "new data"):
            times[kind].append(timed(visitor, act))
    visitor.context.close()
    return {kind: [time for time in each if time] for kind, each in times.items() if any(each)}


def measure_many_bags(browser: Any) -> dict[str, list[float]]:
    """The first picture of Distances on 5,000 bags that the Data page has read."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "many.csv").write_bytes(bags_to_csv(make_rotten_apples(5000, 10, 0)))
        with serve(MILCORE_DATA=folder) as address:
            Visitor(browser, address).open("distances").context.close()
            visitor = new_visitor(browser, address, "data?data=file:many.csv")
            time = timed(visitor, visitor.menu_entry("distances").click)
            visitor.context.close()
    return {"distances on 5,000 bags": [time]} if time else {}


def measure_own_data(browser: Any, names: list[str]) -> dict[str, dict[str, list[float]]]:
    """Time each page's result, and picks on it, on a file of 200 bags of 50 whose features need scaling."""
    data, pages = make_rotten_apples(200, 50, 0), {}
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "own.csv").write_bytes(bags_to_csv(replace(data, bags=[bag * (1, 20) for bag in data])))
        with serve(MILCORE_DATA=folder) as address:
            for name in names:
                Visitor(browser, address).open(name).context.close()
                visitor = new_visitor(
                    browser, address, f"{'matching' if name == 'data' else 'data'}?{OWN_DATA}"
                )
                visitor.page.evaluate("window.keepsFirst = true")
                times = {"result": [timed(visitor, visitor.menu_entry(name).click)]}
                times["pick"] = [timed(visitor, act) for kind, act in actions(visitor) if kind == "pick"]
                pages[name] = {
                    kind: [time for time in each if time] for kind, each in times.items() if any(each)
                }
                visitor.context.close()
    return pages


def main() -> None:
    names = sys.argv[1:] or [name for name in ENTRIES if name not in WITHOUT_FIGURES]
    with serve() as address, serve(script="benchmarks/floor/app.py") as bare, chromium() as browser:
        floor_visitor, floors, pages = new_visitor(browser, bare, ""), [], {}
        for name in names:
            floors += measure_floor(floor_visitor)
            pages[name] = measure_page(browser, address, name)
        pages["many bags"] = measure_many_bags(browser)
        own = measure_own_data(browser, [name for name in names if name in CORE_PAGES])
    floor = np.median(floors)
    print(
        f"The floor is {floor:.0f} ms, the median of {len(floors)}. Below: multiples of it, median / worst."
    )
    together: dict[str, list[float]] = defaultdict(list)
    on_own_data = [(f"{name}, 200×50", kinds) for name, kinds in own.items()]
    for name, kinds in [*pages.items(), ("all pages", together), *on_own_data]:
        spans = [f"{kind} {np.median(ms) / floor:.1f} / {max(ms) / floor:.1f}" for kind, ms in kinds.items()]
        print(f"{name:<19}{', '.join(spans)}")
        for kind, ms in kinds.items() if kinds is not together else ():
            together[kind] += ms


if __name__ == "__main__":
    main()
