"""The Data page's upload panel, data check and Musk buttons."""

from functools import partial

import numpy as np
import pandas as pd
import pytest

from milcore.datasets import make_concept
from milcore.io import bags_to_csv
from pages.kit.settings.view_file import SavedView, read_view, write_view
from tests.harness import ROOT, check_shown_code, every_fact, healthy, open_page, sentences
from tests.io.musk_server import musk_server
from tests.io.test_formats import written
from tests.io.test_roles import BAG, NAME, ODD, X, Y, csv
from tests.io.test_study import BAGS, CELLS, IDS, SALES, SHEET
from tests.io.test_writing import content_of

TABLETS = (ROOT / "sample_data" / "tablet_batches.csv").read_bytes()


@pytest.fixture
def upload(tmp_path, monkeypatch):
    """Uploads content, and keeps a copy where the page's script will look for it."""
    monkeypatch.chdir(tmp_path)

    def upload_content(content, name="mine.csv", app=None):
        content = content.encode() if isinstance(content, str) else content
        (tmp_path / name).write_bytes(content)
        app = app or open_page("data", tab="upload")
        return healthy(app.file_uploader(key="data-file").set_value((name, content, "text/csv")).run())

    return upload_content


def widget(app, kind, label):
    return next(item for item in getattr(app, kind) if item.label.startswith(label))


def choose(app, label, value, kind="selectbox"):
    return healthy(widget(app, kind, label).set_value(value).run())


def press(app, label):
    """Press the button that says this, whatever Markdown's escapes."""
    button = next(
        each for each in app.button if each.label.replace("\\", "").replace("\u2060", "").startswith(label)
    )
    return healthy(button.click().run())


def use(app):
    """Press the button, see that the shown code reads the same data, and give that data."""
    healthy(app.button(key="use-upload").click().run())
    assert app.title[0].value == "Explore"
    check_shown_code(healthy(app.switch_page("pages/data.py").run()))
    source, variables = app.session_state["_view"].last_run.study, {}
    exec(source.code, variables)
    assert content_of(variables["data"]) == content_of(source.data)
    return source.data


def back_to_upload(app):
    app.session_state["_view"].own["data"]["scene"] = "upload"
    healthy(app.run())


def n_bags(app):
    return len(app.session_state["_view"].last_run.study.data)


def is_offered(app):
    return any(button.key == "use-upload" for button in app.button)


def test_a_spreadsheet_needs_one_click(upload):
    app = upload(TABLETS)
    assert [widget(app, "selectbox", x).value for x in ("Bag c", "Label", "Positive")] == [
        "Batch",
        "Rejected",
        "yes",
    ]
    assert "Tablet [left out]" in app.dataframe[0].value
    assert "80 bags" in sentences(app)[0] and n_bags(app) != 80
    assert use(app).n_features == 5 and n_bags(app) == 80


def test_the_file_stays_open_for_second_thoughts(upload):
    app = upload(TABLETS)
    use(app)
    back_to_upload(app)
    app = choose(app, "Features", ["Hardness (N)", "Moisture (%)"], "multiselect")
    data = use(choose(app, "Positive class", "no"))
    assert data.n_features == 2 and data.truth.class_names == ("yes", "no")


def test_a_bad_file_leaves_the_current_data(upload):
    app = upload(TABLETS)
    use(app)
    back_to_upload(app)
    upload("bag,x\na,1\nb,2,3\n", "bad.csv", app)
    assert "Row 3 has 3 cells" in app.error[0].value
    assert n_bags(app) == 80 and not is_offered(app)


@pytest.mark.filterwarnings("ignore:Left out")
def test_it_asks_where_roles_are_ambiguous(upload):
    app = upload(csv(patient=BAG // 2, image=NAME, label_a=ODD, label_b=(BAG < 4) * 1, x=X, y=Y))
    assert "patient" in app.warning[0].value and not is_offered(app)
    assert "could be the label" in press(app, "Bag: image").warning[0].value
    data = use(choose(app, "Label column", "label_b"))
    assert (len(data), data.labels.sum(), data.feature_names) == (12, 4, ["x", "y"])


@pytest.mark.parametrize(("remedy", "n_instances"), [("Drop", 34), ("Fill with", 36), ("Fill and mark", 36)])
def test_mixed_labels_and_then_missing_values(upload, remedy, n_instances):
    labels = np.where(np.arange(36) % 6 == 0, "active", "inactive")
    app = upload(csv(bag=NAME, label=labels, x=np.where(np.isin(np.arange(36), [1, 7]), np.nan, X), y=Y))
    assert "differ within 6 bags" in app.warning[0].value
    press(app, "Positive if any")
    assert "Row 3" in app.warning[0].value and "2 missing" in app.warning[0].value and not is_offered(app)
    data = use(press(app, remedy))
    assert data.sizes.sum() == n_instances and data.labels.tolist() == ["active", "inactive"] * 6


def test_another_sheet_can_be_chosen(upload):
    def write(file):
        with pd.ExcelWriter(file, engine="openpyxl") as book:
            pd.DataFrame({"bag": BAG, "x": X, "y": Y}).to_excel(book, sheet_name="first")
            pd.DataFrame({"lot": NAME[:9], "z": X[:9]}).to_excel(book, sheet_name="second")

    data = use(choose(upload(written(write), "book.xlsx"), "Sheet", "second"))
    assert (len(data), data.feature_names, data.labels) == (3, ["z"], None)


def test_the_data_check_offers_to_leave_a_leak_out(upload):
    app = upload(csv(bag=NAME, label=ODD, x=X, y=Y, leak=ODD * 2.5))
    assert "copies the label" in app.warning[0].value
    use(choose(app, "Features", ["x", "y", "leak"], "multiselect"))
    assert every_fact(app)["findings"] == ["label copy"]
    healthy(app.button(key="leave-out").click().run())
    assert "label copy" not in every_fact(app)["findings"] and every_fact(app)["n_features"] == 2
    check_shown_code(app)


def test_downloaded_data_can_be_uploaded(upload):
    data = make_concept(20, random_state=3)
    assert content_of(use(upload(bags_to_csv(data)))) == content_of(data)


def test_musk_is_fetched_on_request_only(monkeypatch, tmp_path):
    with musk_server(monkeypatch, tmp_path) as server:
        app = open_page("data", tab="upload")
        assert server.requests == []
        content, server.content = server.content, b""
        healthy(app.button(key="musk1").click().run())
        assert "could not be downloaded" in app.warning[0].value and n_bags(app) != 92
        server.content = content
        healthy(app.button(key="musk1").click().run())
        assert n_bags(app.switch_page("pages/data.py").run()) == 92


def put(app, key, folder, files):
    for name, content in files.items():
        (folder / name).write_bytes(content)
    chosen = [(name, content, "text/csv") for name, content in files.items()]
    return healthy(app.file_uploader(key=key).set_value(chosen if key == "data-file" else chosen[0]).run())


def test_a_separate_sheet_and_its_groups_reach_a_view_file(upload, tmp_path):
    sheet = SHEET.replace({"benign": "healthy", "tumour": "disease", 41: None}).to_csv(index=False).encode()
    app = put(upload(CELLS.to_csv(index=False)), "sheet-file", tmp_path, {"sheet.csv": sheet})
    assert [widget(app, "selectbox", x).value for x in ("Group", "Positive")] == ["patient", "disease"]
    data = use(app)
    again = read_view(write_view(SavedView("data", {}, "study", data))).data
    assert again.groups.tolist() == SHEET["patient"].tolist() and again.fingerprint == data.fingerprint
    assert again.plan == data.plan


def test_several_files_are_one_bag_each(upload, tmp_path):
    files = {f"{name}.npy": written(partial(np.save, arr=bag)) for name, bag in zip(IDS, BAGS, strict=True)}
    files["sheet.csv"] = SHEET.to_csv(index=False).encode()
    data = use(put(open_page("data", tab="upload"), "data-file", tmp_path, files))
    assert data.ids == IDS and data.labels.tolist() == SHEET["diagnosis"].tolist()


def test_of_unrelated_files_one_is_chosen(upload, tmp_path):
    files = {"first.csv": TABLETS, "second.csv": SALES.encode()}
    app = choose(put(open_page("data", tab="upload"), "data-file", tmp_path, files), "Sheet", "second.csv")
    data = use(press(app, "Fill and mark"))
    assert data.ids == ["ann", "bob", "cy"] and "kind=food" in data.feature_names


def test_a_number_for_whole_bags_can_take_another_role(upload):
    content = csv(bag=NAME, x=X, y=BAG / 4 + 0.1)
    app = upload(content)
    data = use(healthy(widget(app, "button", "Only keep").click().run()))
    assert data.feature_names == ["x"] and list(data.bag_table) == ["y"]
    app = healthy(widget(upload(content), "button", "Make y").click().run())
    data = use(choose(app, "Positive above", 2.0, "number_input"))
    assert data.labels.tolist() == [0] * 8 + [1] * 4 and data.truth.class_names[1] == "y > 2"


def test_a_doubtful_decimal_mark_is_a_choice(upload):
    app = upload("bag;count\na;1.828\na;853\nb;7\n")
    assert use(press(app, "Comma")).bags[0][0, 0] == 1828
