"""The data sets on offer, which ``generators.toml`` lists with the sliders of each."""

import tomllib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from milcore import datasets
from milcore.bags import BagSet
from pages.common.data import examples
from pages.common.settings import Settings


@dataclass(frozen=True)
class Setting:
    """A slider for one argument of a generator."""

    name: str
    """In the URL."""
    argument: str
    label: str
    low: Any
    high: Any
    default: Any
    step: Any = 1

    def value(self, settings: Settings) -> Any:
        """Return what the settings ask for, within this generator's bounds."""
        asked = getattr(settings, self.name)
        return self.default if asked is None else min(max(asked, self.low), self.high)


@dataclass(frozen=True)
class Generator:
    """A function that makes or loads a data set, and how the pages present it."""

    title: str
    """Formatted with the arguments."""
    menu: str
    make: Callable[..., BagSet]
    about: str
    settings: tuple[Setting, ...]
    fixed: dict[str, Any] = field(default_factory=dict)
    is_real: bool = False


def _generator(make: str, sliders: Mapping[str, Any] = {}, **described: Any) -> Generator:
    settings = tuple(Setting(name, *slider) for name, slider in sliders.items())
    return Generator(
        make=getattr(datasets, make, None) or getattr(examples, make), settings=settings, **described
    )


_ENTRIES = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
GENERATORS = {name: _generator(**entry) for name, entry in _ENTRIES.items()}
REAL = [name for name, generator in GENERATORS.items() if generator.is_real]
"""The data sets that nobody made up."""
