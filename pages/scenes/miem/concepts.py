"""From strips of grey instances to concepts, and back to a summary vector for each bag."""

from markupsafe import Markup

from pages.drawing import Frame, Panel, drawing
from pages.drawing.glossary import term
from pages.drawing.text import counted, sentence, tinted
from pages.drawing.theme import FAINT, MUTED
from pages.scenes.miem.story import HEIGHT, MOST_STRIPS, Round, Story, heading

WIDTH = 590
_TOP, _ROW = 46, (HEIGHT - 50) / MOST_STRIPS


def concept_frames(story: Story, rounds: list[Round]) -> list[Frame]:
    (bag, instance), data = story.nouns, story.study.data
    hint, n_concepts = f"Click any {instance} to follow its {bag}.", len(story.styles)

    def frame(text: Markup, strips: Panel, plot: Panel, formula: str = "", hint: str = "") -> Frame:
        picture = drawing([strips, plot], f"The {bag}s as strips, and their {instance}s in one plot")
        return Frame(text, [picture], formula=formula, hint=hint)

    def plot(stage: Round | None, words: str, prefix: str = "") -> Panel:
        return heading(story.plot(WIDTH, stage, prefix), "plot title", words)

    waiting = Panel(WIDTH, HEIGHT)
    story.axes(WIDTH).draw(waiting, "plot", story.study.rulers)
    waiting.text("question", (WIDTH / 2 + 24, HEIGHT / 2), f"Which {bag}s belong together?", 28, MUTED)
    told = "Here are {}, each a strip of {}s. Nobody has said what any of them is about. "
    opening = sentence(told + "Can they be sorted into kinds?", counted(len(data), bag), instance)
    pooled = sentence(
        "First forget the {}s. All {} go into one plot, where similar ones lie close together.",
        bag,
        counted(int(data.sizes.sum()), instance),
    )
    emptied = _strips(story, grey=True)
    if story.has_cells:
        emptied.shapes = [shape for shape in emptied.shapes if not shape["key"].startswith("instance")]
    frames = [
        frame(opening, _strips(story, grey=True), waiting),
        frame(pooled, emptied, plot(None, f"All {instance}s in one plot"), hint=hint),
    ]
    for before, stage in zip([None, *rounds], rounds, strict=False):
        title = f"After round {stage.number}" if stage.number else "A first guess"
        is_last = stage is rounds[-1]
        text = _round_sentence(story, before, stage, is_last)
        frames.append(frame(text, emptied, plot(stage, title)))
    found = plot(story.last, f"{instance.capitalize()}s form {counted(n_concepts, 'concept')}", "copy ")
    back = sentence("Each {} goes back to its {}, in the colour of its likeliest concept.", instance, bag)
    counts = story.counts(story.bag)
    told = "Count the colours, and each {} becomes a {}: {} is ({}). "
    told += "Where two concepts share one {}, each counts a part."
    summed = sentence(told, bag, term("summary vector"), story.name, story.listed(counts), instance)
    vector = r",\ ".join(
        tinted(count, style.colour) for count, style in zip(counts, story.styles, strict=True)
    )
    formula = (
        r"\underset{\text{count}}{n_k} = \textstyle\sum_x "
        r"\underset{x\text{'s part in concept }k}{P(k \mid x)}"
        rf"\qquad n = ({vector})"
    )
    return [
        *frames,
        frame(back, _strips(story, tidy=False), found),
        frame(summed, _strips(story, vectors=True), found, formula),
    ]


def _round_sentence(story: Story, before: Round | None, stage: Round, is_last: bool) -> Markup:
    instance, n_concepts = story.nouns[1], len(story.styles)
    if is_last:
        names = sentence(": {}", story.listed()) if n_concepts <= 6 else ""
        told = "After {} the fit has settled. Each ellipse is a {}, a kind of {}{}."
        return sentence(told, counted(stage.number, "round"), term("concept"), instance, names)
    if before is None:
        told = "A first guess puts {} over them. Each {} takes the colour of the one that explains it best."
        told += (
            ""
            if story.styles[0].name == "concept 1"
            else " The names are for us: the method never sees them."
        )
        return sentence(told, counted(n_concepts, "ellipse"), instance)
    changed = int((before.memberships.argmax(axis=1) != stage.memberships.argmax(axis=1)).sum())
    told = (
        "<b>Round {}.</b> Each ellipse moves to fit its {}s, and they choose again. Since the last picture, "
    )
    return sentence(
        told + "{} changed colour.", stage.number, instance, f"{changed:,}" if changed else "none"
    )


def _strips(story: Story, grey: bool = False, tidy: bool = True, vectors: bool = False) -> Panel:
    total, shown, noun = len(story.study.data), story.strips, story.nouns[0]
    title = counted(total, noun) if total == len(shown) else f"{len(shown)} of the {total:,} {noun}s"
    panel = heading(Panel(WIDTH, HEIGHT), "strips title", title, 20)
    n_concepts = len(story.styles)
    column = min(76, 290 / n_concepts)
    left = WIDTH - 10 - column * n_concepts
    for row, bag in enumerate(shown):
        top = _TOP + row * _ROW
        story.draw_strip(panel, bag, (10, top, left - 20, _ROW - 2), grey, tidy)
        for k, count in enumerate(story.counts(bag) if vectors else []):
            at, colour = (left + column * (k + 0.5), top + _ROW / 2 - 1), story.styles[k].colour
            size = min(20, 1.7 * column / max(len(count), 3))
            ink = FAINT if count == "0" else colour
            panel.text(f"count {bag} {k}", at, count, size, ink, bold=True, origin=(120, at[1]))
    for k, style in enumerate(story.styles if vectors else []):
        name = style.name if column > 70 else style.name.removeprefix("concept ")
        panel.text(
            f"column {k}", (left + column * (k + 0.5), 32), name, 16, style.colour, bold=True, room=column - 4
        )
    return panel
