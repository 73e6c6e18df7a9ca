"""The Hungarian method, step by step, on two bags or on a typed matrix."""

import streamlit as st

from milcore.distances import DISTANCES
from pages.kit.data.edits import undo_button
from pages.kit.layout.page import Presets, control_row, details, prose, start_page
from pages.kit.layout.takeaway import show_code
from pages.kit.settings import controls, view
from pages.kit.settings.distance_choice import choose_ground, choose_penalty, with_settings
from pages.parts.matching.results import LARGEST, choose_small_pair, step_through_bags, step_through_text

EXAMPLE = {"data": "concept", "m": 4, "a": 18, "b": 13}
PRESETS: Presets = {
    "Two unequal bags": EXAMPLE,
    "Size swamps position": {"data": "concept", "m": 6, "a": 4, "b": 31, "penalty": 150},
    "An exercise sheet": {**EXAMPLE, "costs": "typed"},
}
SHEET = "17  3  11  14\n17  10  8  6\n9  10  14  17\n2  18  11  7"


def start_over(matrix: str) -> None:
    view.update(matrix=matrix, step=None)


study = start_page("Matching", PRESETS)
with control_row():
    typed = controls.select("costs", "Costs", {"bags": "Bags", "typed": "Typed"}, buttons=True) == "typed"
    if typed:
        label = "One row a line. Ctrl + Enter applies it."
        text = controls.text_area("matrix", label, SHEET, start_over, height=132, width=420, max_chars=20_000)
        about = "What each cell of the padding holds, if the matrix is not square."
        penalty = controls.optional_number(
            "penalty", "Penalty w", 0.0, 1e15, placeholder="0", help=about, width=170
        )
    else:
        a, b = choose_small_pair(study)
        ground = choose_ground()
        choose_penalty(ground)
        undo_button()

if typed:
    step_through_text(text, penalty or 0)
    code = f"""
from milcore.matching import pad_to_square, parse_matrix
cost = pad_to_square(parse_matrix({text!r}), penalty={penalty or 0})"""
else:
    chosen, run = with_settings("matching", ground), st.container()
    with prose("rounding"):
        rounded = controls.toggle("round", "Round the costs first, so that every sum can be checked by hand")
    with run:
        story = step_through_bags(study, a, b, chosen, rounded)
        if story is None:
            st.info(f"Steps are shown for bags of up to {LARGEST} instances, so this is the result alone.")
            st.button(
                "Use this page's example", key="offer", type="primary", on_click=view.show, args=(EXAMPLE,)
            )
    rounding = f".round({story.decimals})" if story and rounded else ""
    code = f"""
from milcore.distances import matching_costs
cost = matching_costs(bags[{a}], bags[{b}], {chosen.code.partition(", ")[2]}){rounding}"""

with details("Formula, penalty and cost"):
    st.latex(rf"\text{{matching}}(A, B) = {DISTANCES['matching'].formula}")
    st.markdown(
        "Zeros are *independent* if no two share a row or a column, and the fewest lines that cover all "
        "zeros are as many as the most independent zeros (König's theorem). An adjustment by $\\delta$ "
        "raises the lower bound by $\\delta \\, (n - \\text{lines})$.\n\n"
        "A constant penalty changes the total but never the pairing. The slides ask for a $w$ above every "
        "distance to make matching a metric: a constant of half the data's diameter is enough, and so is "
        "$w(x) = d(x, \\omega)$ with no instance at the origin $\\omega$. Both need a ground distance that "
        "is a metric, which squared Euclidean and cosine are not.\n\n"
        f"At its best the method costs ${DISTANCES['matching'].cost}$."
    )

if typed or story:
    code += """
from milcore.matching import hungarian_steps
steps = hungarian_steps(cost)
for step in steps:
    print(step.kind, step.lower_bound, step.covered_rows, step.covered_cols, step.matrix, sep="\\n")
value, assignment = steps[-1].lower_bound, steps[-1].assignment"""
else:
    code = f"from milcore.distances import distance\nvalue = distance(bags[{a}], bags[{b}], {chosen.code})"
show_code(None if typed else study, code)
