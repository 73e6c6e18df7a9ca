"""A sheet to print: the exercises first, then their worked solutions on pages of their own."""

from collections.abc import Sequence
from string import ascii_lowercase

from markupsafe import Markup

from pages.drawing import Panel
from pages.drawing.svg import to_svg
from pages.drawing.text import sentence
from pages.scenes.exercises.parts import Exercise

_STYLE = Markup("""
@page { margin: 16mm; }
body { max-width: 178mm; margin: 0 auto; font: 10.5pt/1.4 system-ui, sans-serif; }
h1 { display: flex; justify-content: space-between; align-items: baseline; font-size: 16pt; }
h1 small { font-size: 10.5pt; font-weight: 400; }
h2 { margin: 5mm 0 1mm; font-size: 12.5pt; border-bottom: 1px solid #999; break-after: avoid; }
p, ol { margin: 1.2mm 0; }
ol { padding-left: 6mm; list-style: lower-alpha; }
li { margin-bottom: 2mm; }
section, .beside { break-inside: avoid; }
.beside { display: grid; grid-template-columns: 1fr minmax(0, 66mm); gap: 5mm; }
.solutions { break-before: page; }
.solutions .beside { grid-template-columns: 1fr minmax(0, 46mm); margin-top: 2mm; }
svg { display: block; width: 100%; }
table { margin: 1.5mm 0; border-collapse: collapse; }
th, td { padding: 0.4mm 2.2mm; text-align: center; border: 1px solid #bbb; }
th { white-space: nowrap; }
table { font-size: 9pt; }
.beside > :has(+ :empty) { grid-column: span 2; }
.blanks { display: grid; grid-template-columns: repeat(2, max-content); gap: 1mm 6mm; }
.blanks td { width: 4.5mm; height: 6mm; }
.blanks th { font-size: 8pt; font-weight: 400; border: 0; }
@media screen { body { padding: 5mm; } .solutions { margin-top: 20mm; } }
""")
_PAGE = """<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<title>Multi-instance data: sheet {seed}</title><style>{style}</style>
<h1>Multi-instance data: exercises <small>Sheet {seed}. Name: ____________________</small></h1>
<p>Give numbers as fractions, or to three significant digits.</p>{tasks}{solutions}</html>"""


def printable_sheet(exercises: Sequence[Exercise], seed: int, solutions: bool = True) -> str:
    """Write one HTML file that loads nothing."""
    tasks = Markup().join(_task(number, exercise) for number, exercise in enumerate(exercises, 1))
    worked = sentence(
        '<div class="solutions"><h1>Worked solutions <small>Sheet {}</small></h1>{}</div>',
        seed,
        Markup().join(_solution(number, exercise) for number, exercise in enumerate(exercises, 1)),
    )
    return str(sentence(_PAGE, seed=seed, style=_STYLE, tasks=tasks, solutions=worked if solutions else ""))


def _beside(text: Markup, figures: Sequence[Panel]) -> Markup:
    return sentence(
        '<div class="beside"><div>{}</div><div>{}</div></div>', text, Markup().join(map(to_svg, figures))
    )


def _task(number: int, exercise: Exercise) -> Markup:
    prompts = Markup().join(sentence("<li>{}</li>", question.prompt) for question in exercise.questions)
    text = exercise.given + (exercise.on_paper or sentence("<ol>{}</ol>", prompts))
    body = _beside(text, exercise.questions[0].figures)
    return sentence("<section><h2>{}. {}</h2>{}</section>", number, exercise.title, body)


def _solution(number: int, exercise: Exercise) -> Markup:
    parts, previous = [], None
    for letter, question in zip(ascii_lowercase, exercise.questions, strict=False):
        name = sentence("<p><b>{}. {}</b></p>", letter, question.name)
        is_new = question.worked_figures is not previous and question.worked_figures is not question.figures
        parts.append(_beside(name + question.working, question.worked_figures if is_new else []))
        previous = question.worked_figures if is_new else previous
    return sentence("<h2>{}. {}</h2>{}", number, exercise.title, Markup().join(parts))
