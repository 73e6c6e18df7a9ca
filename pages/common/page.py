"""A page is a few scenes. Each is a function from the data and the settings to one screen."""

from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, Generic, TypeAlias

from milcore.bags import DataError
from pages.common.compute import Compute
from pages.common.data.generators import GENERATORS, REAL
from pages.common.data.sources import Source, load_source, load_study
from pages.common.models import with_concept_class
from pages.common.screen import Screen
from pages.common.settings import (
    LAST_FRAME,
    PLOT_SETTINGS,
    SOURCE_SETTINGS,
    S,
    as_texts,
    read_settings,
    rules_of,
)
from pages.drawing import Study
from pages.drawing.text import counted

Presets: TypeAlias = Mapping[str, Mapping[str, Any]]


class Unsuited(DataError):
    """The data does not suit the scene. The dashboard says why, and offers the page's example."""


@dataclass(frozen=True)
class Scene(Generic[S]):
    """One tab of a page."""

    name: str
    """Its name in a link."""
    title: str
    draw: Callable[[Any, S, Compute], Screen]
    """The scene itself. Its first argument is the study, which is None on a page without data."""
    example: Mapping[str, Any] = field(default_factory=dict)
    """The settings that it opens with, where the page's first preset would not suit it."""
    example_title: str = ""
    """Its title while it shows that example, if that differs."""
    applies: Callable[[Any, S], bool] = lambda *_: True
    """Whether it suits the study and the settings. If not, it has no tab, and the first that does opens."""
    rewound_by: Sequence[str] = ()
    """Where the frames are an algorithm's steps: the settings whose change starts them over."""
    revealed_by: Sequence[str] = ()
    """Where the first frames hide a result: the settings whose change goes to the last frame."""
    needs_data: bool = True
    """Whether it needs a study. There is none while the visitor's drawing is empty."""


@dataclass(frozen=True)
class Page(Generic[S]):
    """All that a page shows, without its widgets."""

    title: str
    settings: type[S]
    scenes: Sequence[Scene[S]]
    presets: Presets = field(default_factory=dict)
    """Settings by what they teach. The first is the page's example. A page without data has none."""
    check: Callable[[Study], None] = lambda _: None
    """Raises ``Unsuited`` for data that none of the scenes can show."""
    one_sided: str = ""
    """The classifier that decides which class holds the concept, where nobody has named the positive one."""
    answer: str = ""
    """The scene that data which we did not make up opens on, if it is not the first."""

    def prepared(self, study: Study, compute: Compute) -> Study:
        """Check that the data suits the page, and settle its positive class."""
        self.check(study)
        return with_concept_class(study, compute, self.one_sided) if self.one_sided else study

    def scene(self, name: str) -> Scene[S]:
        """Return the scene of this name, or else the first."""
        return next((scene for scene in self.scenes if scene.name == name), self.scenes[0])

    def scenes_for(self, study: Study | None, settings: S) -> list[Scene[S]]:
        """Return the scenes whose tabs are offered."""
        return [scene for scene in self.scenes if study is None or scene.applies(study, settings)]

    def suited(self, study: Study | None, settings: S) -> S:
        """Open the first scene that applies, in place of one that does not."""
        names = [scene.name for scene in self.scenes_for(study, settings)]
        return settings if settings.scene in names else replace(settings, scene=names[0])

    def example(self, scene: str) -> dict[str, str]:
        """Return the settings that a scene has until the visitor chooses data."""
        return as_texts(self.scene(scene).example or next(iter(self.presets.values()), {}))

    def read(self, texts: Mapping[str, str], strict: bool = False) -> S:
        """Turn the texts of a link into settings. If they name no data, the example fills them up.

        Made-up data opens on its question. Other data opens on its answer, unless a lesson leads up to that.
        """
        is_example = "data" not in texts
        is_made_up = is_example or (texts["data"] in GENERATORS and texts["data"] not in REAL)
        scene = self.scene(texts.get("scene") or ("" if is_made_up or "frame" in texts else self.answer)).name
        usual = self.example(scene) if is_example else {}
        if (
            not is_made_up
            and "lesson" not in texts
            and (scene == self.answer or not self.scene(scene).rewound_by)
        ):
            usual = {"frame": str(LAST_FRAME)}
        settings = read_settings(self.settings, {**usual, **texts}, strict)
        return replace(settings, scene=scene, is_example=is_example)

    def open(
        self, texts: Mapping[str, str], compute: Compute, upload: Source | None = None, strict: bool = False
    ) -> tuple[Study | None, S]:
        """Return the data and the settings that the texts of a link name."""
        settings = self.read(texts, strict)
        if not self.presets:
            return None, settings
        study = load_study(load_source(settings, compute, upload), settings, compute)
        return study, self.suited(study, settings)

    def screen(self, study: Study | None, settings: S, compute: Compute) -> Screen:
        """Draw the scene that the settings name."""
        scene = self.scene(settings.scene)
        if study is not None:
            study = self.prepared(study, compute)
        elif self.presets and scene.needs_data:
            raise Unsuited("The drawing is empty.")
        return scene.draw(study, settings, compute)

    def facts(
        self, study: Study | None, settings: S, compute: Compute, wanted: Collection[str] | None = None
    ) -> dict[str, Any]:
        """Collect the facts of the scenes that are not open: of all, or until the wanted ones are there."""
        facts: dict[str, Any] = {}
        study = study and self.prepared(study, compute)
        for scene in self.scenes_for(study, settings) if study or not self.presets else ():
            if scene.name != settings.scene and (wanted is None or set(wanted) - facts.keys()):
                with suppress(DataError):
                    facts = {**scene.draw(study, replace(settings, frame=LAST_FRAME), compute).facts, **facts}
        return facts

    def rewinding(self, scene: str) -> tuple[str, ...]:
        """Return all the settings whose change starts a scene's steps over."""
        own = self.scene(scene).rewound_by
        return (*own, *SOURCE_SETTINGS, *PLOT_SETTINGS) if own else ()

    def reset_by(self, changed: Collection[str], scene: str) -> set[str]:
        """Return the settings that lose their meaning when the ``changed`` ones change."""
        causes = {name: rule.reset_by for name, rule in rules_of(self.settings).items()}
        causes["frame"] = (*self.rewinding(scene), "data", "upload")
        return {name for name in causes if not set(causes[name]).isdisjoint(changed)}


def class_problem(study: Study, at_least: int = 2) -> str:
    """Say why no classifier can be tested on the data, or nothing if it has two classes of enough bags."""
    counts = [int((study.codes == code).sum()) for code in range(len(study.classes))]
    if not counts:
        return "The current data has no labels."
    if len(counts) == 1:
        return f"All bags belong to one class, “{study.styles[0].name}”."
    if min(counts) < at_least:
        rarest = study.styles[counts.index(min(counts))].name
        return f"The class “{rarest}” has only {counted(min(counts), 'bag')}."
    return ""


def has_classes(study: Study, settings: Any) -> bool:
    """Tell whether a scene that tests a classifier applies. Among the examples it has its own."""
    return settings.is_example or not class_problem(study)


def need_classes(study: Study) -> None:
    """Refuse data from which nothing can be learned, for want of labels."""
    if problem := class_problem(study):
        advice = (
            " The Data page shows the classes, and lets you choose the label column." if study.private else ""
        )
        raise Unsuited(f"{problem} This page needs two classes with at least 2 bags each.{advice}")
