"""Events as the browser sends them, with no rerun in between, as when they come fast."""

import numpy as np
import pytest

from milcore import BagSet
from pages.drawing.study import make_study
from pages.kit.data import edits
from pages.kit.settings import view
from pages.kit.stage import Pointer
from pages.scenes.data import pen


@pytest.fixture(autouse=True)
def state(monkeypatch):
    state = view.View(shared={"data": "drawn"})
    monkeypatch.setattr(view, "current", lambda: state)
    return state


def play(*events):
    """A tuple is a click on empty space, and a list a command."""
    for event in events:
        if isinstance(event, tuple):
            pen.click(Pointer(*event), np.array([10, 10]))
        else:
            pen.command(Pointer(0, 0, id=event))
    return view.get("edits")


def test_a_new_bag_takes_the_last_label_and_exists_from_its_first_instance():
    log = play(["label", 0], (1, 1), ["new-bag"], ["new-bag"], (2, 2), ["label", 1], ["bag", 0], (3, 3))
    assert log == "1~n0_1_1~n0_2_2~l1_1~a0_3_3"


def test_undo_goes_to_the_bag_that_it_changes_and_stops_at_the_start():
    assert play((1, 1), ["new-bag"], (2, 2), ["undo"], ["undo"], ["undo"]) == ""
    assert play((1, 1), ["new-bag"], (2, 2), ["delete-bag"], ["undo"], (3, 3)) == "1~n1_1_1~n1_2_2~a1_3_3"


def test_the_current_bag_stays_current_when_an_earlier_one_goes():
    play((1, 1), ["new-bag"], (2, 2), ["new-bag"], (3, 3), ["bag", 1], ["delete", [0, 0]], (4, 4))
    assert [bag.points.tolist() for bag in edits.current_draft().bags] == [[[2, 2], [4, 4]], [[3, 3]]]


def test_a_huge_number_is_refused_and_loses_nothing(state):
    assert play((1, 1), ["set", [0, 0], 1, 1e200], ["set", [0, 0], 0, 0.123456789]) == (
        "1~n1_1_1~m0_0_0.123456789_1"
    )
    assert "left out" in state.notice


def test_unlabelled_data_stays_so_until_a_label_is_chosen(state):
    view.kept(edits.Editing).unedited = BagSet([[[0, 0]]])
    assert play(["new-bag"], (1, 1)) and edits.current_draft().to_data().labels is None
    play(["new-bag"], ["label", 1], (2, 2))
    assert edits.current_draft().to_data().labels.tolist() == [0, 0, 1]


def test_a_drag_is_one_edit_in_the_units_that_it_began_in(state):
    data = view.kept(edits.Editing).unedited = BagSet([[[1e9, 0], [1e9 + 2, 200]]])
    for x, continued in [(2, False), (3, True), (3.5, True)]:
        study = make_study(edits.current_draft().to_data() if continued else data, "standard")
        edits.dragger(study)(Pointer(x, 1, id=[0, 1], continued=continued))
    assert view.get("edits") == "1~m0_1_1000000004.5_200"
