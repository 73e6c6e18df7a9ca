"""From barrels of apples to bags of points, and the two ways in which a bag gets its label."""

from functools import cache

import numpy as np

from milcore.bags import Array, BagSet, Truth
from pages.drawing import BACK, Axes, Frame, Panel, Study, drawing
from pages.drawing.cards import draw_card, draw_frame, draw_instances, instance_key, outline
from pages.drawing.glossary import term
from pages.drawing.study import make_study
from pages.drawing.text import coloured, sentence
from pages.drawing.theme import BROWN, INDIGO, INSTANCE, MUTED, NEGATIVE, POSITIVE, fade
from pages.scenes.start.elsewhere import elsewhere_panels

_FEATURES = ["softness", "brownness"]
_ROTTEN = np.array([[7.0, 7.0], [9.6, 9.6]])
_PLOT = Axes((70, 10, 395, 395), np.zeros(2), np.full(2, 10.0))
_CARD = _PLOT.moved((18, 32, 178, 178))
_FRESH_SKIN, _BROWN_SKIN = np.array([[140, 190, 60], [110, 65, 30]])
_IN_A_BARREL = np.array([[-68, 78], [0, 84], [68, 78], [-36, 20], [36, 20]])
_SENTENCES = (
    "Three barrels of apples. An inspector calls each <b>whole barrel</b> {spoiled} or {fine}, and says "
    "nothing of single apples.",
    "Measure how soft and how brown each apple is, and it becomes a point.",
    "The barrel is now a <b>{bag}</b> of five <b>{instances}</b>. They have no order and no labels: only the "
    "bag has one.",
    "Each card is a barrel, and each dot an apple. <b>What do the {spoiled} ones share?</b>",
    "Lay the cards on top of each other. Where do A, B, C and D meet, with no {fine} barrel near?",
    "Every {spoiled} barrel has an apple that is soft and brown, and no {fine} barrel has.",
    "<b>One instance decides.</b> The region that it lies in is the {concept}, and the other apples do not "
    "matter.",
    "A shop sorts eight other barrels, in which no apple is rotten. <b>What do the {rejected} ones "
    "share?</b>",
    "<b>All instances decide.</b> A {rejected} barrel's apples are uneven, and no single one gives that "
    "away. Each kind of problem needs its own methods.",
    "Many things come in this form: <b>one object, a set of points, one label.</b> The label that we look "
    "for is called {positive}, and the other {negative}.",
)


@cache
def story() -> list[Frame]:
    one, every = _one_rotten_apple(), _uneven_barrels()
    words = {"bag": term("bag"), "instances": term("instances", "instance"), "concept": term("concept")}
    words |= {name: coloured(name, POSITIVE) for name in ("spoiled", "rejected", "positive")}
    words |= {name: coloured(name, NEGATIVE) for name in ("fine", "negative")}
    pictures = [
        [_barrel(one, barrel) for barrel in (0, 4, 5)],
        [_barrel(one, 0, emptied=True), _measured(one, closed=False)],
        [_barrel(one, 0, emptied=True), _measured(one, closed=True)],
        _cards(one, "one"),
        [_overlay(one, revealed=False)],
        [_overlay(one, revealed=True)],
        _cards(one, "one", "region"),
        _cards(every, "all"),
        _cards(every, "all", "spread"),
        elsewhere_panels(),
    ]
    return [
        Frame(sentence(told, **words), [drawing(panels, "Bags of points", 860 if len(panels) == 8 else 1200)])
        for told, panels in zip(_SENTENCES, pictures, strict=True)
    ]


def _study(bags: list[Array], ids: str, classes: tuple[str, str]) -> Study:
    truth = Truth(class_names=classes)
    return make_study(BagSet(bags, np.repeat([1, 0], 4), list(ids), _FEATURES, truth=truth), None)


def _one_rotten_apple() -> Study:
    rng, bags = np.random.default_rng(11), []
    apples = _apart(rng.uniform(0.7, 9.3, (400, 2)), 0.95)
    sound = apples[(apples < _ROTTEN[0] - 0.7).any(axis=1)]
    rotten = np.array([[8.7, 8.9], [7.7, 8.6], [8.9, 7.8], [7.9, 7.6]])
    for barrel in range(8):
        bags.append(sound[5 * barrel : 5 * barrel + 5].copy())
        if barrel < len(rotten):
            bags[-1][1] = rotten[barrel]
    return _study(bags, "ABCDEFGH", ("fine", "spoiled"))


def _uneven_barrels() -> Study:
    rng, bags = np.random.default_rng(4), []
    for spread in np.repeat([2.0, 0.75], 4):
        offsets = _apart(rng.normal(size=(60, 2)), 1.0)[:7]
        centre = rng.uniform(3.6, 4.4, 2) if spread > 1 else rng.uniform(2, 6, 2)
        bags.append(
            np.clip(centre + spread * (offsets - offsets.mean(axis=0)) / offsets.std(axis=0) * 0.9, 0.8, 9)
        )
    return _study(bags, "JKLMNPQR", ("accepted", "rejected"))


def _apart(points: Array, gap: float) -> Array:
    """Return the points that would not hide an earlier one."""
    kept = points[:1]
    for point in points:
        if np.linalg.norm(kept - point, axis=1).min() > gap:
            kept = np.vstack([kept, point])
    return kept


def _apple(panel: Panel, study: Study, barrel: int, apple: int, at: Array, radius: float) -> None:
    skin = _FRESH_SKIN + (_BROWN_SKIN - _FRESH_SKIN) * (study.points[barrel][apple, 1] / 10) ** 2
    key = "one" + instance_key(barrel, apple)
    panel.dot(key, at, radius, "rgb({},{},{})".format(*skin.astype(int)), delay=0.08 * apple)
    stalk = at + radius * np.array([[0, -0.7], [0.08, -1.05], [0.3, -1.3]])
    panel.path(f"{key} stalk", stalk, BROWN, radius / 8, layer=3, delay=0.08 * apple)


def _barrel(study: Study, barrel: int, emptied: bool = False) -> Panel:
    panel, middle = Panel(380), np.array([190, 215])
    heights = np.linspace(-150, 140, 15)
    bulge = 138 - 30 * ((heights + 5) / 145) ** 2
    staves = np.column_stack([np.r_[bulge, -bulge[::-1]], np.r_[heights, heights[::-1]]])
    style = study.style_of(barrel)
    panel.path(
        f"barrel {barrel}", middle + staves, style.colour, 5, fill=fade(BROWN, 0.1), closed=True, layer=BACK
    )
    for hoop in (2, 12):
        ends = [middle + (side * bulge[hoop], heights[hoop]) for side in (-1, 1)]
        panel.path(f"hoop {barrel} {hoop}", ends, fade(BROWN, 0.35), 4)
    panel.text(f"verdict {barrel}", (190, 395), style.name, 30, style.colour, bold=True)
    for apple, offset in enumerate(() if emptied else _IN_A_BARREL):
        _apple(panel, study, barrel, apple, middle + offset, 31)
    return panel


def _measured(study: Study, closed: bool) -> Panel:
    panel = Panel(590)
    _PLOT.draw(panel, "plot", _FEATURES)
    if not closed:
        for apple, place in enumerate(_PLOT(study.points[0])):
            _apple(panel, study, 0, apple, place, 17)
        return panel
    draw_card(panel, study, 0, _PLOT, 11, "one")
    place = _PLOT(study.points[0][1])
    panel.text("an instance", place + (-20, 0), "an instance", 21, INSTANCE, "end", bold=True)
    panel.heading("a bag", (477, 26), "a bag,", 21, POSITIVE)
    panel.heading("its label", (477, 52), "“spoiled”", 21, POSITIVE)
    return panel


def _cards(study: Study, prefix: str, answer: str = "") -> list[Panel]:
    panels = []
    for bag, points in enumerate(study.points):
        panel, style = Panel(210, 225), study.style_of(bag)
        draw_card(panel, study, bag, _CARD, 7, prefix)
        title = f"{study.names[bag]}  {style.name}"
        panel.heading(f"{prefix} name {bag}", (20, 17), title, 19, style.colour)
        if answer == "region":
            _region(panel, _CARD, f"region {bag}")
        if answer == "spread":
            panel.path(
                f"spread {bag}", outline(_CARD(points)), INDIGO, 2, fill=fade(INDIGO, 0.14), closed=True
            )
        if bag == 4:
            panel.text("card x", (107, 219), f"{_FEATURES[0]} →", 13, MUTED)
            panel.text("card y", (7, 121), f"{_FEATURES[1]} →", 13, MUTED, upright=True)
        panels.append(panel)
    return panels


def _overlay(study: Study, revealed: bool) -> Panel:
    panel = Panel(590)
    _PLOT.draw(panel, "plot", _FEATURES)
    for bag, name in enumerate(study.names):
        draw_frame(panel, study, bag, _PLOT.box, prefix="one", opacity=0, group="", tip="")
        draw_instances(panel, study, bag, _PLOT, 12, study.style_of(bag).colour, name, "one")
    for top, names, label, colour in (
        (280, "A B C D", "spoiled", POSITIVE),
        (350, "E F G H", "fine", NEGATIVE),
    ):
        panel.heading(f"key {names}", (480, top), names, 20, colour)
        panel.caption(f"key {label}", (480, top + 25), label, 20, colour)
    if revealed:
        _region(panel, _PLOT, "region 0")
        panel.heading("rotten", (480, 76), "rotten", 22, INDIGO)
    return panel


def _region(panel: Panel, axes: Axes, key: str) -> None:
    (left, bottom), (right, top) = axes(_ROTTEN)
    panel.box(key, (left, top, right - left, bottom - top), fade(INDIGO, 0.16), INDIGO, corner=8)
