"""The Predict page's upload panel: new bags, with their columns matched to the current data by name."""

from dataclasses import dataclass
from typing import Any

import streamlit as st

from milcore.bags import BagSet, DataError
from milcore.io import assemble_new, match_roles
from pages.kit.data.file_input import bags_with_remedies, call_text, choose_file, complain, open_table

_ONE_BAG = "(the file is one bag)"


@dataclass(frozen=True)
class NewBags:
    data: BagSet
    name: str
    code: str
    """Python that defines ``new``, given ``data``."""


def new_bags_panel(like: BagSet) -> NewBags | None:
    """None until the visitor has brought a file that can be used."""
    upload = choose_file(
        "new-file", "New bags to predict: a table, or one file per bag. Labels are not needed."
    )
    if upload is None:
        return None
    main, options_place = st.container(), st.container()
    with main:
        row = st.container(horizontal=True)
        table = open_table(upload, row, options_place)
        if table is None:
            return None
        source = (upload.options["part"], upload.options["encoding"], like.fingerprint)
        matched = upload.remembered("roles", source, lambda: match_roles(table, like))
        if isinstance(matched, DataError):
            complain(upload, matched)
            return None
        _, roles, sources = matched
        free = [name for name in table.names if name not in {*roles.features, *sources}]
        bag: Any = roles.bag
        if free not in ([], [bag]) or bag is None:
            options = [*free, _ONE_BAG]
            default = options.index(bag if bag in free else _ONE_BAG) if bag else None
            bag = row.selectbox("Bag column", options, default, **upload.widget("new-bag", *source))
        if bag is None:
            upload.obstacle = "Which column is the bag?"
            st.info(upload.obstacle, icon=":material/help:")
            return None
        upload.options["bag"] = bag = bag in free and bag
        settled = {
            "decimal": upload.options["decimal"],
            "name": upload.name if len(upload.files) == 1 else "",
        }
        data = bags_with_remedies(
            upload,
            lambda **remedy: assemble_new(table, like, bag, **(settled | remedy)),
            like.fingerprint,
        )
    if data is None:
        return None
    code = f"from milcore.io import read_new_bags\nnew = {call_text('read_new_bags', upload, 'like=data')}"
    return NewBags(data, upload.name, code)
