"""Groups of similar instances: their profiles, and their share in each bag."""

from markupsafe import Markup

from milcore.evaluation.comparison import SIGNIFICANCE
from milcore.evaluation.differences import Populations
from pages.drawing import Frame, Panel, Study, drawing
from pages.drawing.text import sentence
from pages.drawing.theme import INK
from pages.scenes.explore.features import p_words
from pages.scenes.explore.instances import share_strips, share_words
from pages.scenes.explore.profiles import Profiles

_ROWS = 12


def population_sentence(study: Study, found: Populations, chosen: int) -> Markup:
    """Describe a population, and say whether its share differs by more than chance explains."""
    if len(found.table) == 1:
        return sentence("<b>The instances form one population:</b> no dip in their density divides them.")
    p_value, words = found.table.iloc[chosen].get("p_adjusted"), _profiles(study, found).words(chosen)
    first = f"The population that {'varies most between bags' if p_value is None else 'differs most'}"
    name = first if chosen == 0 and (p_value or 0) < SIGNIFICANCE else f"Population {chosen + 1}"
    told = sentence("{} is <b>{}</b>. {}", name, words, share_words(study, found.shares[:, chosen]))
    if p_value is None:
        return told + "."
    units = "bags" if study.data.groups is None else "groups of bags"
    told += f" (corrected p {p_words(p_value)}, counting {units})."
    if p_value < SIGNIFICANCE or chosen:
        return told if p_value < SIGNIFICANCE else told + " That may be chance."
    return sentence("<b>No population differs by more than chance explains.</b> {}", told)


def populations_frame(study: Study, found: Populations, chosen: int, bag: int) -> Frame:
    """List the populations, and show the chosen one's share of each bag."""
    table, shares, first = Panel(690), Panel(500), chosen // _ROWS * _ROWS
    profiles, rows = _profiles(study, found), {}
    for row, figures in enumerate(found.table[first : first + _ROWS].to_dict("records"), first):
        rows[row] = {"population": str(row + 1), "share": f"{figures['share']:.1%}"}
        rows[row] |= {"p": p_words(figures["p_adjusted"]).strip("=\u00a0")} if "p_adjusted" in figures else {}
    for row, box in zip(rows, profiles.draw(table, 440, rows, chosen), strict=True):
        outline, tip = INK if row == chosen else "none", profiles.words(row)
        table.box(f"row {row - first}", box, colour=outline, layer=1, id=("population", row), tip=tip)
    table.height = box[1] + box[3] + 4
    if len(rows) < len(found.table):
        table.notes.append(f"These are populations {first + 1} to {first + len(rows)} of {len(found.table)}.")
    shares.heading("shares", (10, 14), f"Population {chosen + 1} in each bag", 18)
    share_strips(study, found.shares[:, chosen]).draw(shares, (10, 34, 480, 370), bag)
    figure = drawing([table, shares] if len(found.table) > 1 else [table], "Profiles of the populations")
    hint = "Click a row." if len(found.table) > 1 else ""
    return Frame(population_sentence(study, found, chosen), [figure], hint=hint)


def _profiles(study: Study, found: Populations) -> Profiles:
    return Profiles(study, found.table.iloc[:, 1 : 1 + study.data.n_features].to_numpy(), found.profiles)
