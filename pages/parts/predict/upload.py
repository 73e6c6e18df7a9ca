"""The Predict page's upload panel: new bags, with their columns matched to the current data by name."""

from dataclasses import dataclass

import streamlit as st

from milcore.bags import BagSet, DataError
from milcore.io.new_bags import assemble_new, match_roles
from pages.kit.data.file_input import bags_with_remedies, call_text, choose_file, complain, open_table


@dataclass(frozen=True)
class NewBags:
    data: BagSet
    name: str
    code: str
    """Python that defines ``new``, given ``data``."""


def new_bags_panel(like: BagSet) -> NewBags | None:
    """None until the visitor has brought a file that can be used."""
    upload = choose_file(
        "new-file", "New bags to predict. Columns are matched by name, and labels are not needed."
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
            complain(matched)
            return None
        roles = matched[1]
        free = [name for name in table.names if name not in roles.features]
        bag = roles.bag
        if len(free) > 1 or bag is None:
            default = free.index(bag) if bag in free else None
            bag = row.selectbox("Bag column", free, default, **upload.widget("new-bag", *source))
        if bag is None and free:
            return None
        upload.options["bag"] = bag
        decimal = upload.options["decimal"]
        data = bags_with_remedies(
            upload,
            lambda **remedy: assemble_new(table, like, bag, decimal=decimal, **remedy),
            like.fingerprint,
        )
    if data is None:
        return None
    code = f"from milcore.io import read_new_bags\nnew = {call_text('read_new_bags', upload, 'like=data')}"
    return NewBags(data, upload.name, code)
