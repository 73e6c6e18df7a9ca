"""What EM-DD looks for, and how it rates a guess."""

from milcore.classify import ConceptStep
from pages.drawing.concept.plot import TALL, Plot, is_lettered, opening_frames, side_words
from pages.drawing.concept.rows import ledger
from pages.drawing.concept.shape import NLDD_FORMULA, choices, draw_choices, draw_concept, p_formula
from pages.drawing.figure import Frame
from pages.drawing.glossary import term
from pages.drawing.shapes import Panel, drawing
from pages.drawing.study import Study
from pages.drawing.text import coloured, sentence, tinted
from pages.drawing.theme import INDIGO, INK, MUTED, NEGATIVE, POSITIVE

_WIDTH = 560


def question_frames(study: Study, around: Study, guess: ConceptStep) -> list[Frame]:
    plot, (positive, other) = Plot.of(study, around), side_words(study)
    orange, blue = coloured("orange", POSITIVE), coloured("blue", NEGATIVE)
    asked = "Where do all {} letters meet, with no {} one?"
    if not is_lettered(study):
        asked = "Where does every {} bag have a point, and no {} bag?"
    chosen, p, penalties = choices(study, guess)
    shaded = plot.panel()
    draw_concept(shaded, plot, guess, drag=True)
    linked = shaded.copy()
    plot.draw_bags(shaded, drag=True)
    draw_choices(linked, plot, guess.h, chosen)
    parts = [f"{penalties[bags].sum():.2f}" for bags in (study.is_positive, ~study.is_positive)]
    summed = f"{tinted(parts[0], POSITIVE)} + {tinted(parts[1], NEGATIVE)} = {guess.nldd:.2f}"
    return [
        *opening_frames(plot, sentence(asked, orange, blue)),
        Frame(
            sentence(
                "Guess a place for that {}, and call it {}. The {} says how well an instance fits it.",
                term("concept"),
                coloured("★ h", INDIGO),
                coloured("shade p", INDIGO),
            ),
            [drawing([shaded, _key()], "A guess at the concept")],
            formula=p_formula(guess),
            hint="Drag the star. The ring takes the size that suits it.",
        ),
        Frame(
            sentence(
                "One instance is enough, so only a bag's <b>best p</b> counts. It should be near 1 "
                "in every {} bag, and near 0 in every {} bag.",
                positive,
                other,
            ),
            [drawing([linked, ledger(study, p, None, _WIDTH)], "Each bag's best instance")],
            formula=p_formula(guess),
            hint="Drag the star. The ring takes the size that suits it.",
        ),
        Frame(
            sentence(
                "A short {} bar costs a penalty, and so does a long {} one. Their sum is the {} "
                "(negative log diverse density). <b>Where is it lowest?</b>",
                orange,
                blue,
                term("NLDD"),
            ),
            [drawing([linked, ledger(study, p, penalties, _WIDTH)], "Each bag's penalty, and their sum")],
            formula=f"{NLDD_FORMULA} = {summed}",
            hint="Drag the star to find out.",
        ),
    ]


def _key() -> Panel:
    panel = Panel(_WIDTH, TALL)
    for row, (value, where) in enumerate([("1", "at the star"), ("½", "on the ring"), ("0", "far away")]):
        panel.text(
            f"p is {row}", (60, 140 + 70 * row), f"p {'=≈'[row == 2]} {value}", 30, INDIGO, "start", bold=True
        )
        panel.text(f"p where {row}", (160, 140 + 70 * row), where, 24, INK, "start")
    panel.text(
        "p reach", (60, 350), "The formula's two factors set the ring's width and height.", 19, MUTED, "start"
    )
    return panel
