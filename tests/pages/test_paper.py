import pytest

from milcore import read_bags
from pages.scenes.paper.figures import place_at
from pages.scenes.paper.record import recorded
from tests.harness import check_shown_code, facts, healthy, open_page, sentences, stages, with_data


@pytest.fixture
def quick_columns(monkeypatch):
    """A row with only the columns that take a moment."""
    from pages.teaching import paper_rerun as rerun

    cells = rerun.recorded_cells
    monkeypatch.setattr(rerun, "recorded_cells", lambda ground: cells(ground)[1::9])


def test_every_recorded_figure_is_drawn_left_of_the_published_one():
    _, ours, published, *_ = stages(open_page("paper"))["table"][0]["figures"][0]["data"]
    record = recorded()["euclidean"]
    assert len(ours["text"]) == 8 * 9
    for x, y, text, beside in zip(ours["x"], ours["y"], ours["text"], published["text"], strict=True):
        row, column = place_at(x, y)
        assert text == f"<b>{record[row][column]['auc']:.1f}</b>"
        if (row, column) == ("musk2", "miles"):
            assert beside == "95.3"
        assert (beside == "–") == (row == "comp_graphics")


def test_a_far_cell_is_explained_and_the_stand_in_is_marked():
    assert "squared" in sentences(open_page("paper", row="concept_7", column="meanmin-parzen"))[1]
    assert "not one of the paper" in sentences(open_page("paper", row="comp_graphics"))[1]


def test_the_script_gives_the_recorded_figure():
    check_shown_code(open_page("paper", row="concept_7", column="meanmin-knn", links="sqeuclidean"))


def test_a_live_rerun_gives_the_recorded_figure(quick_columns):
    app = open_page("paper", row="concept_7", column="minmin-parzen", effort="full")
    assert "live_aucs" not in facts(app)
    healthy(app.button(key="rerun").click().run())
    assert facts(app)["live_aucs"] == pytest.approx([facts(app)["auc"]], abs=0.1)


def test_a_row_without_its_data_says_how_to_get_it(monkeypatch):
    monkeypatch.delenv("MILCORE_DATA", raising=False)
    assert "not at hand" in open_page("paper", row="musk1").info[0].value


def test_an_upload_of_musk1_can_be_rerun(public_data, quick_columns):
    app = with_data("paper", read_bags(public_data / "musk1.csv.gz"), row="musk1")
    healthy(app.button(key="rerun").click().run())
    assert facts(app)["live_aucs"][0] > 88
