"""Uploading in a real browser."""

import time

from tests.harness import ROOT, Visitor, serve

AWKWARD = "bag,label,![](x),<b>y</b>\n" + "".join(
    f"{bag},{label},{i + j / 2},{(i * j) % 3}.5\n"
    for i, (bag, label) in enumerate([("=1+1", "<i>a</i>"), ("<b>x</b>", "[b](c)"), ("![](x)", "<i>a</i>")])
    for j in range(3)
)


def current_data(visitor):
    return visitor.page.input_value(".st-key-chooser input")


def test_a_spreadsheet_is_uploaded_and_stays_with_its_visitor(new_visitor, tmp_path):
    mine = tmp_path / "private.csv"
    mine.write_bytes((ROOT / "sample_data" / "tablet_batches.csv").read_bytes())
    analyst = new_visitor().open("data", tab="upload").upload(mine)
    analyst.page.get_by_role("button", name="Use this data").click()
    analyst.shows_data("Yours: private.csv")
    assert "is the oddest of 80" in analyst.settle().text()
    analyst.menu_entry("data").click()
    assert "Data check" in analyst.settle().text()

    other = new_visitor().open("data", data="upload", tab="upload")
    assert "private" not in other.page.inner_text("body") and "private" not in current_data(other)

    analyst.page.get_by_text("Upload a file").first.click()
    analyst.page.get_by_text("Still open").wait_for()
    mine.write_text("bag,x\na,1\nb,2,3\n")
    analyst.upload(mine).page.get_by_text("Row 3 has 3 cells").wait_for()
    assert "private.csv" in current_data(analyst)


def test_ids_and_names_stay_text(visitor, tmp_path):
    path = tmp_path / "![](name).csv"
    path.write_text(AWKWARD + "![](x),[b](c),,1\n")
    page = visitor.open("data", tab="upload").upload(path).page
    page.get_by_text("Labels differ within 1 bag: '![](x)'").wait_for()
    page.get_by_role("button", name="Positive if any instance is").click()
    page.get_by_role("button", name="Positive: [b](c)").click()
    page.get_by_text("Row 11, column '![](x)' is empty").wait_for()
    page.get_by_role("button", name="Drop those rows").click()
    page.get_by_role("button", name="Use this data").wait_for()
    assert "“<i>a</i>”" in visitor.settle().text()
    assert page.locator('[data-testid="stMain"] :is(img, i, a[href="c"])').count() == 0


CENSUS = """
import gc, pathlib, sys, threading, time

def count():
    while not time.sleep(0.5):
        if visits := sys.modules.get("pages.kit.settings.visits"):
            visits.SECONDS_AFTER_CLOSING = 2
        kinds = {type(thing).__name__ for thing in gc.get_objects()}
        pathlib.Path(__file__).with_name("held").write_text(str(bool(kinds & {"Uploads", "UploadedFileRec"})))

threading.Thread(target=count, daemon=True).start()
"""


def test_an_idle_server_forgets_the_upload_of_a_visitor_who_left(browser, tmp_path):
    def becomes(expected):
        deadline = time.monotonic() + 60
        while (tmp_path / "held").read_text() != expected and time.monotonic() < deadline:
            time.sleep(0.2)
        return time.monotonic() < deadline

    (tmp_path / "sitecustomize.py").write_text(CENSUS)
    (tmp_path / "bags.csv").write_text("bag,x\n" + "".join(f"{row % 5},{row}.5\n" for row in range(20)))
    with serve(PYTHONPATH=tmp_path) as address:
        visitor = Visitor(browser, address).open("data", scene="upload").upload(tmp_path / "bags.csv")
        visitor.page.get_by_role("button", name="Use this data").click()
        visitor.page.wait_for_url("**/explore*")
        visitor.settle()
        assert becomes("True")
        visitor.page.close(run_before_unload=True)
        assert becomes("False")
        visitor.context.close()
