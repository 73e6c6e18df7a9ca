"""From an analyst's own sheet to predictions and a report, as they would do it."""

import csv

import numpy as np

from tests.harness import Visitor

IDS = ["=1+1", "<b>x</b>", "![](x)", "</script><img src=x>"]
GOOD, BAD, FEATURE = "<i>fine</i>", "=bad", "<u>Mass</u>"


def sheet(path, ids, labelled=True):
    """A title row, semicolons and decimal commas. In every other bag the second row is too heavy."""
    rng = np.random.default_rng(len(ids))
    lines = ["Line 4, December;;" + ";" * labelled, f"Batch;{FEATURE};Width" + ";Label" * labelled]
    for number, name in enumerate(ids):
        heavy = number % 2 == 0
        for row, (mass, width) in enumerate(rng.normal(10, 0.5, (4, 2))):
            numbers = f"{mass + 9 * (heavy and row == 1):.2f};{width:.2f}".replace(".", ",")
            lines.append(f"{name};{numbers}" + f";{BAD if heavy else GOOD}" * labelled)
    path.write_text("\n".join(lines))
    return path


def press(visitor, name):
    visitor.page.get_by_role("button", name=name).click()
    return visitor.settle()


def predict(visitor, path):
    press(visitor, "Upload new bags").upload(path)
    visitor.page.get_by_text(f"in {path.name}").wait_for()
    visitor.page.keyboard.press("Escape")
    return visitor.settle()


def download(visitor, name, path):
    with visitor.page.expect_download() as started:
        visitor.page.get_by_role("button", name=name).click()
    started.value.save_as(path)
    return path


def rows_of(path):
    return list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))


def test_a_sheet_becomes_predictions_and_a_report_and_its_text_stays_text(visitor, browser, tmp_path):
    visitor.open("data", tab="upload").upload(sheet(tmp_path / "known.csv", [*IDS, *"ABCDEFGH"]))
    press(visitor, "Use this data")
    visitor.menu_entry("predict").click()
    visitor.page.get_by_text("Upload new bags to predict them").wait_for()
    predict(visitor.settle(), sheet(tmp_path / "new.csv", IDS, labelled=False))

    table = rows_of(download(visitor, "Download the predictions", tmp_path / "predictions.csv"))
    assert [row["bag"] for row in table] == ["'=1+1", *IDS[1:]]
    assert [row["prediction"] for row in table] == [f"'{BAD}", GOOD] * 2
    instances = rows_of(download(visitor, "Download the instance scores", tmp_path / "instances.csv"))
    strongest = max(instances[:4], key=lambda row: abs(float(row["score"])))
    assert (strongest["bag"], strongest["row"]) == ("'=1+1", "4") and float(strongest[FEATURE]) > 15

    ticks = visitor.stage("predictions").locator(".mil-figure").first.locator(".ytick")
    shown = [text.strip() for text in ticks.all_text_contents()]
    assert set(IDS[:3]) < set(shown)
    for name, row in zip(IDS[:3], table, strict=False):
        visitor.click("predictions", float(row["probability"]), shown.index(name))
        assert f"Bag {name} is called" in visitor.text()
    assert "Without row 12 it would be called" in visitor.text()
    assert not visitor.page.locator('[data-testid="stMain"] :is(img, u, i)').count()

    press(visitor, "Make a report")
    report = download(visitor, "Download the report", tmp_path / "report.html")
    reader = Visitor(browser, "")
    reader.page.goto(report.as_uri())
    reader.page.wait_for_function("() => document.querySelectorAll('figure .cartesianlayer').length === 5")
    assert {*IDS, GOOD, BAD} < set(reader.page.locator("td").all_text_contents())
    assert IDS[1] in [text.strip() for text in reader.page.locator(".ytick").all_text_contents()]
    assert not reader.page.locator("img, u, i").count()
    assert reader.requests == [report.as_uri()] and not reader.errors
    reader.context.close()


def test_two_visitors_never_see_each_others_uploads(new_visitor, tmp_path):
    visitors = {"first": new_visitor(), "second": new_visitor()}
    for name, visitor in visitors.items():
        visitor.open("predict", data="concept", m=3, bags=20, classifier="minimax")
        assert "drawn afresh" in visitor.text() and "first-1" not in visitor.text()
        # The two files have one name and the same numbers, which a careless cache would take for one.
        (tmp_path / "new.csv").write_text(f"bag,x1,x2\n{name}-1,52,52\n{name}-2,3,4\n")
        predict(visitor, tmp_path / "new.csv")
    for name, visitor in visitors.items():
        table = rows_of(download(visitor, "Download the predictions", tmp_path / f"{name}.csv"))
        assert [row["bag"] for row in table] == [f"{name}-1", f"{name}-2"]
    for follower, own in ((visitors["second"], "second-1"), (new_visitor(), "drawn afresh")):
        follower.page.goto(visitors["first"].page.url)
        follower.page.wait_for_selector("h1")
        assert own in follower.settle().text() and "first-1" not in follower.text()
