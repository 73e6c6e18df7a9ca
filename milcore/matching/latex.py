"""A run of the Hungarian method as LaTeX."""

import re
from collections.abc import Sequence

from milcore.matching.hungarian import Step
from milcore.matching.narration import Narration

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


def steps_to_latex(
    steps: Sequence[Step],
    shape: tuple[int, ...] | None = None,
    *,
    row_names: Sequence[str] = (),
    column_names: Sequence[str] = (),
    standalone: bool = True,
) -> str:
    r"""Every step's sentence and matrix, as a document for pdflatex. ``shape`` is that before padding.

    Without ``standalone`` it is the body alone, which needs graphicx and xcolor with its table option.

    >>> from milcore.matching import hungarian_steps
    >>> steps_to_latex(hungarian_steps([[1, 2], [2, 4]])).count(r"\begin{tabular}")
    6
    """
    story = Narration(steps, shape or steps[0].matrix.shape, row_names, column_names)
    parts = [_LEGEND + " Values are rounded for display only." * story.is_rounded]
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
