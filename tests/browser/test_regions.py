from tests.browser.test_emdd import drag


def test_the_box_can_be_dragged_onto_the_concept(visitor):
    assert "7 of 7" not in visitor.open("regions", scene="idea", frame=3).text()
    (left, bottom), (right, _), (_, top) = (
        visitor.shape(f"plotinstance {at}") for at in ("3 3", "1 3", "2 3")
    )
    drag(visitor, "corner 1", (right + 10, top - 10))
    assert "7 of 7" in drag(visitor, "corner 0", (left - 10, bottom + 10)).text()
