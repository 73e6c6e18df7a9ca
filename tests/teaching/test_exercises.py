import itertools
import math
import re
from xml.etree import ElementTree

import numpy as np
import pytest
from scipy.stats import binom

from milcore import DataError
from milcore.classify import EMDD
from milcore.classify.nldd import TrainingBags
from milcore.distances import DISTANCES
from milcore.matching import parse_matrix
from pages.scenes.exercises import TASKS, make_exercise
from pages.scenes.exercises.emdd import emdd_setting
from pages.scenes.exercises.miem import miem_setting
from pages.scenes.exercises.sheet import printable_sheet
from pages.scenes.exercises.typed import read_number

SEEDS = range(15)


def questions(task, seed, *ground):
    return {question.name: question for question in make_exercise(task, seed, *ground).questions}


@pytest.mark.parametrize(
    ("text", "value"),
    [
        *[
            (text, 2 / 3)
            for text in ("2/3", " 2 / 3 ", "0.67", "0,667", ".67", "0.666", "67%", "66,7 %", "⅔")
        ],
        *[(text, 4.25) for text in ("4.25", "4,3", "4.2", "17/4", "8,5/2", "4 1/4", "4¼", "= 4.250", "≈4.3")],
        *[(text, 13**0.5) for text in ("√13", "sqrt(13)", "3.6")],
        *[(text, math.exp(-4.25)) for text in ("exp(-4.25)", "e^−4,25", "0.014", "1.4e-2")],
        ("12", 12),
        ("22", 22.32),
        *[(text, 8**0.5) for text in ("2√2", "2*sqrt(2)", "sqrt(8)", "4√2/2")],
    ],
)
def test_numbers_are_accepted_as_people_type_them(text, value):
    assert read_number(text).agrees_with(value, 0.002)


@pytest.mark.parametrize(
    ("text", "value"),
    [("4", 4.25), ("12.0", 12.4), ("0.7", 2 / 3), ("0.65", 2 / 3), ("4.30", 4.25), ("0.0", 0.004), ("-3", 3)],
)
def test_coarse_or_wrong_numbers_are_not(text, value):
    assert not read_number(text).agrees_with(value, 0.002)


@pytest.mark.parametrize(
    "text", ["", "four", "1/0", "1.2.3", "nan", "inf", "√-1", "exp(1e9)", "1e999", "2**9"]
)
def test_what_is_no_number_gets_a_message(text):
    with pytest.raises(DataError):
        read_number(text)


@pytest.mark.parametrize("task", TASKS)
def test_a_seed_decides_the_exercise_and_its_solutions_are_right(task):
    def written(seed):
        return printable_sheet([make_exercise.__wrapped__(task, seed)], 0)

    assert written(1) == written(1) != written(2)
    for seed in SEEDS:
        for question in make_exercise(task, seed).questions:
            assert question.fault(*question.solution) is None


@pytest.mark.parametrize(("ground", "order"), [("manhattan", 1), ("euclidean", 2)])
def test_distances_worked_from_the_printed_numbers_are_right_and_fit_no_other_question(ground, order):
    for seed in SEEDS:
        exercise = make_exercise("distances", seed, ground)
        points = np.array(re.findall(r"\((\d),\s(\d)\)", exercise.given), dtype=float)
        a, b = points[:4], points[4:]
        d = np.linalg.norm(a[:, None] - b, order, axis=2)
        asked = questions("distances", seed, ground)
        penalty = int(re.search(r"w = (\d+)", asked["Matching"].prompt)[1])
        there, back = np.sort(d.min(axis=1)), np.sort(d.min(axis=0))
        by_hand = {
            "minmin": d.min(),
            "meanmin": (there.mean() + back.mean()) / 2,
            "hausdorff": max(there[-1], back[-1]),
            "meanmean": d.mean(),
            "centroid": np.linalg.norm(a.mean(axis=0) - b.mean(axis=0), order),
            "matching": min(d[i, 0] + d[j, 1] for i, j in itertools.permutations(range(4), 2)) + 2 * penalty,
            "dial": (there[:2].mean() + back[0]) / 2,
            "emd": min(d[range(4), to].mean() for to in itertools.permutations([0, 0, 1, 1])),
        }
        assert by_hand.keys() == DISTANCES.keys()
        for (name, value), other in itertools.product(by_hand.items(), DISTANCES.values()):
            assert (asked[other.title].fault(f"{value:#.3g}") is None) == (name == other.name)


def test_every_minimal_cover_is_right_and_no_other_choice_of_lines():
    subsets = [list(lines) for size in range(5) for lines in itertools.combinations(range(4), size)]
    had_a_choice = False
    for seed in SEEDS:
        _, columns, cover, *_ = make_exercise("hungarian", seed).questions
        zeros = np.argwhere(parse_matrix(columns.solution[0]) == 0)
        tried = [(r, c) for r in subsets for c in subsets if r or c]
        covers = [(r, c) for r, c in tried if all(i in r or j in c for i, j in zeros)]
        minimal = [(r, c) for r, c in covers if len(r + c) == min(len(r + c) for r, c in covers)]
        assert [lines for lines in tried if cover.fault(*lines) is None] == minimal
        had_a_choice |= len(minimal) > 1
    assert had_a_choice


def test_two_significant_digits_are_always_enough():
    for task, seed in itertools.product(("distances", "emdd", "miem"), SEEDS):
        for question in make_exercise(task, seed).questions:
            if question.kind == "number":
                value = float(question.solution[0])
                assert any(question.fault(f"{value * nudge:#.2g}") is None for nudge in (0.9995, 1.0005))


def test_the_run_goes_on_from_the_students_own_cover():
    usual, own = (
        make_exercise("hungarian", 1, covers=covers).questions for covers in ((), ((3, (2,), (0, 3)),))
    )
    matrix = parse_matrix(usual[1].solution[0])
    lines = np.isin(range(4), [2])[:, None].astype(int) + np.isin(range(4), [0, 3])
    adjusted = str((matrix + (lines - 1) * matrix[lines == 0].min()).tolist())
    assert own[3].fault(adjusted) is None and usual[3].fault(adjusted)
    assert all(question.fault(*question.solution) is None for question in own)
    assert own[-1].solution == usual[-1].solution


def test_exactly_the_cheapest_pairings_are_right():
    for seed in SEEDS:
        asked = questions("hungarian", seed)
        cost = parse_matrix(asked["Rows"].values["initial"])
        totals = {to: cost[range(4), to].sum() for to in itertools.permutations(range(4))}
        cheapest = {to for to, total in totals.items() if total == min(totals.values())}
        assert {
            to for to in itertools.product(range(4), repeat=4) if not asked["Pair"].fault(*to)
        } == cheapest
        assert asked["Cost"].fault(str(min(totals.values()))) is None


def test_a_wrong_matrix_is_told_its_first_wrong_cell():
    rows = questions("hungarian", 1)["Rows"]
    matrix = parse_matrix(rows.solution[0])
    matrix[2, 1] += 1
    assert rows.fault(str(matrix.tolist())).startswith("Look again at row 3, column 2.")
    with pytest.raises(DataError, match="4 rows of 4"):
        rows.fault("1 2\n3 4")


def test_emdd_answers_are_those_of_its_trace_and_of_the_formula():
    for seed in SEEDS:
        bags, h, s = emdd_setting(seed)
        asked = questions("emdd", seed)
        start, e_step, *_ = EMDD(max_iter=1)._run(TrainingBags.of(list(bags), np.arange(4) < 2), h, s)
        p = np.exp(-((s * (bags - h)) ** 2).sum(axis=2))
        assert tuple(asked["E-step"].solution) == tuple(e_step.chosen) == tuple(p.argmax(axis=1))
        assert asked["E-step"].fault(*(e_step.chosen + np.array([0, 0, 0, 1])) % 3)
        assert asked["Score"].fault(f"{p[0].max():.3g}") is None
        assert start.nldd == pytest.approx(-np.log([*p[:2].max(axis=1), *(1 - p[2:].max(axis=1))]).sum())
        assert asked["NLDD"].fault(f"{start.nldd:.3g}") is None


def test_the_posterior_survives_rounding_on_the_way_but_not_a_forgotten_prior():
    for seed in SEEDS:
        model, summary = miem_setting(seed)
        asked = questions("miem", seed)
        size = binom.pmf(summary.sum(), 4, model.size_rates)
        concepts = (model.concept_distributions**summary).prod(axis=1)
        assert asked["Size"].fault(f"{size[0]:.3g}") is None
        assert asked["Concepts"].fault(f"{concepts[0]:.3g}") is None
        joint = np.array([float(f"{value:.3g}") for value in model.weights * size * concepts])
        assert asked["Posterior"].fault(f"{joint[0]}/{joint.sum()}") is None
        if model.weights[0] != 0.5:
            assert asked["Posterior"].fault(f"{(size * concepts)[0] / (size @ concepts):.3g}")


def test_the_sheet_stands_alone_and_keeps_solutions_apart():
    exercises = [make_exercise(task, 3) for task in TASKS]
    sheet = printable_sheet(exercises, 3)
    tasks, solutions = sheet.split('<div class="solutions">')
    assert not re.search(r"<script|<link|<img|src=|href=|url\(|\bnan\b", sheet)
    for exercise in exercises:
        assert exercise.given in tasks
        for question in exercise.questions:
            assert question.working in solutions and question.working not in tasks
    for picture in re.findall(r"<svg.*?</svg>", sheet):
        assert len(ElementTree.fromstring(picture)) > 5
    assert printable_sheet(exercises, 3, solutions=False) == tasks + "</html>"
