"""Classes defined by concepts: count them where they are known, and add up evidence where they are not."""

import streamlit as st

from pages.kit.layout.page import control_row, details, open_page
from pages.kit.layout.takeaway import take_away
from pages.kit.settings import controls
from pages.kit.stage import play
from pages.scenes.concepts.page import COMBINERS, PAGE, concept_choice

study, settings = open_page(PAGE)
with control_row():
    if settings.scene == "stages":
        controls.select("concepts", "Concepts", *concept_choice(study, settings), width=170)
    else:
        controls.select("combiner", "Combine the instances by", COMBINERS, settings.combiner, buttons=True)
    controls.select_bag(study, settings.bag_in(study), width=190)
take_away(study, play(PAGE, study, settings))

with details("How the methods work"):
    st.markdown(
        r"""
The models in the pictures are trained without every third bag of each class.

**Two stages.** Five nearest neighbours learn instance → concept. A forest learns counts → class, since it can
ask for exactly one keeper, where a linear model could only ask for more or for fewer. What the concepts do
not tell apart, the second stage never sees.

**Instance Bayes.** Kernel logistic regression learns from the inherited labels. The slides multiply
likelihoods $P(x \mid c)$. A classifier gives posteriors $P(c \mid x)$, so each is first divided by its
class's share of the instances. The logarithm of one class's factor over the other's is the **evidence**.

The **product** adds all the evidence, as if the instances were drawn independently, so a second keeper counts
just as the first did. The **maximum** takes the strongest evidence alone, the **mean** averages the
posteriors, and the **vote** is the share of instances in favour. These three are held against a threshold
from the training bags.
"""
    )
