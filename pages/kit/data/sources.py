"""Where the current data comes from: a generator, a file in the picker, or the visitor's upload."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from milcore import datasets
from milcore.bags import BagSet
from milcore.io import SUFFIXES, read_bags
from pages.kit.computing.compute import compute
from pages.kit.data.generators import GENERATORS, Generator
from pages.kit.settings import view
from pages.kit.settings.controls import read_number

APP_FOLDER = Path(__file__).resolve().parents[3]
LARGEST_SEED = 999_999


@dataclass(frozen=True)
class Source:
    data: BagSet
    title: str
    code: str
    """Python that defines ``data``."""
    about: str = ""
    private: bool = False


def use_data(data: BagSet, title: str, code: str) -> None:
    """Make a visitor's own data current. It stays in their picker until they bring other data."""
    view.current().memory["upload"] = Source(data, title, code, private=True)
    view.change_data(data="upload")
    # Edits of the upload before this one would land on the wrong bags.
    if view.current().memory.get("edited", {}).get("data") == "upload":
        del view.current().memory["edited"]


def options() -> dict[str, str]:
    """Each data set's value in the URL, and its title."""
    upload = view.current().memory.get("upload")
    return {
        **({"upload": f"Yours: {upload.title}"} if upload else {}),
        **{name: generator.menu for name, generator in GENERATORS.items()},
        view.DRAWN: "Your drawing",
        **{name: f"{name.split(':')[0].title()}: {path.name}" for name, path in _files().items()},
    }


def load(name: str) -> Source:
    """The data set that ``options`` lists under this name. A drawing has none, being all edits."""
    if name == "upload":
        return view.current().memory["upload"]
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
    return Source(
        compute(None, "Generating bags", generator.make, **arguments),
        generator.title.format(**arguments),
        f"from {datasets.__name__} import {name}\n\n{variable} = {name}({call})",
        generator.about,
    )
