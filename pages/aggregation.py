"""The simplest way with bags: collapse each to one vector, and see what is lost."""

from pages.kit.layout.page import control_row, open_page
from pages.kit.layout.takeaway import take_away
from pages.kit.settings import controls
from pages.kit.stage import play
from pages.scenes.aggregation.frames import SUMMARIES
from pages.scenes.aggregation.page import PAGE

study, settings = open_page(PAGE)
if settings.scene != "cost":
    with control_row():
        controls.select("summary", "Collapse each bag to its", SUMMARIES, settings.summary, buttons=True)
        controls.select_bag(study, settings.bag_in(study), width=190)
take_away(study, play(PAGE, study, settings))
