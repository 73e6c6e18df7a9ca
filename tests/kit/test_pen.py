"""Events as the browser sends them, with no rerun in between, as when they come fast."""

import numpy as np
import pytest

from milcore import BagSet, DataError
from pages.common.data.draft import Draft
from pages.common.screen import Pointer
from pages.scenes.data.pen import Pen, PenSettings
from tests.harness import call_scene


def play(*events, settings=None, data=None):
    """Return the settings after the events. A tuple is a click on empty space, and a list a command."""
    pen, settings = Pen(data, np.array([10, 10])), settings or PenSettings(data="drawn")
    for event in events:
        is_click = isinstance(event, tuple)
        settings = (
            pen.click(settings, Pointer(*event)) if is_click else pen.command(settings, Pointer(id=event))
        )
    return settings


def test_a_new_bag_takes_the_last_label_and_exists_from_its_first_instance():
    log = play(["label", 0], (1, 1), ["new-bag"], ["new-bag"], (2, 2), ["label", 1], ["bag", 0], (3, 3))
    assert log.edits == "1~n0_1_1~n0_2_2~l1_1~a0_3_3"


def test_undo_goes_to_the_bag_that_it_changes_and_stops_at_the_start():
    assert play((1, 1), ["new-bag"], (2, 2), ["undo"], ["undo"], ["undo"]).edits == ""
    assert (
        play((1, 1), ["new-bag"], (2, 2), ["delete-bag"], ["undo"], (3, 3)).edits == "1~n1_1_1~n1_2_2~a1_3_3"
    )


def test_the_current_bag_stays_current_when_an_earlier_one_goes():
    drawn = play((1, 1), ["new-bag"], (2, 2), ["new-bag"], (3, 3), ["bag", 1], ["delete", [0, 0]], (4, 4))
    assert [bag.points.tolist() for bag in Draft(None, drawn.edits).bags] == [[[2, 2], [4, 4]], [[3, 3]]]


def test_a_huge_number_is_refused_and_a_long_one_kept():
    with pytest.raises(DataError):
        play((1, 1), ["set", [0, 0], 1, 1e200])
    assert play((1, 1), ["set", [0, 0], 0, 0.123456789]).edits == "1~n1_1_1~m0_0_0.123456789_1"


def test_unlabelled_data_stays_so_until_a_label_is_chosen():
    data = BagSet([[[0, 0]]])
    first = play(["new-bag"], (1, 1), data=data)
    assert first.edits and Draft(data, first.edits).to_data().labels is None
    second = play(["new-bag"], ["label", 1], (2, 2), settings=first, data=data)
    assert Draft(data, second.edits).to_data().labels.tolist() == [0, 0, 1]


def test_a_drag_is_one_edit_in_the_datas_own_units():
    shown = call_scene(
        "distances", BagSet([[[1e9, 0], [1e9 + 2, 200]], [[1e9, 0], [1e9 + 2, 200]]]), scene="pair"
    )
    settings, (x, y) = shown.settings, shown.study.points[0][1]
    step = (x - shown.study.points[0][0][0]) / 2
    for steps, continued in [(1, False), (2, True), (2.5, True)]:
        settings = shown.screen.on_drag(
            settings, Pointer(x + steps * step, y, id=[0, 1], continued=continued)
        )
    assert settings.edits == "1~m0_1_1000000004.5_200"
