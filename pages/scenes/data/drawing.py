"""The Data page's drawing board."""

import numpy as np
from markupsafe import Markup

from milcore.bags import BagSet
from milcore.io import positive_class
from pages.common import Compute, Screen, Unsuited
from pages.common.data.draft import Draft
from pages.common.data.edits import rounded
from pages.drawing import Frame, Study
from pages.drawing.study import make_study
from pages.drawing.text import coloured, counted, sentence
from pages.drawing.theme import MUTED, Style
from pages.scenes.data.canvas import canvas_figure, canvas_frame
from pages.scenes.data.pen import Pen, PenSettings

MOST_ROWS = 1000
_HINTS = {
    "add": "Click to add an instance to it, or drag any instance.",
    "select": "Click an instance to make its bag current.",
    "delete": "Click any instance to delete it.",
}


def drawing_board(study: Study | None, settings: PenSettings, _: Compute) -> Screen:
    """Let the visitor add, move and delete instances. Without a study, the drawing is empty."""
    if study is not None and study.data.n_features != 2:
        has = f"{study.title} has {counted(study.data.n_features, 'feature')}"
        raise Unsuited(f"Drawing needs two features, and {has}. Start empty, or choose other data.")
    draft = Draft(study.unedited if study else None, settings.edits)
    bag, code, styles = settings.current_bag(draft), settings.current_code(draft), _styles(draft, study)
    names = ["x1", "x2"] if draft.source is None else draft.source.feature_names
    points = np.vstack([np.empty((0, 2)), *(each.points for each in draft.bags)])
    owners = np.repeat(np.arange(len(draft.bags)), [len(each.keys) for each in draft.bags])
    keys = np.concatenate([np.empty(0, int), *(each.keys for each in draft.bags)])
    ids = np.column_stack([np.array([each.key for each in draft.bags], int)[owners], keys])
    codes = np.array([each.code for each in draft.bags], int)[owners]
    frame = canvas_frame(draft.source, points)
    spans = frame[1] - frame[0]
    region = study.data.truth.region if study and study.data.truth else None
    shown = styles if draft.labelled else [Style("unlabelled", MUTED, "circle")]
    canvas = canvas_figure(points, ids, codes, owners == bag, shown, frame, names, region)
    rows = list(enumerate(np.flatnonzero(owners == bag), 1))
    panel = {
        "tool": settings.tool,
        "bags": [*(f"bag {each.id}" for each in draft.bags), "new bag"],
        "bag": bag,
        "labels": [style.name for style in styles] + (["no label"] if code is None else []),
        "label": len(styles) if code is None else code,
        "features": names,
        "instances": [
            (ids[row], number, rounded(points[row], spans / 100)) for number, row in rows[-MOST_ROWS:]
        ],
    }
    pen = Pen(draft.source, spans)
    words = _sentence(draft, bag, None if code is None else styles[code], settings.tool)
    return Screen(
        [Frame(words, [canvas])],
        columns=(2, 1),
        editor=panel,
        on_click=pen.click,
        on_drag=pen.drag,
        on_command=pen.command,
    )


def _styles(draft: Draft, study: Study | None) -> list[Style]:
    """Return the look of every class on offer, used or not, taken from a study with one bag of each."""
    truth = None if draft.source is None else draft.source.truth
    one_each = BagSet([np.zeros((1, 2))] * len(draft.classes), np.array(draft.classes), truth=truth)
    positive = positive_class(draft.classes) if study is None or study.positive is None else study.positive
    palette = make_study(one_each, None, positive=positive)
    return [palette.style_of(code) for code in range(len(draft.classes))]


def _sentence(draft: Draft, bag: int, style: Style | None, tool: str) -> Markup:
    kind = coloured(style.name, style.colour) if style else "unlabelled"
    if not draft.bags:
        return sentence("The drawing is empty. Click to place the first instance of a {} bag.", kind)
    total = sum(len(each.keys) for each in draft.bags)
    whole = sentence("<b>{}</b> with {}.", counted(len(draft.bags), "bag"), counted(total, "instance"))
    if bag == len(draft.bags):
        return sentence("{} The new bag is {} and still empty. {}", whole, kind, _HINTS[tool])
    own = draft.bags[bag]
    return sentence(
        "{} Bag <b>{}</b> is {} and has {:,}. {}", whole, own.id, kind, len(own.keys), _HINTS[tool]
    )
