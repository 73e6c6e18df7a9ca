"""From settings to a study. The data comes from a generator, a listed file, or the visitor's upload."""

import inspect
import os
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from milcore import datasets
from milcore.bags import BagSet, DataError
from milcore.classes import plain_positive, positive_class
from milcore.evaluation import stratified_sample
from milcore.io import SUFFIXES, read_bags
from milcore.scaling import Scale, fit_scaling
from pages.common.compute import Compute
from pages.common.data import examples
from pages.common.data.draft import Draft
from pages.common.data.generators import GENERATORS, Generator
from pages.common.settings import Settings
from pages.drawing import Study
from pages.drawing.study import make_study

APP_FOLDER = Path(__file__).resolve().parents[3]
DRAWN, UPLOAD = "drawn", "upload"
"""The values of the setting ``data`` for the drawing that starts empty, and for the visitor's own file."""
_MOST_TRIED = 8
"""Among so many classes, a one-sided method tries each as the positive one."""


@dataclass(frozen=True)
class Source:
    """A data set with its name."""

    data: BagSet
    title: str
    code: str
    """Python that defines ``data``."""
    about: str = ""
    private: bool = False

    @property
    def key(self) -> str:
        return repr((self.data.fingerprint, self.title, self.code))


def load_source(settings: Settings, compute: Compute, upload: Source | None = None) -> Source | None:
    """Return the data set that the settings name. A drawing has none, since it is all edits."""
    if settings.data in GENERATORS:
        return generate(GENERATORS[settings.data], settings, compute)
    if settings.data == DRAWN:
        return None
    if settings.data == UPLOAD and upload:
        return upload
    if not (path := files().get(settings.data)):
        raise DataError(f"The data “{settings.data}” is not here.")
    data = compute(f"Reading {path.name}", _read, str(path), path.stat().st_mtime_ns)
    # The folder's place on the server is nothing for a visitor to know.
    shown = f"sample_data/{path.name}" if settings.data.startswith("sample:") else path.name
    return Source(data, path.name, f"from milcore import read_bags\n\ndata = read_bags({shown!r})")


def load_study(source: Source | None, settings: Settings, compute: Compute) -> Study | None:
    """Sample, edit, scale and project the source as the settings say. An empty drawing gives None."""
    if source and settings.sample and settings.sample < len(source.data):
        source = compute("Taking a sample", _sampled, source, settings.sample, settings.seed)
    unedited = source.data if source else None
    if source is None or settings.edits:
        draft = Draft(unedited, settings.edits)
        if not draft.bags:
            return None
        source = _edited(source, draft)
    classes = classes_on_offer(unedited, settings.edits)
    positive = next((label for label in classes if str(label) == settings.positive), None)
    is_open = positive is None and 2 <= len(classes) <= _MOST_TRIED and plain_positive(classes) is None
    if positive is None and classes:
        positive = positive_class(classes) if len(classes) > 1 else 1 if classes == [1] else None
    axes = _axes(settings, source.data.n_features)
    known = {"seed": settings.seed, "is_positive_open": is_open}
    return compute("Preparing the data", _build, source, unedited, settings.scale, axes, positive, **known)


def classes_on_offer(unedited: BagSet | None, edits: str) -> list[Any]:
    """Return the labels from which the positive class can be chosen."""
    if unedited is None or edits:
        return Draft(unedited, edits).classes_to_choose_from()
    return [] if unedited.labels is None else np.unique(unedited.labels).tolist()


def generate(generator: Generator, settings: Settings, compute: Compute, variable: str = "data") -> Source:
    """Draw from a generator with the settings' parameters and seed. The code defines ``variable``."""
    arguments: dict[str, Any] = {each.argument: each.value(settings) for each in generator.settings}
    arguments |= generator.fixed
    if "random_state" in inspect.signature(generator.make).parameters:
        arguments["random_state"] = settings.seed
    name = generator.make.__name__
    call = ", ".join(f"{argument}={value!r}" for argument, value in arguments.items())
    definition = f"from {datasets.__name__} import {name}"
    if not hasattr(datasets, name):
        definition = f"{examples.IMPORTS}\n\n{inspect.getsource(generator.make)}"
    return Source(
        compute("Generating bags", generator.make, **arguments),
        generator.title.format(**arguments),
        f"{definition}\n\n{variable} = {name}({call})",
        generator.about,
    )


def files() -> dict[str, Path]:
    """List the files that can be opened, so that a link cannot name any other path."""
    folders = {"file": os.environ.get("MILCORE_DATA"), "sample": APP_FOLDER / "sample_data"}
    return {
        f"{kind}:{path.name}": path
        for kind, folder in folders.items()
        if folder
        for path in sorted(Path(folder).glob("[!.~]*"))
        if path.suffix.lower() in SUFFIXES or (path.is_dir() and kind == "sample")
    }


def _read(path: str, _changed_at: int) -> BagSet:
    return read_bags(path)


def _sampled(source: Source, size: int, seed: int) -> Source:
    code = f"""from milcore.evaluation import stratified_sample
{source.code}
data = stratified_sample(data, {size}, {seed})"""
    return replace(
        source, data=stratified_sample(source.data, size, seed), title=f"{source.title}, a sample", code=code
    )


def _edited(source: Source | None, draft: Draft) -> Source:
    data = draft.to_data()
    if source is None:
        return Source(data, "Your drawing", draft.code(data, ""))
    return Source(data, f"{source.title}, edited", draft.code(data, source.code), private=source.private)


def _axes(settings: Settings, n_features: int) -> tuple[int, int] | None:
    """Return the indices of the two features to plot, or None for the principal components."""
    if n_features <= 2 or settings.x is None or not 1 <= settings.x <= n_features:
        return None
    others = [number for number in range(1, n_features + 1) if number != settings.x]
    return settings.x - 1, (settings.y if settings.y and settings.y in others else others[0]) - 1


def _build(
    source: Source,
    unedited: BagSet | None,
    scale: str,
    axes: tuple[int, int] | None,
    positive: Any,
    **known: Any,
) -> Study:
    kind: Scale = "standard" if scale == "standard" else None
    # This is decided before the edits, so that dragging an instance far away does not switch scaling on.
    if scale == "auto" and unedited is not None:
        kind = fit_scaling(unedited.bags).kind
    known |= {name: getattr(source, name) for name in ("title", "code", "about", "private")}
    return make_study(source.data, kind, axes, positive, unedited=unedited, **known)
