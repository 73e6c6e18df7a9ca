"""Citation-kNN and Bayes-kNN: who votes on a bag, and what comes of the vote."""

from pages.kit.layout.page import control_row, open_page, prose
from pages.kit.layout.takeaway import take_away
from pages.kit.settings import controls
from pages.kit.settings.distance_controls import choose_distance
from pages.kit.stage import play
from pages.scenes.neighbours.page import METHODS, MOST_VOTERS, PAGE, most_neighbours

study, settings = open_page(PAGE)
with control_row():
    if settings.scene == "vote":
        voter = settings.voter()
        controls.select("method", "Method", METHODS, settings.method, width=150)
        controls.slider("references", "References R", 1, MOST_VOTERS, voter.n_references, width=130)
        controls.slider("citers", "Citer rank C", 0, MOST_VOTERS, voter.n_citers, width=130)
    else:
        controls.slider("k", "Neighbours k", 1, most_neighbours(study), settings.k, width=200)
    choose_distance(settings)
screen = play(PAGE, study, settings)
if settings.scene == "vote":
    with prose("bag"):
        controls.select_bag(study, settings.bag_in(study), width=190)
take_away(study, screen)
