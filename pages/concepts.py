"""Classes defined by concepts: count them where they are known, and add up evidence where they are not."""

from pages.kit.layout.page import control_row, open_page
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
