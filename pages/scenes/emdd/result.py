"""What EM-DD has found, in the data's own terms, and how it does on bags that it has not seen."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from milcore.classify import ConceptStep
from milcore.evaluation import CrossValidation
from milcore.evaluation.comparison import chance_level
from pages.common.page import class_problem
from pages.drawing import Frame, Panel, Study, drawing
from pages.drawing.concept import shape
from pages.drawing.concept.features import ANY, features_panel, image_panel, picked_images, ranges
from pages.drawing.concept.plot import TALL, Plot, in_true_concept, look_of, side_counts, side_words
from pages.drawing.concept.rows import verdicts
from pages.drawing.glossary import term
from pages.drawing.overview import unseen_result
from pages.drawing.study import make_study
from pages.drawing.text import coloured, counted, sentence
from pages.drawing.theme import GREEN, INDIGO, MUTED
from pages.scenes.emdd.steps import step_panels

_NAMED_FEATURES, _NAMED_PICKS, _NEAR = 3, 9, 0.8
_BEYOND = " No instance lies at ★ h: the concept is the edge of the data that faces it."


def concept_frame(study: Study, end: ConceptStep, held_out: CrossValidation | None) -> Frame:
    """Show the concept as an analyst would report it. ``held_out`` is None until it is known."""
    (chosen, p, _), rows, (positive, other) = shape.choices(study, end), ranges(study, end), side_words(study)
    named = [(study.ruler(at).name, words) for at, _, words in rows[:_NAMED_FEATURES]]
    parts = [sentence("any {}" if words == ANY else "{} <b>{}</b>", name, words) for name, words in named]
    concept = sentence("an instance with {}", sentence("; ").join(parts))
    if sum(weight for _, weight, _ in rows[:_NAMED_FEATURES]) < 0.8:
        concept += "; and more"
    if study.image_side:
        concept = sentence("an image like ★ h")
        panels = [image_panel(study, end), picked_images(study, chosen)]
    else:
        if study.plane.features is None:
            # Principal components may hide the concept, so the plot takes the features that count most.
            study = make_study(study.data, study.scale, (rows[0][0], rows[1][0]), study.positive)
        plot = Plot.of(study)
        panels = [plot.panel(500), features_panel(study, end)]
        shape.draw_concept(panels[0], plot, end)
        plot.draw_bags(panels[0], study.owners[:, 1] == chosen[study.owners[:, 0]])
        panels[0].notes.append("Each bag's pick is in full colour." + (_BEYOND if p.max() < _NEAR else ""))
    told = sentence("In {} bags, EM-DD finds {}. ", positive, concept)
    if held_out is None:
        told += "There are too few bags to test it." if class_problem(study) else "It is being tested …"
    else:
        counts = side_counts(study, held_out.predictions.ravel().astype(bool))
        tested = "On unseen bags it accepts {} {} and {} {} ones: {} <b>{:.0f}</b>"
        told += sentence(tested, counts[0], positive, counts[1], other, term("AUC"), 100 * held_out.auc)
        is_clear = held_out.auc > chance_level(held_out.folds)
        told += sentence("." if is_clear else ", <b>not clearly better than guessing</b>.")
    figure = drawing([*panels, _best_picks(study, chosen, p)], "The concept, and its instances", 1240)
    return Frame(told, [figure])


def _best_picks(study: Study, chosen: np.ndarray, p: np.ndarray) -> Panel:
    panel = Panel(400, TALL)
    panel.caption("picks", (14, 22), "The instances that fit it best", 18)
    panel.text("picks p", (390, 22), "p", 18, MUTED, "end")
    features = study.plane.features or ()
    for row, bag in enumerate(np.argsort(-p, kind="stable")[:_NAMED_PICKS].tolist()):
        y, instance = 58 + 47 * row, chosen[bag]
        place = f"row {study.data.rows[bag][instance]:,}" if study.data.rows else f"instance {instance + 1}"
        values = [
            study.ruler(at).written(study.bags[bag][instance, at])
            for at in features
            if at < study.data.n_features
        ]
        name = f"{study.names[bag]} ({study.style_of(bag).name})"
        panel.heading(f"best {row}", (14, y), name, 18, look_of(study, bag).colour, room=330)
        panel.text(f"best {row} p", (390, y), f"{p[bag]:.2f}", 18, anchor="end")
        words = f"{place}, at ({', '.join(values)})" if values else place
        panel.caption(f"best {row} place", (14, y + 19), words, 16)
    return panel


def concept_table(study: Study, end: ConceptStep) -> pd.DataFrame:
    return pd.DataFrame({"h": end.h, "s": end.s}, pd.Index(study.data.feature_names, name="feature"))


def picks_table(study: Study, end: ConceptStep) -> pd.DataFrame:
    """List the instance that each bag picks, the best fit first, in the file's units."""
    (chosen, p, _), data = shape.choices(study, end), study.data
    picks = np.array([bag[at] for bag, at in zip(study.bags, chosen, strict=True)])
    rulers = [study.ruler(at) for at in range(data.n_features)]
    values = pd.DataFrame(
        np.column_stack([each.value(picks[:, at]) for at, each in enumerate(rulers)]),
        columns=[each.name for each in rulers],
    )
    known = {"bag": data.ids, "label": study.label_names, "p": p, "instance": chosen + 1}
    rows = {"row": [own[at] for own, at in zip(data.rows, chosen, strict=True)]} if data.rows else {}
    return pd.concat([pd.DataFrame(known | rows), values], axis=1).iloc[np.argsort(-p, kind="stable")]


def new_bags_frames(
    study: Study, run: Sequence[ConceptStep], usual: CrossValidation, from_start: CrossValidation | None
) -> list[Frame]:
    plot, (positive, other) = Plot.of(study), side_words(study)
    crowd = plot.panel()
    plot.draw_bags(crowd)
    asked = sentence("{} with {}, ", counted(len(study.data), "bag"), counted(len(study.xy), "instance"))
    told = "each in its bag's colour. <b>Can you see where every {} bag has one, and no {} bag?</b>"
    asked += sentence(told, positive, other)
    found = sentence("The best restart ends at {}.", coloured("★ h", INDIGO))
    if (is_inside := in_true_concept(study, run[-1].h)) is not None:
        where, truth = "inside" if is_inside else "outside", coloured("the true concept", GREEN)
        found = sentence("The best restart ends at {}, {} {}.", coloured("★ h", INDIGO), where, truth)
    found += " The bars are of the bags that it was fitted to. Will it hold for new ones?"
    panels = step_panels(plot, run, len(run) - 1, revealed=True)
    accepted = usual.predictions.ravel().astype(bool)
    tally = verdicts(study, usual.scores.ravel(), accepted, panels[-1].width, "held-out bags")
    told = "Now each bag is judged by a model trained without it. In {} folds, EM-DD {}."
    tested = sentence(told, usual.folds.n_folds, unseen_result(study, usual))
    tested += f" The chosen start alone gives {100 * from_start.auc:.0f}." if from_start else ""
    formula = shape.p_formula(study, run[-1])
    return [
        Frame(asked, [drawing([crowd], "All instances")]),
        Frame(found, [drawing(panels, "The concept found", 1240)], formula=formula),
        Frame(tested, [drawing([*panels[:-1], tally], "Held-out scores", 1240)], formula=formula),
    ]
