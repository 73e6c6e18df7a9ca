"""All region methods side by side, and how they do on bags that they have not seen."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from milcore.bags import Array, Progress
from milcore.classify import CLASSIFIERS
from milcore.evaluation import CrossValidation
from pages.drawing import Frame, Panel, Study, drawing
from pages.drawing.concept.plot import Plot, true_concept
from pages.drawing.concept.shape import close_up
from pages.drawing.glossary import term
from pages.drawing.text import coloured, sentence
from pages.drawing.theme import GREEN, GRID, INK, MUTED, PURPLE
from pages.scenes.regions.learned import draw_region

_WIDTH, _HEIGHT = 244, 430
_BOX = (60, 40, 178, 190)


def beside_frames(
    study: Study, models: Mapping[str, Any], results: Mapping[str, CrossValidation], progress: Progress
) -> list[Frame]:
    """Draw each method's region. A click on a picture has the method's name as its id."""
    whole = Plot.of(study)
    close = close_up(whole, models["emdd"].history_[-1])
    learned: list[Panel] = []
    zoomed: list[Panel] = []
    tested = []
    for name, model in models.items():
        progress(len(learned) / len(models))
        right = _tally(study, model.predict(study.data), "known")
        for plot, panels in ((whole, learned), (close or whole, zoomed)):
            small = replace(plot, axes=plot.axes.moved(_BOX), name=name)
            panels.append(_picture(small, model, right))
        tested.append(_with_result(zoomed[-1].copy(), study, name, results[name]))
        small.draw_truth(tested[-1])
    aucs = {CLASSIFIERS[name].title: 100 * result.auc for name, result in results.items()}
    worst, *_, best = sorted(aucs, key=aucs.__getitem__)
    span = sentence("runs from <b>{:.0f}</b> ({}) to <b>{:.0f}</b>", aucs[worst], worst, aucs[best])
    if round(aucs[worst]) == round(aucs[best]):
        span = sentence("is <b>{:.0f}</b> for all", aucs[best])
    truth = sentence(" The dashed box is {}.", coloured("the true concept", GREEN))
    regions = coloured("regions", PURPLE) if study.data.n_features <= 2 else "regions (the strong dots)"
    asked = sentence("Five methods, five {} for the same bags. <b>Which will hold for new bags?</b>", regions)
    n_folds = next(iter(results.values())).folds.n_folds
    told = sentence(
        "Judged on bags held out in {} folds, the {} {}. Chance is 50.", n_folds, term("AUC"), span
    )
    told += "" if true_concept(study) is None else truth
    closer = sentence(
        "A close-up of the place that EM-DD found, with each method's {} there.", coloured("region", PURPLE)
    )
    hint = "Click a picture to see its method at work."
    return [
        Frame(asked, [drawing(learned, "The region of each method", 1240)], hint=hint),
        *([Frame(closer, [drawing(zoomed, "Close-ups of the regions", 1240)], hint=hint)] if close else []),
        Frame(told, [drawing(tested, "Each method's held-out result", 1240)]),
    ]


def _picture(plot: Plot, model: Any, right: str) -> Panel:
    panel, name, study = Panel(_WIDTH, _HEIGHT), plot.name, plot.study
    plot.axes.draw(panel, name, study.rulers, (3, 3))
    panel.text(f"{name} title", (122, 20), CLASSIFIERS[name].title, 22, INK, bold=True)
    draw_region(panel, plot, name, model)
    if not plot.is_cut:
        plot.axes.note_outliers(panel, study.xy)
    panel.text(f"{name} known", (122, 296), right, 17, MUTED)
    return panel


def _tally(study: Study, accepted: Array, kind: str) -> str:
    """Count the bags called rightly. Where one class is rare that would flatter, so count each side."""
    positive = study.is_positive
    if 0.4 <= positive.mean() <= 0.6:
        return f"{(accepted == positive).sum():,} of {len(positive):,} {kind} bags right"
    found, false = accepted[positive].sum(), accepted[~positive].sum()
    return f"{kind}: {found:,} of {positive.sum():,} found, {false:,} false"


def _with_result(panel: Panel, study: Study, name: str, result: CrossValidation) -> Panel:
    panel.text(f"{name} new", (122, 334), _tally(study, result.predictions[0], "new"), 19, INK, bold=True)
    panel.box(f"{name} track", (6, 358, 232, 22), GRID)
    panel.box(f"{name} bar", (6, 358, 232 * result.auc, 22), PURPLE, layer=1)
    panel.line(f"{name} chance", (122, 353), (122, 385), INK, 1.5, layer=2)
    words = f"AUC {100 * result.auc:.0f} ± {100 * result.standard_error:.0f}"
    panel.text(f"{name} auc", (122, 404), words, 21, PURPLE, bold=True)
    return panel
