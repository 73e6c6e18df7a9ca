import shutil
import subprocess
from itertools import permutations

import numpy as np
import pytest

from milcore import DataError
from milcore.matching import hungarian_steps, pad_to_square, parse_matrix, steps_to_latex
from milcore.matching.narration import Narration


@pytest.mark.parametrize(
    "text",
    [
        "1.5 2 -3\n4 5 60",
        "1.5,2,-3\r\n4,5,60\r\n",
        "  1.5 , 2,  −3,\n\n4, 5, 6e1",
        "1,5;2;-3\n4; 5 ;60;",
        "1,5\t2\t-3\n4\t5\t60,0",
        "1,5 2 -3\n4\u00a05 60",
        "[[1.5, 2, -3], [4, 5, 60]]",
        "[[1.5,2,-3],[4,5,60]]",
        "[[ 1.5  2.  -3. ]\n [ 4.   5.  60. ]]",
        "[1.5 2 -3; 4 5 60]",
        "[1.5 2 -3;\n\t4 5 60;]",
        "[1.5,2,-3;\n4,5,60]",
        "[\n\t[1.5, 2, -3],\n\t[4, 5, 60],\n]",
        "\t1.5\t2\t-3\t\r\n\t4\t5\t60\t\r\n\t\t\t\t",
        "1.5,2,-3;4,5,60",
        r"\begin{pmatrix} 1.5 & 2 & -3 \\ 4 & 5 & 60 \end{pmatrix}",
        "| 1.5 | 2 | -3 |\n| 4 | 5 | 60 |",
    ],
)
def test_a_matrix_is_read_as_people_type_it(text):
    assert parse_matrix(text).tolist() == [[1.5, 2, -3], [4, 5, 60]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (" \n", "empty"),
        ("1 2\n3", r"Row 2 .* \(1\) from row 1 \(2\)"),
        ("1 2\n3 y", "Row 2, column 2 holds 'y'"),
        ("1,200 950\n800 700", "1,200 could mean 1200 or 1.200"),
        ("1,200, 950\n1,100, 700", "could mean"),
        ("1" * 19_990 + "x", "not a finite number"),
        ("1,,2\n3,4,5", "Row 1, column 2 is empty"),
        ("\t2\t3\n4\t5\t", "Row 1, column 1 is empty"),
        ("1\t\t3\n4\t5\t\n\t8\t9", "Row 1, column 2 is empty"),
        ("1\t2\t\n\t5\t6", "Row 1, column 3 is empty"),
        ("1\t\n\t4", "Row 1, column 2 is empty"),
        (", 2, 3\n4, 5,", "Row 1, column 1 is empty"),
        (";2;3\n4;5;", "Row 1, column 1 is empty"),
        ("|  | 2 |\n| 3 |  |", "Row 1, column 1 is empty"),
        ("1 2\t3\n4 5\t6", "Row 1, column 1 holds '1 2'"),
        ("1 nan", "not a finite number"),
        ("1 1e999", "not a finite number"),
        ("1,000.5 2", "1,000 could mean"),
    ],
)
def test_a_typing_error_is_located(text, message):
    with pytest.raises(DataError, match=message):
        parse_matrix(text)


@pytest.mark.parametrize(
    ("text", "row"),
    [
        ("1,200 2,5", [1.2, 2.5]),
        ("0,125 950", [0.125, 950]),
        ("1,200", [1, 200]),
        ("1 200\t950\t-12\u00a0345,5", [1200, 950, -12345.5]),
        ("1 200, 950", [1200, 950]),
        ("1\u202f200 950", [1200, 950]),
        ("1 200 950", [1, 200, 950]),
        ("x 1 INF", [np.inf, 1, np.inf]),
    ],
)
def test_what_is_not_in_doubt_is_read(text, row):
    assert parse_matrix(text).tolist() == [row]


@pytest.mark.parametrize("seed", range(40))
def test_forbidden_pairs_are_avoided_or_no_assignment_exists(seed):
    rng = np.random.default_rng(seed)
    cost = np.where(rng.random((5, 5)) < 0.5, np.inf, rng.integers(0, 99, (5, 5)) / 10)
    best = min(cost[range(5), order].sum() for order in permutations(range(5)))
    if best == np.inf:
        with pytest.raises(DataError, match="No assignment exists"):
            hungarian_steps(cost)
    else:
        last = hungarian_steps(cost)[-1]
        assert last.lower_bound == pytest.approx(best) == cost[range(5), last.assignment].sum()


def test_sentences_hold_the_numbers():
    steps = hungarian_steps(pad_to_square([[0.1, 0.2], [0.2, 0.4], [0.3, 0.6]], 0.9))
    told = [Narration(steps, (3, 2)).sentence(index) for index in range(len(steps))]
    assert "padded with 1 column" in told[0]
    assert "0.1 + 0.2 + 0.3 = 0.6" in told[1]
    assert "0.6 + 0.1 + 0.6 = 1.3" in told[2]
    assert all(f"δ = {step.delta:.1f}" in text for step, text in zip(steps, told, strict=True) if step.delta)
    assert told[-1].endswith("costs 1.3, which meets the bound, so none is cheaper. Left over: row 3.")


@pytest.mark.parametrize("scale", [1e-30, 1e-3, 1, 1e5, 1e30])
def test_only_a_zero_is_written_as_zero(scale):
    steps = hungarian_steps(np.random.default_rng(0).random((12, 12)) * scale)
    story = Narration(steps, (12, 12))
    for value in np.unique([step.matrix for step in steps]):
        written = float(story.number(value).replace("−", "-"))
        assert (written == 0) == (value == 0)
        assert abs(written - value) <= scale / 100


def test_latex_shows_every_step_and_keeps_names_as_text():
    steps = hungarian_steps(pad_to_square([[1, 2, 3], [2, 4, 2 * np.pi]], 9))
    latex = steps_to_latex(steps, (2, 3), row_names=[r"\input{x}", "50%"])
    assert latex.isascii()
    assert latex.count(r"\begin{tabular}") == len(steps)
    assert latex.count(r"\fbox") == 6
    assert r"\input" not in latex
    assert r"50\%" in latex
    assert "documentclass" not in steps_to_latex(steps, standalone=False)


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_latex_compiles(tmp_path):
    cost = np.random.default_rng(0).normal(size=(14, 16))
    (tmp_path / "run.tex").write_text(steps_to_latex(hungarian_steps(pad_to_square(cost)), cost.shape))
    subprocess.run(["pdflatex", "-halt-on-error", "run.tex"], cwd=tmp_path, check=True, capture_output=True)
    assert "Overfull" not in (tmp_path / "run.log").read_text()
