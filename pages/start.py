"""What a bag is, and the ways on from there."""

import streamlit as st

from pages.kit.layout.page import Presets, page_title, start_page
from pages.kit.layout.scenes import Scene, show_scenes
from pages.kit.settings import controls, view
from pages.kit.stage import player
from pages.scenes.data.look import look_frame, pick_bag, pick_nearest
from pages.scenes.start.story import story
from pages.scenes.start.ways_on import show_ways_on

TITLE = "milcore: objects that are bags of points"
PRESETS: Presets = {"One instance decides": {"data": "one-decides"}}


def what_is_a_bag() -> None:
    with view.run().tabs:
        st.html('<p class="mil-tagline">See, teach and analyse multi-instance data.</p>')
    player(story(), "story", pace=4)


def linked_bag() -> None:
    bag = controls.read_bag(study)
    view.publish(size=len(study.bags[bag]), n_bags=len(study.data), bag_class=study.style_of(bag).name)
    player([look_frame(study, bag)], "bag", on_pick=pick_bag, on_click=pick_nearest(study))


scenes = [Scene("story", "What is a bag?", what_is_a_bag)]
# The story has data of its own. A link that names other data gets a scene for it.
if view.is_placeless() or view.get("scene") == "bag":
    study = start_page(TITLE, PRESETS)
    scenes.append(Scene("bag", "This link's bags", linked_bag))
else:
    page_title(TITLE)
show_scenes(*scenes, placeless="bag")
show_ways_on()
