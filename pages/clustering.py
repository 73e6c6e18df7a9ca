"""Clustering bags with methods that need nothing but a distance between them."""

from pages.common.clusters import concept_options
from pages.kit.computing.compute import compute
from pages.kit.layout.page import control_row, open_page, prose
from pages.kit.layout.takeaway import take_away
from pages.kit.settings import controls
from pages.kit.settings.distance_controls import choose_distance
from pages.kit.stage import play
from pages.scenes.clustering.frames import METHODS
from pages.scenes.clustering.page import PAGE
from pages.scenes.clustering.settings import LINKAGES, most_clusters, most_within_reach, radius_range

study, settings = open_page(PAGE)
with control_row():
    if settings.scene == "distances":
        choose_distance(settings)
    else:
        controls.select("method", "Method", METHODS, settings.method, width=150)
        choose_distance(settings)
        if settings.has_radius:
            controls.slider(
                "minimum", "Bags within ε", 2, most_within_reach(study), settings.minimum, width=120
            )
            step, high, radius = radius_range(study, settings, compute)
            controls.slider("radius", "Radius ε", step, high, radius, step, format="%g", width=170)
        else:
            controls.slider("clusters", "Clusters", 2, most_clusters(study), settings.clusters, width=140)
        if settings.method == "hierarchical":
            controls.select("linkage", "Linkage", LINKAGES, settings.linkage, width=130)
screen = play(PAGE, study, settings)
if settings.scene == "miem":
    with prose("miem"), control_row("miem"):
        controls.select("concepts", "Its concepts", *concept_options(study, settings.concepts), width=110)
take_away(study, screen)
