"""EM-DD at full size, and how it does on bags that it has not seen."""

from collections.abc import Sequence

from milcore.classify import ConceptStep
from milcore.evaluation import CrossValidation
from pages.drawing.concept.plot import Plot, in_true_concept, side_words
from pages.drawing.concept.rows import verdicts
from pages.drawing.concept.shape import p_formula
from pages.drawing.figure import Frame
from pages.drawing.glossary import term
from pages.drawing.shapes import drawing
from pages.drawing.study import Study
from pages.drawing.text import coloured, counted, sentence
from pages.drawing.theme import GREEN, INDIGO
from pages.scenes.emdd.steps import step_panels


def new_bags_frames(
    study: Study, run: Sequence[ConceptStep], usual: CrossValidation, from_start: CrossValidation | None
) -> list[Frame]:
    plot, (positive, other) = Plot.of(study), side_words(study)
    crowd = plot.panel()
    plot.draw_bags(crowd)
    asked = sentence(
        "{} with {}, each in its bag's colour. <b>Can you see where every {} bag has one, and no {} bag?</b>",
        counted(len(study.data), "bag"),
        counted(len(study.xy), "instance"),
        positive,
        other,
    )
    found = sentence("The best restart ends at {}.", coloured("★ h", INDIGO))
    if (is_inside := in_true_concept(study, run[-1].h)) is not None:
        where, truth = "inside" if is_inside else "outside", coloured("the true concept", GREEN)
        found = sentence("The best restart ends at {}, {} {}.", coloured("★ h", INDIGO), where, truth)
    panels = step_panels(plot, run, len(run) - 1, revealed=True)
    accepted = usual.predictions.ravel().astype(bool)
    tally = verdicts(study, usual.scores.ravel(), accepted, panels[-1].width, "held-out bags")
    tested = sentence(
        "Now each bag is judged by a model trained without it: <b>{:,} of {:,} right</b>. The {} is "
        "<b>{:.0f} ± {:.0f}</b> in {} folds, and chance is 50.{}",
        (accepted == study.is_positive).sum(),
        len(accepted),
        term("AUC"),
        100 * usual.auc,
        100 * usual.standard_error,
        usual.folds.n_folds,
        f" The chosen start alone gives {100 * from_start.auc:.0f}." if from_start else "",
    )
    return [
        Frame(asked, [drawing([crowd], "All instances")]),
        Frame(
            found + " The bars are of the bags that it was fitted to. Will it hold for new ones?",
            [drawing(panels, "The concept found", 1240)],
            formula=p_formula(run[-1]),
        ),
        Frame(tested, [drawing([*panels[:-1], tally], "Held-out scores", 1240)], formula=p_formula(run[-1])),
    ]
