"""EM-DD looks for the one place that every positive bag visits and no negative bag does."""

from pages.kit.computing.compute import compute
from pages.kit.layout.page import control_row, open_page, prose
from pages.kit.layout.takeaway import take_away
from pages.kit.settings import controls
from pages.kit.stage import play
from pages.scenes.emdd.classes import splits
from pages.scenes.emdd.page import MOST_RESTARTS, PAGE

study, settings = open_page(PAGE)
with control_row():
    controls.select_class(study)
    if len(study.classes) < 2 and (offered := splits(study, compute)):
        options = {"": "Choose …"} | {name: name for name in offered}
        chosen = settings.classes if settings.classes in offered else ""
        controls.select("classes", "Set against the other bags", options, chosen, width=280)
    if settings.scene == "restarts":
        controls.number("restarts", "Restarts", 1, MOST_RESTARTS, settings.restarts, width=130)
screen = play(PAGE, study, settings)
if settings.scene == "steps":
    with prose("run"), control_row("run"):
        controls.select("restart", "Run", settings.runs, settings.run, width=170)
take_away(study, screen)
