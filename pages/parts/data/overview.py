"""The Data page: a look at the current data."""

import streamlit as st

from milcore.io import bags_to_csv
from pages.kit.data.generators import GENERATORS
from pages.kit.data.study import Study
from pages.kit.drawing.stage import Pointer, plot
from pages.kit.drawing.text import coloured, counted
from pages.kit.layout.messages import md, say
from pages.kit.layout.page import control_row
from pages.kit.settings import controls, view
from pages.parts.data import figures as overview

_GALLERY_SIZE = overview.GALLERY_COLUMNS * overview.GALLERY_ROWS


def download_data(study: Study) -> None:
    st.download_button(
        "Download the data",
        lambda: bags_to_csv(study.data),
        "bags.csv",
        "text/csv",
        key="download-data",
        on_click="ignore",
        icon=":material/download:",
    )


def show_overview(study: Study, bag: int) -> None:
    data, style = study.data, study.style_of(bag)
    smallest, largest = data.sizes.min(), data.sizes.max()
    generator = GENERATORS.get(view.get("data"))
    view.publish(bag_size=data.sizes[bag], bag_class=style.name, sizes=data.sizes)
    say(
        "<b>{}</b> has {} of {}, and {}{} has {:,}. {}",
        study.title,
        counted(len(data), "bag"),
        (f"{smallest:,} to " if smallest < largest else "") + counted(largest, "instance"),
        coloured(f"bag {data.ids[bag]}", style.colour),
        f" ({style.name})" if study.classes else "",
        data.sizes[bag],
        generator.about if generator and not view.get("edits") else "",
    )
    plot(
        [overview.highlight_figure(study, bag), overview.class_figure(study), overview.size_figure(study)],
        "instances",
        columns=(3, 2),
        areas=("0 1", "0 2"),
        on_pick=lambda event: controls.choose_bag(bag=event.id[0]),
    )
    if view.get("data") == "digits":
        plot(overview.digits_figure(study, bag), "digits")
    for note in data.notes:
        st.caption(md(note))


def show_gallery(study: Study, bag: int) -> None:
    """The screenful of bags that holds the chosen one."""
    first = bag - bag % _GALLERY_SIZE
    bags = list(range(first, min(first + _GALLERY_SIZE, len(study.data))))

    def pick(event: Pointer) -> None:
        controls.choose_bag(bag=min(first + overview.gallery_place(event.x, event.y), bags[-1]))

    with control_row("gallery"):
        st.header(f"Bags {first + 1:,} to {bags[-1] + 1:,} of {len(study.data):,}", anchor="bags")
        for label, target in (("Earlier", first - _GALLERY_SIZE), ("Later", first + _GALLERY_SIZE)):
            beyond = target not in range(len(study.data))
            st.button(
                label,
                key=label.lower(),
                disabled=beyond,
                on_click=controls.choose_bag,
                kwargs={"bag": target},
            )
    plot(overview.gallery_figure(study, bags, bag), "gallery", on_click=pick)
