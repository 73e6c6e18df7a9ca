"""Exercises from a seed. The scene is one question as it stands on paper; the dashboard adds the answers."""

from dataclasses import dataclass, replace
from typing import Annotated

from pages.common import Compute, Page, Scene, Screen, Settings
from pages.common.settings import LARGEST_SEED, Between, OneOf, ResetBy
from pages.drawing import Frame, drawing
from pages.drawing.text import sentence
from pages.scenes.exercises import TASKS, make_exercise
from pages.scenes.exercises.distances import ASKED, GROUND_RULES
from pages.scenes.exercises.parts import Exercise
from pages.scenes.exercises.sheet import printable_sheet


@dataclass(frozen=True)
class ExerciseSettings(Settings):
    """The settings of the Exercises page."""

    moves: Annotated[tuple[str, ...], ResetBy("task", "sheet", "part")] = ()
    task: Annotated[str, OneOf(TASKS)] = "distances"
    sheet: Annotated[int, Between(0, LARGEST_SEED)] = 1
    part: Annotated[int, ResetBy("task", "sheet")] = 1
    lengths: Annotated[str, OneOf(GROUND_RULES)] = "manhattan"
    ask: Annotated[tuple[str, ...], OneOf(ASKED)] = ASKED
    """The distances to ask for."""
    print: Annotated[tuple[str, ...], OneOf(TASKS)] = tuple(TASKS)
    """The topics on the printed sheet."""
    solutions: bool = True

    def asked(self, task: str, exercise: Exercise) -> list[int]:
        """Return the numbers of an exercise's questions that are on offer."""
        if task == "distances" and self.ask:
            return [part for part, name in enumerate(ASKED, 1) if name in self.ask]
        return list(range(1, len(exercise.questions) + 1))

    def open_part(self, exercise: Exercise) -> int:
        """Return the number of the question on screen."""
        return min(self.asked(self.task, exercise), key=lambda each: abs(each - self.part))


def question(_: None, settings: ExerciseSettings, __: Compute) -> Screen:
    """Show one question with its givens and its figures."""
    exercise = make_exercise(settings.task, settings.sheet, settings.lengths)
    asked = exercise.questions[settings.open_part(exercise) - 1]
    givens = sentence('<div class="mil-work">{}</div>', exercise.given)
    return Screen([Frame(asked.prompt, [drawing(asked.figures, asked.name)], note=givens)], columns=(3, 2))


def sheet(settings: ExerciseSettings) -> str:
    """Return the printable sheet of the chosen topics."""
    exercises = []
    for task in settings.print:
        whole = make_exercise(task, settings.sheet, settings.lengths)
        exercises.append(
            replace(whole, questions=[whole.questions[part - 1] for part in settings.asked(task, whole)])
        )
    return printable_sheet(exercises, settings.sheet, settings.solutions)


PAGE = Page("Exercises", ExerciseSettings, scenes=[Scene("question", "The question", question)])
