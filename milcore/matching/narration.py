"""A run of the Hungarian method in words, with its numbers, and as LaTeX."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from milcore.matching.hungarian import Step, plural

_TERMS_SHOWN = 8

PREAMBLE = "\\usepackage{amsmath,graphicx}\n\\usepackage[table]{xcolor}"

_SYMBOLS = str.maketrans(
    {
        **{character: "\\" + character for character in "&%$#_{}"},
        **{"\\": r"\textbackslash{}", "^": r"\^{}", "~": r"\~{}", "<": "$<$", ">": "$>$"},
        **{lowered: f"$_{digit}$" for digit, lowered in enumerate("₀₁₂₃₄₅₆₇₈₉")},
        **{"δ": r"$\delta$", "×": r"$\times$", "−": "$-$", "≈": r"$\approx$", "…": r"\dots{}"},
    }
)
_LEGEND = (
    "Grey cells lie under a line, and dark grey ones under two. Zeros are bold, the smallest uncovered value "
    "is underlined, and the chosen zeros are boxed. Padding is called w."
)


@dataclass(frozen=True, eq=False)
class Narration:
    """``shape`` is that of the costs before padding. Rows and columns go by the names given, or by number."""

    steps: Sequence[Step]
    shape: tuple[int, ...]
    row_names: Sequence[str] = ()
    column_names: Sequence[str] = ()

    @cached_property
    def decimals(self) -> int:
        """Count the costs' decimals, unless those are far more than it takes to tell them apart."""
        given = self.steps[0].matrix
        # The costs' differences are what the method works on, so they set the scale.
        cost, real = (each[np.isfinite(each)] for each in (given, given[: self.shape[0], : self.shape[1]]))
        scale = np.median(np.diff(np.unique(real))) * real.size if np.ptp(real) else np.abs(cost).max()
        rough = int(np.clip(2 - np.floor(np.log10(scale or 1)), 0, 300))
        return next((decimals for decimals in range(rough + 5) if not self._is_rounded_at(decimals)), rough)

    @cached_property
    def is_rounded(self) -> bool:
        return self._is_rounded_at(self.decimals)

    def _is_rounded_at(self, decimals: int) -> bool:
        costs = self.steps[0].matrix.ravel().tolist()
        return any(abs(round(cost, decimals) - cost) > 1e-14 * abs(cost) for cost in costs)

    def number(self, value: float) -> str:
        """Write all values to the same decimals, and only a true zero as 0."""
        decimals, exact = self.decimals, not self.is_rounded
        if value in (0, np.inf):
            return "×" if value else "0"
        text = f"{value:.{decimals}f}"
        if float(text) == 0:
            text = "0" if exact else np.format_float_positional(value, 1, fractional=False)
        elif decimals > 8 or abs(value) >= 1e16:
            text = f"{value:.6g}"
        elif exact and decimals:
            text = text.rstrip("0").rstrip(".")
        return text.replace("-", "−")

    def names(self, axis: int) -> list[str]:
        """Return the names of all rows (0) or columns (1). Padding is called w."""
        real = (self.row_names, self.column_names)[axis] or [str(i + 1) for i in range(self.shape[axis])]
        extra = len(self.steps[0].matrix) - len(real)
        return [*real, *(["w"] if extra == 1 else [f"w{i + 1}" for i in range(extra)])]

    def sentence(self, index: int) -> str:
        """Say what a step did. Rounded terms need not add up to the last digit, so their sums get ≈."""
        step, number = self.steps[index], self.number
        n, bound = len(step.matrix), self.number(step.lower_bound)
        makes_bound = f"{'≈' if self.is_rounded else '='} {bound}"
        if step.kind == "start":
            return self._start()
        before = self.steps[index - 1]
        if step.kind == "rows":
            terms = self.sum(step.subtracted)
            return f"Each row loses its minimum. Any pairing must pay at least {terms} {makes_bound}."
        if step.kind == "columns":
            if not any(step.subtracted):
                return f"Every column already has a zero, so nothing changes and the bound stays at {bound}."
            terms = self.sum([before.lower_bound, *filter(None, step.subtracted)])
            return f"Each column without a zero loses its minimum. The bound rises to {terms} {makes_bound}."
        if step.kind == "cover":
            return self._cover(step)
        if step.kind == "adjust":
            delta = number(step.delta or 0)
            added = " and add it where lines cross" if before.covered_rows and before.covered_cols else ""
            rise = f"{number(before.lower_bound)} + {delta} × ({n} − {before.n_lines}) {makes_bound}"
            return f"Subtract δ = {delta} from every uncovered cell{added}. The bound rises to {rise}."
        costs = self.sum([self.steps[0].matrix[pair] for pair in step.pairs])
        if step.kind == "assign":
            return f"Pick one zero in each row and column. Those cells first held {costs} {makes_bound}."
        proof = f"The pairing costs {bound}, which meets the bound, so none is cheaper."
        return (
            f"With the columns reordered, the zeros lie on the diagonal. {proof} {self.left_over()}".strip()
        )

    def _start(self) -> str:
        n_rows, n_columns = self.shape
        if n_rows == n_columns:
            return f"The {n_rows} × {n_columns} costs are square already, so they need no padding."
        side, other = ("row", "column") if n_rows < n_columns else ("column", "row")
        return (
            f"The {n_rows} × {n_columns} costs are padded with {_count(abs(n_rows - n_columns), side)} of "
            f"penalties w. A {other} that is paired with padding is left over, and pays w."
        )

    def _cover(self, step: Step) -> str:
        n, lines = len(step.matrix), _count(step.n_lines, "line")
        if step.delta is None:
            return f"It takes {lines} to cover the zeros, and n = {n}, so there is a full pairing of zeros."
        named = [
            f"{plural(side, len(chosen))} {', '.join(self.names(axis)[i] for i in chosen)}"
            for axis, (side, chosen) in enumerate([("row", step.covered_rows), ("column", step.covered_cols)])
            if chosen
        ]
        which = f" ({'; '.join(named)})" if step.n_lines <= _TERMS_SHOWN else ""
        return (
            f"{lines}{which} cover all zeros, fewer than n = {n}. "
            f"The smallest uncovered value is δ = {self.number(step.delta)}."
        )

    def left_over(self) -> str:
        step = self.steps[-1]
        alone = [self.names(0)[i] for i, j in step.pairs if j >= self.shape[1]]
        alone += [self.names(1)[j] for j in sorted(j for i, j in step.pairs if i >= self.shape[0])]
        if not alone:
            return ""
        side = "row" if self.shape[0] > self.shape[1] else "column"
        listed = ("" if self.row_names else f"{plural(side, len(alone))} ") + ", ".join(alone)
        return f"Left over: {listed if len(alone) <= _TERMS_SHOWN else _count(len(alone), side)}."

    def sum(self, values: Sequence[float]) -> str:
        terms = [f"({self.number(value)})" if value < 0 else self.number(value) for value in values]
        return " + ".join(terms if len(terms) <= _TERMS_SHOWN else [*terms[:3], "…", terms[-1]])


def _count(number: int, noun: str) -> str:
    return f"{number} {plural(noun, number)}"


def steps_to_latex(
    steps: Sequence[Step],
    shape: tuple[int, ...] | None = None,
    *,
    row_names: Sequence[str] = (),
    column_names: Sequence[str] = (),
    standalone: bool = True,
) -> str:
    r"""Write every step's sentence and matrix for pdflatex.

    Parameters
    ----------
    steps : sequence of Step
        A run, as from :func:`hungarian_steps`.
    shape : tuple of int, optional
        The shape of the costs before padding.
    row_names, column_names : sequence of str, optional
        By default rows and columns are numbered.
    standalone : bool
        False gives the body alone, which needs graphicx, and xcolor with its table option.

    Returns
    -------
    str
        The LaTeX source.

    Examples
    --------
    >>> from milcore.matching import hungarian_steps
    >>> steps_to_latex(hungarian_steps([[1, 2], [2, 4]])).count(r"\begin{tabular}")
    6
    """
    story = Narration(steps, shape or steps[0].matrix.shape, row_names, column_names)
    parts = [f"{_LEGEND} Values are rounded for display only." if story.is_rounded else _LEGEND]
    for index, step in enumerate(steps):
        parts.append(
            "\\medskip\\noindent\\begin{minipage}{\\linewidth}\n"
            f"\\textbf{{Step {index + 1}.}} {_text(story.sentence(index))}\n"
            f"\\begin{{center}}\n{_table(story, step)}\n\\end{{center}}\n\\end{{minipage}}"
        )
    body = "\n\n".join(parts)
    if not standalone:
        return body
    return (
        f"\\documentclass{{article}}\n{PREAMBLE}\n\\begin{{document}}\n"
        f"\\section*{{The Hungarian method}}\n{body}\n\\end{{document}}\n"
    )


def _table(story: Narration, step: Step) -> str:
    n, covered = len(step.matrix), step.times_covered
    order = step.assignment if step.kind == "permute" and step.assignment else range(n)

    def cell(row: int, column: int) -> str:
        value = step.matrix[row, column]
        text = r"\textbf{0}" if value == 0 else _text(story.number(value))
        if step.assignment and step.assignment[row] == column:
            text = rf"\fbox{{{text}}}"
        if step.kind == "cover" and not covered[row, column] and value == step.delta:
            text = rf"\underline{{{text}}}"
        return ("", r"\cellcolor{black!12}", r"\cellcolor{black!30}")[covered[row, column]] + text

    # The braces keep a name that starts with [ or * from being read as part of the line break before it.
    rows, columns = ([f"{{{_text(name)}}}" for name in story.names(axis)] for axis in (0, 1))
    lines = [" & ".join(["", *(columns[j] for j in order)]) + r" \\ \hline"]
    lines += [" & ".join([rows[i], *(cell(i, j) for j in order)]) + r" \\" for i in range(n)]
    table = "\n".join([rf"\begin{{tabular}}{{r|{'r' * n}}}", *lines, r"\end{tabular}"])
    return rf"\resizebox{{\ifdim\width>\linewidth\linewidth\else\width\fi}}{{!}}{{{table}}}"


def _text(text: str) -> str:
    return re.sub(r"\s+", " ", text).translate(_SYMBOLS)
