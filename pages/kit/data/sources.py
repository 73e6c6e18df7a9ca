"""Where the current data comes from: a generator, a file in the picker, or the visitor's upload."""

import inspect
import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from milcore import datasets
from milcore.bags import BagSet
from milcore.io import SUFFIXES, read_bags
from pages.kit.computing.compute import compute
from pages.kit.data import examples
from pages.kit.data.generators import GENERATORS, Generator
from pages.kit.layout.sitemap import APP_FOLDER
from pages.kit.settings import view
from pages.kit.settings.controls import read_number

LARGEST_SEED = 999_999


@dataclass(frozen=True)
class Source:
    data: BagSet
    title: str
    code: str
    """Python that defines ``data``."""
    about: str = ""
    private: bool = False


@dataclass
class Uploads:
    by_name: dict[str, Source] = field(default_factory=dict)
    """The latest last. The setting ``upload`` names one, so that edits never land on another's bags."""


def use_data(data: BagSet, title: str, code: str) -> None:
    """Make a visitor's own data current. It stays in their picker until they bring other data."""
    name, uploads = data.fingerprint[:8], view.kept(Uploads)
    view.change_data(data="upload", upload=name)
    edited = {entry.get("upload") for entry in view.current().set_aside} - {name}
    uploads.by_name = {other: source for other, source in uploads.by_name.items() if other in edited}
    uploads.by_name[name] = Source(data, title, code, private=True)


def upload_name() -> str:
    """That of the upload which the view names, or else of the latest."""
    return view.get("upload") or next(reversed(view.kept(Uploads).by_name), "")


def upload() -> Source | None:
    return view.kept(Uploads).by_name.get(upload_name())


def options() -> dict[str, str]:
    """Each data set's value in the URL, and its title."""
    own = upload()
    return {
        **({"upload": f"Yours: {own.title}"} if own else {}),
        **{name: generator.menu for name, generator in GENERATORS.items()},
        view.DRAWN: "Your drawing",
        **{name: f"{name.split(':')[0].title()}: {path.name}" for name, path in _files().items()},
    }


def load(name: str) -> Source:
    """The data set that ``options`` lists under this name. A drawing has none, being all edits."""
    if name == "upload":
        return view.kept(Uploads).by_name[upload_name()]
    if name in GENERATORS:
        return generate(GENERATORS[name], seed())
    path = _files()[name]
    data = compute(None, f"Reading {path.name}", _read, str(path), path.stat().st_mtime_ns)
    # The folder's place on the server is nothing for a visitor to know.
    shown = f"sample_data/{path.name}" if name.startswith("sample:") else path.name
    return Source(data, path.name, f"from milcore import read_bags\n\ndata = read_bags({shown!r})")


def seed() -> int:
    return read_number("seed", 0, 0, LARGEST_SEED)


def _files() -> dict[str, Path]:
    """Only files listed here can be opened, so a link cannot name any other path."""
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


def generate(generator: Generator, random_state: int, variable: str = "data") -> Source:
    """A draw with the view's settings. Its code defines ``variable``."""
    arguments: dict[str, Any] = {
        setting.argument: read_number(setting.name, setting.default, setting.low, setting.high)
        for setting in generator.settings
    }
    arguments |= {**generator.fixed, "random_state": random_state}
    name = generator.make.__name__
    call = ", ".join(f"{argument}={value!r}" for argument, value in arguments.items())
    definition = f"from {datasets.__name__} import {name}"
    if not hasattr(datasets, name):
        definition = f"{examples.IMPORTS}\n\n{inspect.getsource(generator.make)}"
    return Source(
        compute(None, "Generating bags", generator.make, **arguments),
        generator.title.format(**arguments),
        f"{definition}\n\n{variable} = {name}({call})",
        generator.about,
    )
