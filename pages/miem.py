"""MI-EM: from instances to concepts, and from concept counts to clusters of bags."""

from milcore.cluster import describe_law
from pages.common.clusters import cluster_options, concept_options
from pages.kit.layout.page import control_row, open_page, prose
from pages.kit.layout.takeaway import take_away
from pages.kit.settings import controls
from pages.kit.stage import play
from pages.scenes.miem.page import PAGE, SIZE_TERMS

study, settings = open_page(PAGE)
with (row := control_row()):
    if settings.scene != "bic":
        controls.select("concepts", "Concepts", *concept_options(study, settings.concepts), width=110)
        controls.select("clusters", "Clusters", *cluster_options(study, settings.clusters), width=110)
    size_term = {None: "auto", True: "1", False: "0"}[settings.sizes]
    controls.select("sizes", "Size term", SIZE_TERMS, size_term, width=140)
screen = play(PAGE, study, settings)
if settings.sizes is None:
    row.caption(describe_law(screen.facts["size_law"]), width=300)
if settings.scene != "bic":
    with prose("bag"):
        controls.select_bag(study, settings.bag_in(study), width=190)
take_away(study, screen)
