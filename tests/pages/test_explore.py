import io
import re
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.spatial import Delaunay

from milcore import BagSet, read_bags
from milcore.datasets import make_distribution
from pages.drawing.study import make_study
from pages.report.findings import findings
from pages.scenes.explore import instances
from tests.harness import ROOT, check_shown_code, facts, open_page, press, stages, state, with_data

STUDY = read_bags(ROOT / "sample_data" / "blood_study")


def said(app):
    (frames,) = stages(app).values()
    return frames[0]["sentence"]


def test_the_oddest_bag_is_named_with_its_feature():
    data = make_distribution(20, 1.0, random_state=0)
    bags = [bag * (1, 10) if position == 6 else bag for position, bag in enumerate(data)]
    app = with_data("explore", replace(data, bags=bags))
    assert "Bag 7</b> is the oddest" in said(app) and "of x2" in said(app)
    assert app.dataframe[0].value["outlier score"].argmax() == 6


def test_the_map_takes_any_column_of_the_bag_table():
    words = stages(open_page("explore", scene="bags", colour="run"))["bags"][0]["figures"][0]["words"]
    assert set(STUDY.bag_table["run"]) <= set(words)


def test_the_sample_studys_population_is_named_and_shuffled_labels_get_none():
    app = open_page("explore", scene="populations")
    assert "high in CD8, CD38 and HLA-DR" in said(app) and "groups of bags" in said(app)
    check_shown_code(app)
    _, patients = np.unique(STUDY.groups, return_inverse=True)
    labels = np.random.default_rng(0).permutation(patients.max() + 1)[patients] % 2
    assert "No population differs" in said(
        with_data("explore", replace(STUDY, labels=labels), scene="populations")
    )


def test_a_populations_sentence_names_the_classes_as_its_picture_does():
    labels = (np.asarray(STUDY.labels) == "disease").astype(int)
    app = with_data("explore", replace(STUDY, labels=labels), scene="populations")
    assert re.search(r"in positive against [\d.]+% in negative", said(app))
    assert {"positive", "negative"} <= set(stages(app)["populations"][0]["figures"][0]["words"])


def test_the_proposed_axes_go_to_the_other_pages():
    rng = np.random.default_rng(0)
    data = BagSet(
        [rng.normal(size=(30, 5)) * (1, 1, 1, 1 + bag % 2, 1) + (0, bag % 2, 0, 0, 0) for bag in range(30)],
        [0, 1] * 15,
    )
    app = press(with_data("explore", data, scene="features"), "use-axes").switch_page("pages/data.py").run()
    assert sorted(state(app).last_run.study.plane.features) == [1, 3]


def test_a_lasso_selects_what_lies_inside_and_its_rows_are_the_files():
    corners, points = np.array([[3, 3], [6, 3.2], [5, 6]]), np.concatenate(STUDY.bags)[:, 4:6]
    inside = Delaunay(corners + 1e-7).find_simplex(points) >= 0
    lasso = ",".join(map(str, (corners + 1e-7).ravel()))
    app = open_page("explore", scene="instances", across=5, up=6, lasso=lasso)
    assert facts(app)["selected"] == inside.sum() > 0
    check_shown_code(app)
    rows = instances.selected_rows(state(app).last_run.study, instances.select(STUDY, inside))
    lines = (ROOT / "sample_data" / "blood_study" / "cells.csv").read_text().splitlines()
    named = pd.read_csv(io.StringIO("\n".join([lines[0], *(lines[row - 1] for row in rows["row"])])))
    assert named["sample"].tolist() == rows["bag"].tolist() and np.allclose(named["CD38"], rows["CD38"])


def test_the_report_holds_the_findings_and_their_code():
    text = "".join(findings(make_study(STUDY)))
    assert "high in CD8, CD38 and HLA-DR" in text and "population_table(data" in text


def test_the_usual_value_of_the_sentence_is_the_line_in_the_plot():
    data = make_distribution(21, 0.5, random_state=0)
    bags = [bag * (1, 10) if position == 6 else bag for position, bag in enumerate(data)]
    (frame,) = stages(with_data("explore", replace(data, bags=bags)))["bags"]
    shapes = frame["figures"][0]["shapes"]
    usual = frame["sentence"].split("against a usual ")[1].split(". ")[0].rstrip(".")
    assert shapes["usual"]["tip"].endswith(usual.replace("-", "−")) and "mean 0" not in shapes
    middle = np.median([shapes[f"strip {bag}"]["at"][0] for bag in range(21)])
    assert abs(float(re.findall(r"[\d.]+", shapes["usual"]["attributes"]["d"])[0]) - middle) < 0.2
