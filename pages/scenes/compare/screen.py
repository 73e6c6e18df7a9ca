"""What the Compare page draws."""

from collections.abc import Sequence

import streamlit as st

from milcore.classify import CLASSIFIERS
from milcore.evaluation import Verdict
from pages.drawing.figure import Frame
from pages.drawing.text import sentence
from pages.kit.layout.messages import md, say
from pages.kit.layout.page import details
from pages.kit.stage import player
from pages.scenes.compare.figures import auc_figure, roc_figure
from pages.scenes.compare.results import Results, Standing
from pages.scenes.compare.words import COLUMNS, answer_sentence, method_note, shown_table, verdict_sentence


def show_doubts(doubts: Sequence[str]) -> None:
    if doubts:
        st.warning(f"**These figures may be too good.** {md(' '.join(doubts))}", icon=":material/warning:")


def show_standing(standing: Standing, chosen: Sequence[str]) -> None:
    verdict = verdict_sentence(standing.verdict) if standing.verdict else "The kind of problem comes next …"
    if not chosen:
        st.info("Choose one or more classifiers.", icon=":material/info:")
        say("{}", verdict)
        return
    waiting = f"Testing {len(chosen)} methods on bags that they have not seen …"
    method = method_note(standing.results) if standing.results else ""
    frame = Frame(
        answer_sentence(standing.answer) if standing.answer else waiting,
        [auc_figure(standing.results, chosen, 330), roc_figure(standing.results, chosen, 330)],
        note=sentence('<span class="mil-say">{}</span><br><small>{}</small>', verdict, method),
    )
    player([frame], "comparison", columns=[3, 2], areas=("0 1", "side side"))


def show_table(results: Results) -> None:
    if not results:
        say("No classifier has been tested yet.")
        return
    formats = {
        heading: st.column_config.NumberColumn(format=f"%.{decimals}f")
        for heading, _, decimals in COLUMNS.values()
    }
    say("{}", method_note(results))
    st.dataframe(shown_table(results), hide_index=True, height="content", column_config=formats)


def show_background(verdict: Verdict | None) -> None:
    with details("The classifiers"):
        st.markdown("\n".join(f"- **{info.title}.** {info.summary}" for info in CLASSIFIERS.values()))
    with details("How this is measured"):
        st.markdown(
            "Scaling and settings are chosen inside the training folds, and no classifier sees instance "
            "labels. With more than two classes, AUC is the mean of each class against the rest.\n\n"
            "A ROC curve is the mean of the folds' curves, so its area is the AUC. With few bags in a fold, "
            "no single threshold does as well: **Predict** shows what one gives.\n\n"
            "The best of several methods is partly lucky, so the AUC to expect is a little below the one "
            "that it measured if others come close. Its 95 % interval counts the bags, "
            "or the groups if bags are related.\n\n"
            "No method is marked worse while one behind it is not. "
            "Folds share training bags, so “clearly worse” is Nadeau and Bengio's corrected t-test, "
            "two-sided at 5 %, on the $n$ differences $d$ in AUC from $k$ folds:"
        )
        st.latex(r"t = \bar d \Big/ \sqrt{\left(\tfrac{1}{n} + \tfrac{1}{k - 1}\right) s_d^2}")
        if verdict:
            st.markdown(
                "The kind of problem comes from three fixed sets of methods, on the same folds.\n"
                f"- One instance of a bag, by minmin or Diverse Density: {verdict.concept}\n"
                f"- A few instances, by the dial at −0.8 or −0.5: {verdict.between}\n"
                f"- Whole bags, such as by meanmin: {verdict.distribution}\n"
                f"- To count as a finding, a method must pass {100 * min(verdict.chance, 1):.0f}."
            )
