"""Which classifier suits the data, and what kind of problem it is."""

from dataclasses import dataclass, replace
from typing import Annotated

from milcore.classify import CLASSIFIERS, USUAL
from milcore.evaluation import feasible_folds, sample_size, shuffled
from pages.common import Compute, Page, Scene, Screen, Settings, csv_download
from pages.common.doubts import doubt
from pages.common.page import need_classes
from pages.common.settings import Between, OneOf
from pages.drawing import Frame, Study
from pages.drawing.text import sentence
from pages.scenes.compare import words
from pages.scenes.compare.figures import auc_figure, roc_figure
from pages.scenes.compare.results import Contest, Standing, facts, script

MOST_FOLDS, MOST_REPEATS = 20, 10


@dataclass(frozen=True)
class CompareSettings(Settings):
    classifiers: Annotated[tuple[str, ...], OneOf(CLASSIFIERS)] = tuple(USUAL)
    folds: Annotated[int, Between(2, MOST_FOLDS)] = 10
    repeats: Annotated[int, Between(1, MOST_REPEATS)] = 1
    shuffle: bool = False
    thin: bool = True
    """Whether slow methods see only a sample of a large bag's instances."""


def contest(study: Study, settings: CompareSettings, compute: Compute) -> Contest:
    """Return the comparison that the settings ask for."""
    data = compute("Shuffling", shuffled, study.data, study.seed) if settings.shuffle else study.data
    names, n_folds = list(dict.fromkeys(settings.classifiers)), feasible_folds(study.data, settings.folds)
    sample = sample_size(study.data, "auto") if settings.thin else None
    return Contest(study, data, names, n_folds, settings.repeats, sample)


def answer(study: Study, settings: CompareSettings, compute: Compute) -> Screen:
    """Say which AUC to expect, beside each method's AUC and ROC curve."""
    (screen, standing), chosen = _screen(study, settings, compute), settings.classifiers
    verdict = words.verdict_sentence(standing.verdict) if standing.verdict else "The verdict comes next …"
    if not chosen:
        return replace(screen, frames=[Frame(sentence("Choose one or more classifiers. {}", verdict), [])])
    waiting = f"Testing {len(chosen)} methods on bags that they have not seen …"
    method = words.method_note(standing.results) if standing.results else ""
    frame = Frame(
        words.answer_sentence(standing.answer) if standing.answer else waiting,
        [auc_figure(standing.results, chosen, 330), roc_figure(standing.results, chosen, 330)],
        note=sentence('<span class="mil-say">{}</span><br><small>{}</small>', verdict, method),
    )
    return replace(screen, frames=[frame], columns=[3, 2], areas=("0 1", "side side"))


def table(study: Study, settings: CompareSettings, compute: Compute) -> Screen:
    """List all figures of all methods."""
    screen, standing = _screen(study, settings, compute)
    if not standing.results:
        return replace(screen, frames=[Frame("No classifier has been tested yet.", [])])
    frame = Frame(words.method_note(standing.results), [])
    return replace(screen, frames=[frame], tables={"The comparison": words.shown_table(standing.results)})


def _screen(study: Study, settings: CompareSettings, compute: Compute) -> tuple[Screen, Standing]:
    """Return all of a screen but its frames, and the results so far."""
    asked = contest(study, settings, compute)
    standing, caution = asked.standing(compute), "" if settings.shuffle else doubt(study.data, compute)
    file = csv_download("Download the table", "comparison.csv", lambda: words.titled_table(standing.results))
    downloads = [file] if standing.results else []
    return Screen([], facts(standing), script(asked), downloads=downloads, caution=caution), standing


PAGE = Page(
    "Compare",
    CompareSettings,
    scenes=[Scene("answer", "The answer", answer), Scene("table", "The table", table)],
    presets={
        "A concept": {"data": "concept", "m": 30},
        "A distribution": {"data": "distribution", "alpha": 0.75},
        "In between": {"data": "apples"},
        "Shuffled labels: nothing to find": {"data": "concept", "m": 30, "shuffle": True},
    },
    check=need_classes,
)
