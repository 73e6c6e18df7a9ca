"""Data that the scenes were not designed for, and a check of how their text comes out in Chromium.

``python -m tests.zoo PAGE[:SCENE] [MEMBER or FILE ...] [--phone] [--frame N] [--set NAME=VALUE]`` prints each
fault, and saves screenshots in the folder that ``--into`` names.
"""

import argparse
import tempfile
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np

from milcore import BagSet, DataError, read_bags
from milcore.datasets import load_countries, load_ink, make_concept
from pages.common.packing import packed_stage
from pages.kit.standalone import standalone_page
from pages.scenes import page_named
from tests.harness import call_scene, chromium


def tracks():
    """150 unlabelled tracks of unequal length in longitude and latitude, with long names."""
    rng, bags = np.random.default_rng(0), []
    for kind in rng.integers(3, size=150):
        steps = rng.normal([(-0.9, 0.1), (-0.4, 0.6), (0.5, 0.5)][kind], 0.15, (rng.integers(4, 60), 2))
        bags.append((rng.normal((-45 - 12 * kind, 12 + 6 * kind), 3) + steps.cumsum(axis=0)).round(1))
    ids = [f"Drifting buoy {number:03} ({2015 + number % 9})" for number in range(1, 151)]
    return BagSet(bags, ids=ids, feature_names=["longitude", "latitude"])


def molecules():
    """Wide bags of 2 to 12 instances, whose features have unlike spreads, as in Musk."""
    rng = np.random.default_rng(0)
    mixing = rng.normal(size=(5, 40)) * rng.uniform(1, 60, 40)
    bags = [
        (rng.normal(bag % 2, 1, 5) + rng.normal(size=(rng.integers(2, 13), 5))) @ mixing for bag in range(44)
    ]
    ids = [f"{'MUSK' if bag % 2 else 'NON-MUSK'}-{200 + bag}" for bag in range(44)]
    return BagSet([bag.round() for bag in bags], np.arange(44) % 2, ids)


def rare_class():
    """Five defective batches among a hundred, with features in the millions and in the thousandths."""
    data = make_concept(190, 6, random_state=0)
    data = data[np.r_[0:10:2, 1:190:2]]
    return replace(
        data,
        bags=[bag * (40_000, 0.0002) + (2e6, 0) for bag in data],
        labels=np.where(data.labels, "defective on arrival", "passed inspection"),
        feature_names=["pressure at the inlet (Pa)", "impurity"],
        truth=None,
        instance_labels=None,
    )


def drawn():
    return BagSet([[[2, 3], [4, 4.5], [3, 7]], [[3.1, 7.1], [9, 2]], [[12, 8]]], [1, 1, 0])


ZOO = {
    "countries": load_countries,
    "ink": load_ink,
    "tracks": tracks,
    "molecules": molecules,
    "rare": rare_class,
    "drawn": drawn,
}
QUICK = {"compare": {"classifiers": "mean,minmin-parzen"}}

_DRAW = """async ([data, position]) => {
    const { Stage } = await import("milcore/stage.js")
    const main = document.querySelector("main")
    if (data) {
        window.stage?.destroy()
        main.replaceChildren(Object.assign(document.createElement("div"), { className: "mil-screen" }))
        window.stage = new Stage(main.firstChild, "zoo")
        window.stage.update({ data: { ...data, position } })
    }
    await window.stage.go(position)
    while (document.querySelector("[data-moving]")) await new Promise(requestAnimationFrame)
    const faults = []
    for (const figure of main.querySelectorAll(".mil-figure")) {
        const frame = figure.getBoundingClientRect()
        const nodes = [...figure.querySelectorAll("text:not(.modebar *)")]
        const texts = nodes.filter((node) => node.textContent.trim()).map((node) => {
            // A text's box includes the room above and below its letters.
            const { left, right, top, bottom, width, height } = node.getBoundingClientRect()
            const turn = node.getAttribute("transform"), isUpright = /rotate\\(-90/.test(turn)
            const [x, y] = isUpright ? [0.24 * width, 1] : [1, 0.24 * height]
            const isSlanted = !isUpright && /rotate\\((?!0)/.test(turn)
            const isLetter = node.parentNode.dataset?.key?.endsWith(" letter")
            const box = { left: left + x, right: right - x, top: top + y, bottom: bottom - y }
            return { ...box, words: node.textContent, width, isSlanted, isLetter }
        }).filter(({ width }) => width)
        texts.forEach((a, index) => {
            const beyond = [frame.left - a.left, a.right - frame.right, frame.top - a.top]
            if (Math.max(...beyond, a.bottom - frame.bottom) > 1) faults.push(`clipped: ${a.words}`)
            if (/^\\S{1,4}…\\S{0,4}$/.test(a.words)) faults.push(`stump: ${a.words}`)
            for (const b of texts.slice(index + 1)) {
                const overlaps = a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom
                // A letter on a dot lies under the next dot, like any part of a mark.
                if (overlaps && !(a.isSlanted && b.isSlanted) && !(a.isLetter && b.isLetter))
                    faults.push(`overlap: ${a.words} | ${b.words}`)
            }
        })
    }
    const written = [...main.querySelectorAll("p, text, td, .mil-note")].map((node) => node.textContent)
    const number = written.join(" ").match(/\\b\\d+(\\.\\d+)?e[-−+]\\d+/)
    return number ? [...faults, `number: ${number[0]}`] : faults
}"""


@cache
def member(name):
    return ZOO[name]() if name in ZOO else read_bags(name)


@contextmanager
def stage_page(browser, phone=False):
    """A page that draws any screen without a server, with as much room as the dashboard leaves it."""
    size = {"width": 390, "height": 844} if phone else {"width": 1366, "height": 640}
    context = browser.new_context(viewport=size, reduced_motion="reduce")
    page, errors = context.new_page(), []
    page.on("console", lambda message: message.type == "error" and errors.append(message.text))
    first = packed_stage(call_scene("background").screen, "first") | {"position": 0}
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "zoo.html"
        file.write_text(standalone_page("Zoo", "cell.js", first, ["plotly"]), "utf-8")
        page.goto(file.as_uri())
        page.wait_for_selector(".mil-stage[data-draws]")
        page.evaluate("document.fonts.ready")
        yield page
    context.close()
    assert not errors


def offered(page, data, /, **settings):
    """Each scene that has a tab for this data and can show it."""
    for scene in page_named(page).scenes:
        if settings.get("scene", scene.name) == scene.name:
            try:
                shown = call_scene(page, data, **QUICK.get(page, {}) | settings | {"scene": scene.name})
            except DataError:
                continue
            if shown.settings.scene == scene.name and shown.screen.has_picture:
                yield shown


def faults(page, shown, most_frames=12, last=None):
    """The faults in a screen's frames, which are drawn in turn. The page ends on the frame ``last``."""
    count, found = len(shown.screen.frames), {}
    data = packed_stage(shown.screen, shown.settings.scene, shown.screen.moves)
    spaced = np.unique(np.linspace(count - 1, 0, min(count, most_frames)).round().astype(int)).tolist()
    for turn, position in enumerate(spaced + ([] if last is None else [min(last, count - 1)])):
        for fault in page.evaluate(_DRAW, [None if turn else data, position]):
            found.setdefault(fault, f"{shown.settings.scene}, frame {position + 1}: {fault}")
    panels = [
        panel for frame in shown.screen.frames for each in frame.figures for panel in each.get("panels", ())
    ]
    lost = {
        shape["tip"]
        for panel in panels
        for shape in panel.shapes
        if shape.get("text") == "" and "tip" in shape
    }
    return [*found.values(), *(f"{shown.settings.scene}: no room for {words}" for words in lost)]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("page")
    parser.add_argument("members", nargs="*", default=list(ZOO), help='"example" is the page\'s own data')
    parser.add_argument("--phone", action="store_true")
    parser.add_argument("--frame", type=int)
    parser.add_argument("--set", action="append", default=[])
    parser.add_argument("--into", type=Path, default=Path(tempfile.gettempdir()) / "zoo")
    given = parser.parse_args()
    name, _, scene = given.page.partition(":")
    settings = dict(each.split("=", 1) for each in given.set) | ({"scene": scene} if scene else {})
    with chromium() as browser, stage_page(browser, given.phone) as page:
        for each in given.members:
            for shown in offered(name, None if each == "example" else member(each), **settings):
                last = given.frame - 1 if given.frame else shown.screen.position(shown.settings)
                found = faults(page, shown, last=last)
                file = given.into / f"{name}-{shown.settings.scene}-{Path(each).name.partition('.')[0]}.png"
                page.screenshot(path=file, full_page=True)
                print(file, *found[:6], sep="\n    ")


if __name__ == "__main__":
    main()
