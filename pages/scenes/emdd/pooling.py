"""One small network with three ways to pool a bag's images: the bridge from EM-DD to deep methods."""

from collections.abc import Mapping

import numpy as np

from milcore.classify import AttentionMIL
from pages.drawing import Frame, Panel, Study, drawing
from pages.drawing.cards import describe_bag, draw_image, some_of_each
from pages.drawing.concept.plot import TALL, look_of, side_words
from pages.drawing.text import sentence
from pages.drawing.theme import GRID, INDIGO, MUTED, RED

POOLINGS = {
    "max": ("lets the best image decide alone, as EM-DD does.", r"\max_x f(x)"),
    "mean": (
        "gives every image the same say, so one telling image is watered down.",
        r"\tfrac1n \sum_x f(x)",
    ),
    "attention": ("learns each image's weight, as today's deep methods do.", r"\sum_x a(x)\, f(x)"),
}
_LEGEND = "A bar is an image's weight. A percentage is the bag's score as a probability."
_PILES, _MOST_IMAGES = 4, 8


def pooling_frames(study: Study, models: Mapping[str, AttentionMIL], unseen: np.ndarray) -> list[Frame]:
    """Show the same ``unseen`` bags under each of the models, which are revealed in turn."""
    shown, test = some_of_each(study, _PILES, unseen.tolist()), study.data[unseen]
    right = {
        name: int((model.predict(test) == study.is_positive[unseen]).sum()) for name, model in models.items()
    }
    tallies = {name: f"{count} of {len(test)} unseen bags right" for name, count in right.items()}
    bare = [_column(study, name, shown, None, "") for name in models]
    told = [_column(study, name, shown, model, tallies[name]) for name, model in models.items()]
    asked = "A small network gives each image a score f. Only the bags have labels, such as {}. "
    asked += "<b>How should a bag's scores be pooled into one?</b>"
    frames = [Frame(sentence(asked, side_words(study)[0]), [drawing(bare, "The same bags, three times")])]
    for done, (name, (words, formula)) in enumerate(POOLINGS.items(), 1):
        said = sentence("<b>{} pooling</b> {} It gets <b>{}</b>.", name.title(), words, tallies[name])
        figure = drawing(told[:done] + bare[done:], "Each image's weight under each pooling")
        frames.append(Frame(said, [figure], formula=rf"\text{{score}}(B) = \textstyle {formula}"))
    return frames


def _column(study: Study, name: str, bags: list[int], model: AttentionMIL | None, tally: str) -> Panel:
    panel = Panel(395, TALL, notes=[_LEGEND] if model else [])
    panel.heading(name, (12, 16), name.title(), 23)
    panel.text(f"{name} tally", (383, 17), tally, 19, INDIGO, "end", bold=True)
    for row, bag in enumerate(bags):
        images, top, key = study.data.bags[bag], 44 + 109 * row, f"{name} {bag}"
        weights = model.attention([images])[0] if model else np.zeros(len(images))
        kept = np.sort(np.argsort(-weights, kind="stable")[:_MOST_IMAGES])
        side, look = min(300 / len(kept), 62), look_of(study, bag)
        panel.box(key, (10, top, 308, side + 36), colour=look.colour, tip=describe_bag(study, bag))
        for place, at in enumerate(kept):
            left, height = 16 + side * place, 26 * weights[at]
            draw_image(panel, f"{key} {at}", (left, top + 4, side - 4, side - 4), study, images[at])
            panel.box(f"{key} {at} track", (left, top + side + 4, side - 4, 26), GRID, corner=0)
            bar = (left, top + side + 30 - height, side - 4, height)
            panel.box(f"{key} {at} weight", bar, INDIGO, corner=0, layer=1)
        if len(kept) < len(images):
            panel.notes.append(f"A bag shows at most {_MOST_IMAGES} of its images.")
        if model:
            share = model.predict_proba([images])[0, 1]
            is_right = (share > 0.5) == study.is_positive[bag]
            panel.text(f"{key} score", (354, top + 32), f"{share:.0%}", 21, bold=True)
            words, colour = ("✓", MUTED) if is_right else ("✗ wrong", RED)
            panel.text(f"{key} verdict", (354, top + 56), words, 16, colour)
    return panel
