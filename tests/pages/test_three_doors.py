"""The page, the command and the library read a study alike, and so predict alike."""

import numpy as np
import pandas as pd
import pytest

from milcore import read_bags
from milcore.classify import CLASSIFIERS
from milcore.cli import main
from milcore.evaluation import prediction_table
from milcore.io import read_new_bags
from tests.harness import check_shown_code, facts, healthy, open_page
from tests.pages.test_upload import press, put


def study(n_bags, start, seed):
    """Customers whose risk shows a little in a category, in a skewed amount and in their dates."""
    rng = np.random.default_rng(seed)
    bag = np.repeat(np.arange(n_bags), 8)
    risk = rng.random(n_bags)[bag]
    days = np.where(np.arange(len(bag)) == 0, 59, rng.integers(0, 30 + 30 * risk))
    columns = {
        "customer": [f"c{seed}-{number}" for number in bag],
        "date": (pd.Timestamp(start) + pd.to_timedelta(days, "D")).strftime("%d/%m/%Y"),
        "channel": np.where(rng.random(len(bag)) < risk, "web", "shop"),
        "amount": np.exp(rng.normal(3 + risk, 2)).round(2) + 1,
        "outcome": np.where(risk > 0.5, "cancelled", "stayed"),
    }
    return pd.DataFrame(columns).assign(loss=(1000 * risk).round())


def as_it_is(frame):
    return frame.drop(columns="loss")


def with_gaps(frame):
    return as_it_is(frame).mask((frame.index.to_numpy()[:, None] % 17 == 3) & (frame.columns[:5] == "amount"))


def with_reused_names(frame):
    number = frame.index // 8
    return as_it_is(frame).assign(customer=[f"c{each % 6}" for each in number], year=2000 + number // 6)


def with_a_quantity(frame):
    return frame.drop(columns="outcome").rename(columns={"loss": "target"})


MEDIAN = float(study(30, "2026-01-01", 0)["loss"].median())
# How the files differ; the buttons for training and for new bags; the flags; and the two calls' arguments.
STUDIES = {
    "defaults": (as_it_is, [], [], "", {}, {}),
    "gaps": (with_gaps, ["Fill and mark"], [], "--encode", {"encode": True}, {}),
    "transform and cut-off": (
        as_it_is,
        ["Take the log", "Count the days before 2026-03-01"],
        ["Cut-off: 2026-08-29"],
        "--transform amount=log --as-of 2026-03-01 --new-as-of 2026-08-29",
        {"transform": {"amount": "log"}, "as_of": "2026-03-01"},
        {"as_of": "2026-08-29"},
    ),
    "two bag columns": (
        with_reused_names,
        ["Bag: customer and year"],
        [],
        "--bag customer --bag year",
        {"bag": ["customer", "year"]},
        {},
    ),
    "split": (with_a_quantity, ["Split it"], [], f"--split {MEDIAN}", {"split": MEDIAN}, {}),
}


@pytest.mark.parametrize("name", STUDIES)
def test_all_three_give_the_same_predictions(name, tmp_path, monkeypatch):
    prepare, buttons, new_buttons, flags, arguments, new_arguments = STUDIES[name]
    monkeypatch.chdir(tmp_path)
    known = prepare(study(30, "2026-01-01", 0)).to_csv(index=False).encode()
    unknown = prepare(study(12, "2026-07-01", 1)).to_csv(index=False).encode()

    app = put(open_page("data", scene="upload"), "data-file", tmp_path, {"known.csv": known})
    for label in [*buttons, "Use this data"]:
        press(app, label)
    app.session_state["_view"].own["predict"]["classifier"] = "mean"
    put(healthy(app.switch_page("pages/predict.py").run()), "new-file", tmp_path, {"new.csv": unknown})
    for label in new_buttons:
        press(app, label)
    check_shown_code(app)

    assert main(["predict", "known.csv", "new.csv", "-c", "mean", "-q", "-o", "out.csv", *flags.split()]) == 0
    command = pd.read_csv("out.csv")

    data = read_bags("known.csv", **arguments)
    model = CLASSIFIERS["mean"].make(scale="auto").fit(data, data.labels)
    library = prediction_table(model, read_new_bags("new.csv", data, **new_arguments), data)

    assert list(facts(app)["predictions"]) == command["prediction"].tolist() == library["prediction"].tolist()
    np.testing.assert_allclose([facts(app)["scores"], command["score"]], [library["score"]] * 2)
    assert library["prediction"].nunique() == 2 and facts(app)["accuracy"] == library["correct"].mean()
