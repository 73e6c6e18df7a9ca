"""The sketch of a molecule in one of its shapes."""

from collections.abc import Sequence

import numpy as np

from pages.drawing.shapes import Panel
from pages.drawing.theme import INSTANCE


def draw_molecule(
    panel: Panel, key: str, bends: Sequence[float], middle: Sequence[float], opacity: float = 1
) -> None:
    """Draw a chain of atoms that turns by these angles."""
    headings = np.cumsum([0, *bends])
    headings -= headings.mean()
    atoms = np.vstack([[0, 0], 29 * np.column_stack([np.cos(headings), np.sin(headings)]).cumsum(axis=0)])
    atoms += middle - atoms.mean(axis=0)
    panel.path(key, atoms, INSTANCE, 4, opacity=opacity)
    for position, atom in enumerate(atoms):
        panel.dot(f"{key} {position}", atom, 10, INSTANCE, opacity=opacity)
