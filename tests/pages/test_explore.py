import html
import io
import re
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.spatial import Delaunay
from sklearn.metrics import adjusted_rand_score

from milcore import BagSet, read_bags
from milcore.datasets import load_countries, make_concept_mixture, make_distribution
from milcore.distances import pairwise
from pages.drawing.study import make_study
from pages.report.findings import findings
from pages.scenes.explore import instances
from tests.harness import (
    ROOT,
    call_scene,
    check_shown_code,
    facts,
    open_page,
    press,
    stages,
    state,
    with_data,
)

STUDY = read_bags(ROOT / "sample_data" / "blood_study")


def said(app):
    (frames,) = stages(app).values()
    return frames[0]["sentence"]


def plain(markup):
    return html.unescape(re.sub("<.*?>", "", markup))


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
    assert re.search(r"in class positive and [\d.]+% in class negative", plain(said(app)))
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
    rows = instances.rows(STUDY, inside)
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
    usual = frame["sentence"].split("against a usual ")[1].rstrip(".")
    assert shapes["strips 34 mark name"]["text"] == f"usual: {usual}"
    middle = np.median([shapes[f"strips 34 bag {bag}"]["at"][0] for bag in range(21)])
    assert abs(float(re.findall(r"[\d.]+", shapes["strips 34 mark"]["attributes"]["d"])[0]) - middle) < 0.2


def test_the_gap_in_means_is_given_even_where_the_spread_ranks_higher():
    rng = np.random.default_rng(0)
    data = BagSet(
        [rng.normal(50 + bag % 2, 1 + 9 * (bag % 2), (40, 1)) for bag in range(30)], ["a", "b"] * 15
    )
    a, b = (np.mean(data[data.labels == name].bags) for name in "ab")
    told = plain(call_scene("explore", data, scene="features").frame["sentence"])
    assert "The spread of x1" in told and f"mean is {b:.3g} in class b and {a:.3g} in class a" in told


def test_values_are_in_the_files_unit_and_no_tied_bag_is_hidden():
    data, shown = load_countries(), call_scene("explore", load_countries(), scene="populations")
    shapes = shown.frame["figures"][0]["shapes"]
    assert "low in income and life expectancy" in shown.frame["sentence"]
    assert 500 < float(shapes["mean 0 0"]["text"].replace(",", "")) < 3000
    assert len({tuple(shapes[f"strips 34 bag {bag}"]["at"]) for bag in range(len(data))}) == len(data)


def test_one_population_is_not_selected_and_two_features_keep_their_order():
    rng = np.random.default_rng(0)
    data = BagSet(
        [rng.normal((0, bag / 30), 1, (20, 2)) for bag in range(20)], feature_names=["east", "north"]
    )
    assert "one population" in call_scene("explore", data, scene="populations").frame["sentence"]
    shown = call_scene("explore", data, scene="instances")
    assert shown.facts["selected"] == 0 and shown.frame["figures"][0]["shapes"]["density x"]["text"] == "east"
    lassoed = shown.move("lasso", id=[[1, -9], [9, -9], [9, 9], [1, 9]])
    assert lassoed.facts["selected"] == (np.concatenate(data.bags)[:, 0] > 1).sum()


def test_the_report_clusters_and_maps_unlabelled_bags_and_names_their_nearest():
    data = replace(truth := make_concept_mixture(30, random_state=0), labels=None, truth=None)
    study = make_study(data)
    text = "".join(findings(study))
    cells = re.findall(r"<td.*?>(.*?)</td>", text.partition("<details>")[2])
    listed = pd.DataFrame(np.reshape(cells, (-1, 3)), columns=["Bag", "Cluster", "Nearest"])
    assert adjusted_rand_score(listed["Cluster"], truth.labels) == 1 and text.count("<svg") == 2
    matrix = pairwise(study.bags, metric="meanmin") + np.diag(np.full(30, np.inf))
    assert [each.split(", ")[0] for each in listed["Nearest"]] == [data.ids[i] for i in matrix.argmin(axis=1)]


def test_a_label_that_is_a_quantity_colours_the_map_and_makes_no_classes():
    data = replace(STUDY, labels=np.linspace(0.5, 9.5, len(STUDY)), plan=None)
    assert "class" not in call_scene("explore", data, scene="populations").frame["sentence"]
    assert "≤ 9.5" in call_scene("explore", data, scene="bags", colour="label").frame["figures"][0]["words"]


def test_a_selected_population_is_in_view_however_rare_and_far_out():
    points = np.random.default_rng(0).normal(size=(4000, 2))
    inside = np.arange(4000) < 40
    points[inside] += 30
    study = make_study(BagSet(np.split(points, 4)), None)
    panel = instances.instances_frame(study, (0, 1), inside, None, "It", 0).figures[0]["panels"][0]
    (left, top, width, height), axes = panel.axes[0]["box"], panel.axes[0]
    places = axes["offset"] + points[inside] * axes["scale"]
    assert ((places > (left, top)) & (places < (left + width, top + height))).all(axis=1).mean() > 0.9
