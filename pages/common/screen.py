"""What a scene returns, and what it hears of the visitor's clicks."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from milcore.io import table_to_csv
from pages.common.settings import Settings, index_of
from pages.drawing import Frame, Study


@dataclass(frozen=True)
class Pointer:
    """A click or a drag, in the coordinates of the axes under it."""

    x: float = 0
    y: float = 0
    figure: int = 0
    id: Any = None
    """What was picked or dragged. For a click on a drawing, the name of the axes."""
    continued: bool = False
    """Whether an earlier event of the same drag has been handled."""


Move: TypeAlias = Callable[[Any, Pointer], Settings]
"""A function from the current settings and an event to the new settings. It may raise a DataError."""


@dataclass(frozen=True)
class Download:
    """A file that is made only when the visitor asks for it."""

    label: str
    file_name: str
    content: Callable[[], bytes | str]


def csv_download(label: str, file_name: str, table: Callable[[], pd.DataFrame]) -> Download:
    """Offer a table as CSV, in which the users' text stays text."""
    return Download(label, file_name, lambda: table_to_csv(table()))


@dataclass(frozen=True)
class Screen:
    """Everything that a scene shows. The dashboard, the offline file and a notebook each present it."""

    frames: Sequence[Frame]
    facts: Mapping[str, Any] = field(default_factory=dict)
    """The key numbers, which lessons quote."""
    code: str = ""
    """Python that gives the facts under the same names. It may use ``data``, and ``bags`` for it scaled."""
    tables: Mapping[str, pd.DataFrame] = field(default_factory=dict)
    """Tables that are folded away under the picture, by their headings."""
    downloads: Sequence[Download] = ()
    remark: str = ""
    """One line on why the visitor's data shows little here."""
    caution: str = ""
    """Why the figures may mislead, in one line."""
    pace: float = 4
    """The seconds that Play spends on a frame."""
    columns: Sequence[float] | None = None
    """The relative widths of the layout's columns."""
    areas: Sequence[str] | None = None
    """The layout's rows, which name figures by position and the note as "side": ("0 1", "0 side")."""
    scrolls: bool = False
    """Whether the figures keep their own heights, in place of filling the window above a player."""
    editor: Mapping[str, Any] | None = None
    """The state of the drawing's buttons and table, which then stand beside the figure."""
    tools: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """The title and the explanation of each tool for what-if edits, which ``moves.what_if`` adds."""
    on_choose: Move | None = None
    """The move for a shape that has a ``choice``, which is the event's id. ``moves.choosing`` makes one."""
    on_pick: Move | None = None
    """The move for a click on a shape that has an id."""
    on_click: Move | None = None
    """The move for any other click on axes."""
    on_drag: Move | None = None
    on_lasso: Move | None = None
    """The move for a drawn loop, whose corners are the event's id."""
    on_command: Move | None = None
    """The move for a button of the editor, whose name and arguments are the event's id."""

    @property
    def has_picture(self) -> bool:
        """Whether any frame has a figure. A screen without one is its sentence and its tables."""
        return any(frame.figures for frame in self.frames)

    @property
    def moves(self) -> dict[str, Move]:
        """The moves that the screen has, by the kind of event."""
        return {name[3:]: move for name, move in vars(self).items() if name.startswith("on_") and move}

    def position(self, settings: Settings) -> int:
        """Return the index of the frame that the settings ask for."""
        return index_of(settings.frame, len(self.frames))


def pick_bag(settings: Any, event: Pointer) -> Settings:
    """Make the bag that was clicked, or the bag of the instance that was, the setting ``bag``."""
    return replace(settings, bag=int(np.ravel(event.id)[0]) + 1)


def pick_nearest_bag(study: Study) -> Move:
    """Return the move that picks a bag among instances so many that they are drawn as one shape."""

    def pick(settings: Any, event: Pointer) -> Settings:
        nearest = np.linalg.norm(study.xy - (event.x, event.y), axis=1).argmin()
        return replace(settings, bag=int(study.owners[nearest, 0]) + 1)

    return pick
