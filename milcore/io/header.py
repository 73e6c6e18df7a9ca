"""Finding the header among the first rows of a sheet, below any titles and above any units."""

from collections.abc import Sequence
from statistics import median_high

from milcore.io.names import names_a_role
from milcore.io.numbers import is_number, is_word

Row = list[str]


def find_header(rows: Sequence[Row]) -> tuple[int | None, int]:
    """The positions of the header, if there is one, and of the first row of data.

    >>> find_header([["Tablets"], ["batch", "mass", "size"], ["", "mg", "mm"], ["A", "5", "3"]])
    (1, 3)
    """
    # pandas numbers the columns of a frame that has no names.
    top = rows[0][rows[0][0] == "" :]
    is_numbered = top == [str(j) for j in range(len(top))]
    if is_numbered and len(rows) > 1 and (len(top) > 3 or not "".join(rows[1]).isdigit()):
        return None, 1
    with_numbers = [row for row in rows if any(map(is_number, row))]
    if not with_numbers:
        widest = max(range(len(rows)), key=lambda i: len(rows[i]))
        return widest, widest + 1
    body = with_numbers[len(with_numbers) // 2 :][:20]
    width = median_high(map(len, body))
    numeric = [j for j in range(width) if 2 * sum(is_number(_cell(row, j)) for row in body) >= len(body)]

    def n_words(row: Row) -> int:
        return sum(is_word(_cell(row, j)) for j in numeric)

    def is_full(row: Row) -> bool:
        return 2 * sum(map(bool, row)) > width

    def is_data(row: Row) -> bool:
        numbers = sum(is_number(_cell(row, j)) for j in numeric)
        return numbers > n_words(row) and (is_full(row) or len(row) >= width)

    def has_role(i: int) -> bool:
        """This finds a header whose other names are numbers, as wavelengths are."""
        named = [j for j, cell in enumerate(rows[i]) if len(cell) < 30 and names_a_role(cell)]
        below = [row for row in rows[i + 1 : i + 4] if row != rows[i]]
        return any(all(_cell(row, j) != rows[i][j] for row in below) for j in named)

    first = next((i for i, row in enumerate(rows) if is_data(row)), len(rows) - 1)
    # A line such as "Bags, 92" above a narrow table looks like data, so look a little further.
    named = [i for i, row in enumerate(rows[: first + 4]) if is_full(row) and has_role(i)]
    named = [i for i in named if (i <= first or not is_data(rows[i])) and rows[i] not in rows[:i]]
    worded = [i for i, row in enumerate(rows[:first]) if is_full(row) and 2 * n_words(row) >= len(numeric)]
    if any(len(rows[i]) == width for i in worded):  # Then "sample" in a row of numbers is a bag's id.
        named = [i for i in named if not is_data(rows[i])]
    if not named and not worded:
        return None, next(i for i, row in enumerate(rows) if is_full(row) or i == first)
    header = max(named or worded, key=lambda i: (min(sum(map(bool, rows[i])), width), i))
    below = rows[header + 1] if header + 2 < len(rows) else ["0"]
    is_id = is_word(below[0]) and (n_words(below) < 2 or below[0] == rows[header + 2][0])
    has_units = not any(map(is_number, below)) and not is_id and (n_words(below) > 0 or "-" in below)
    return header, header + 1 + has_units


def _cell(row: Row, position: int) -> str:
    return row[position] if position < len(row) else ""
