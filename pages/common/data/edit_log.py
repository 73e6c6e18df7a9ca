"""The text of an edit log, as links carry it. Every later release has to read this format.

A log is its version and its edits, joined by "~". An edit is a letter and numbers joined by "_". Bags,
instances and classes are positions, from 0, in the data as the edits before have left it.
"""

from dataclasses import dataclass

from milcore.bags import DataError

VERSION = "1"
MOST_EDITS = 5000
LARGEST_COORDINATE = 1e30

# Each letter's numbers: how many positions, then how many coordinates.
_SHAPES = {
    "n": (1, 2),  # A new bag: its class, and its first instance.
    "a": (1, 2),  # Add to a bag.
    "m": (2, 2),  # Move a bag's instance.
    "d": (2, 0),  # Delete a bag's instance. The bag goes with its last one.
    "b": (1, 0),  # Delete a bag.
    "l": (2, 0),  # Give a bag a class.
}
MISFIT = "This link's edits do not fit its data set."


@dataclass(frozen=True)
class Edit:
    kind: str
    positions: tuple[int, ...]
    point: tuple[float, ...] = ()


def write_log(edits: list[Edit]) -> str:
    """Write edits as the text of a link.

    >>> write_log([Edit("n", (1,), (2.5, -3.0)), Edit("l", (0, 0))])
    '1~n1_2.5_-3~l0_0'
    """

    def text(edit: Edit) -> str:
        numbers = [repr(float(value)).removesuffix(".0").replace("+", "") for value in edit.point]
        return edit.kind + "_".join([*map(str, edit.positions), *numbers])

    return "~".join([VERSION, *map(text, edits)]) if edits else ""


def read_log(log: str) -> list[Edit]:
    version, *entries = (log or VERSION).split("~", MOST_EDITS + 1)
    if version != VERSION:
        raise DataError("This link's edits are in a format that this version of milcore does not know.")
    if len(entries) > MOST_EDITS:
        raise DataError(
            f"A data set takes {MOST_EDITS:,} edits at most. Download it and upload it again to go on."
        )
    try:
        return [_read_edit(entry) for entry in entries]
    except (KeyError, ValueError):
        raise DataError(
            f"An edit is incomplete, or has a number that is not between ±{LARGEST_COORDINATE:g}."
        ) from None


def _read_edit(entry: str) -> Edit:
    (n_positions, n_coordinates), numbers = _SHAPES[entry[:1]], entry[1:].split("_")
    positions, point = tuple(map(int, numbers[:n_positions])), tuple(map(float, numbers[n_positions:]))
    whole = len(numbers) == n_positions + n_coordinates
    if not (whole and min(positions) >= 0 and all(abs(value) <= LARGEST_COORDINATE for value in point)):
        raise ValueError(entry)
    return Edit(entry[0], positions, point)
