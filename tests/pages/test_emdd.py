import re
from dataclasses import replace
from io import BytesIO

import numpy as np
import pandas as pd
import pytest

from milcore.bags import BagSet, DataError
from milcore.classify import EMDD
from milcore.datasets import load_countries, make_concept, make_digits
from milcore.io import bags_to_csv
from pages.common import models
from pages.common.data.examples import letters
from pages.drawing.concept.landscape import landscape
from pages.drawing.concept.plot import Plot
from pages.drawing.study import make_study
from pages.scenes.emdd.page import PAGE
from tests.harness import (
    call_scene,
    control,
    every_fact,
    facts,
    healthy,
    open_page,
    stages,
    with_data,
)
from tests.zoo import tracks

SCENES = ["question", "steps", "landscape", "restarts", "test", "found"]


def preset(name):
    return healthy(control(open_page("emdd", scene="steps"), "data").set_value(name).run())


def shapes(frame):
    return frame["figures"][0]["shapes"]


def in_data(data, places):
    axes = Plot.of(make_study(data)).axes
    return (np.array(places, dtype=float) - axes.offset) / axes.scale


def test_the_lettered_bags_take_five_rounds_to_the_concept():
    shown = call_scene("emdd", scene="steps")
    *steps, last = shown.frames
    assert shown.facts["rounds"] == 5
    assert shown.facts["concept"].round(1).tolist() == [7.0, 7.2]
    assert [shapes(steps[at])["nldd"]["text"] for at in (0, -1)] == ["5.11", "1.57"]
    assert "B, C, F and G" in steps[3]["sentence"]
    assert "plot truth" in shapes(last) and not any("plot truth" in shapes(step) for step in steps)


def test_the_best_restart_on_the_lettered_bags_is_the_true_concept():
    assert call_scene("emdd", scene="steps", restart="best").facts["in_concept"]


def test_each_picture_is_of_its_step():
    data = letters()
    run = EMDD(start=[2, 4]).fit(data, data.labels).history_
    frames = call_scene("emdd", scene="steps", start="2,4").frames
    for step, drawn in zip(run, map(shapes, frames[:-1]), strict=True):
        assert in_data(data, drawn["plot star h"]["at"]) == pytest.approx(step.h, abs=0.01)
        outline = drawn["plot ellipse h"]["attributes"]["d"].strip("MZ").split("L")
        ring = in_data(data, [point.split() for point in outline])
        np.testing.assert_allclose(np.exp(-((ring - step.h) ** 2) @ step.s**2), 0.5, atol=0.01)
        total = 0
        for bag, points in enumerate(data):
            fits = np.exp(-((points - step.h) ** 2) @ step.s**2)
            p = fits[step.chosen[bag]] if step.kind == "M" else fits.max()
            total += (penalty := -np.log(p if data.labels[bag] else 1 - p))
            assert float(drawn[f"p {bag}"]["text"]) == pytest.approx(p, abs=0.0051)
            assert float(drawn[f"penalty {bag}"]["text"]) == pytest.approx(penalty, abs=0.0051)
            if step.chosen is not None:
                line = drawn[f"choice {bag}"]["attributes"]
                end = in_data(data, [line["x2"], line["y2"]])
                assert end == pytest.approx(points[step.chosen[bag]], abs=0.01)
        assert float(drawn["nldd"]["text"]) == pytest.approx(total, abs=0.0051)
        assert step.kind == "M" or total == pytest.approx(step.nldd)


def test_the_landscape_peaks_on_the_concept():
    data = make_concept(30, 5, random_state=0)
    study, end = make_study(data), EMDD().fit(data, data.labels).history_[-1]
    heights, axes = landscape(study, EMDD, end, lambda share: None), Plot.of(study).axes
    row, column = np.unravel_index(heights.argmax(), heights.shape)
    shares = np.array([column + 0.5, len(heights) - row - 0.5]) / len(heights)
    assert axes.low + shares * (axes.high - axes.low) == pytest.approx(end.h, abs=2)


def test_the_scenes_own_examples_keep_their_word():
    assert "stuck" in call_scene("emdd", scene="landscape").frames[-1]["sentence"]
    shown = call_scene("emdd", scene="test", start="1,1")
    assert len(shown.study.data) == 100
    assert shown.facts["auc"] > 0.95


def test_an_irrelevant_feature_is_scaled_away():
    app = preset("An irrelevant feature")
    assert "<b>x2</b> is scaled away" in stages(app)["steps"][-1]["sentence"]
    assert facts(app)["in_concept"]
    assert facts(app)["scales"][1] < facts(app)["scales"][0] / 20


def test_a_bad_start_misses_the_concept():
    found = every_fact(preset("A bad start"))
    assert not found["in_concept"]
    assert found["nldd"] > 5 * found["best_nldd"]
    assert found["auc"] < 0.7 < 0.95 < found["restarts_auc"]


def test_without_a_concept_the_auc_is_near_chance():
    assert every_fact(preset("No concept at all"))["auc"] == pytest.approx(0.5, abs=0.12)


def test_any_restart_can_be_shown():
    found = call_scene("emdd", data="concept", m=15, bags=30, restart=3, scene="steps").every_fact()
    assert found["nldd"] == found["restart_nldds"][2]


@pytest.mark.parametrize("scene", SCENES)
def test_each_scene_has_its_script(scene):
    call_scene("emdd", data="concept", bags=12, m=3, start="60,45", scene=scene).check_code()


@pytest.mark.parametrize(("name", "value"), [("scale", "standard"), ("x", "3")])
def test_a_start_ends_with_the_picture_that_it_was_clicked_on(name, value):
    data = make_concept(12, 3, random_state=0)
    app = with_data("emdd", BagSet([bag[:, [0, 1, 0]] for bag in data], data.labels), start="1,2", x=1, y=2)
    assert "start" in app.query_params
    assert "start" not in healthy(control(app, name).set_value(value).run()).query_params


def test_a_chosen_start_waits_for_its_own_run_alone(monkeypatch):
    fits, fit = [], models.fit
    monkeypatch.setattr(models, "held_out", None)
    monkeypatch.setattr(EMDD, "landscape", None)
    monkeypatch.setattr(models, "fit", lambda *args, **more: fits.append(args[3]) or fit(*args, **more))
    open_page("emdd", data="concept", bags=14, start="33,44")
    assert [model.start for model in fits] == [[33, 44]]


def test_the_page_asks_before_a_long_cross_validation():
    bags = np.random.default_rng(0).normal(size=(100, 5000, 2))
    app = with_data("emdd", BagSet(list(bags), np.arange(100) % 2), scene="test", restarts=12)
    assert "would take" in app.warning[0].value and not stages(app)


def words(shown):
    return re.sub(r"<[^>]*>", "", shown.frame["sentence"])


def households():
    """Bags of which the "in debt" ones hold a person with an income of 900 to 1,400, at any age."""
    rng = np.random.default_rng(0)
    bags = [np.c_[rng.uniform(2000, 9000, 6), rng.uniform(18, 90, (6, 2))] for _ in range(60)]
    for bag in bags[::2]:
        bag[3, 0] = rng.uniform(900, 1400)
    table = pd.DataFrame({"status": ["in debt", "fine"] * 30, "rent": np.arange(60.0)})
    return BagSet(bags, table["status"], feature_names=["income", "age", "height"], bag_table=table)


def test_own_data_opens_on_the_concept_in_its_own_units():
    shown = call_scene("emdd", households())
    low, high = re.search(
        r"“in debt” bags.* income ([\d,]+) to ([\d,]+); any \w+; any", words(shown)
    ).groups()
    assert 900 <= int(low.replace(",", "")) < int(high.replace(",", "")) <= 1400
    assert "30 of 30 “in debt” and 0 of 30 “fine”" in words(shown)
    picks = pd.read_csv(BytesIO(shown.screen.downloads[1].content())).query("label == 'in debt'")
    assert set(picks["instance"]) == {4} and picks["income"].between(900, 1400).all()


def test_a_concept_that_fails_on_unseen_bags_is_called_so():
    data = households()
    labels = np.random.default_rng(1).permutation(60) % 2
    assert "not clearly better than guessing" in words(call_scene("emdd", replace(data, labels=labels)))


def test_a_logged_feature_is_told_in_its_unit():
    income = re.search(r"begins at \(([\d,]+), ", words(call_scene("emdd", load_countries(), scene="steps")))
    assert int(income[1].replace(",", "")) > 200


def test_bags_without_labels_are_offered_columns_and_clusters():
    data = replace(households(), labels=None)
    with pytest.raises(DataError, match=r"no labels.*status: in debt.*rent above 29.5"):
        call_scene("emdd", data)
    assert call_scene("emdd", data, classes="status: in debt").facts["auc"] == 1
    assert "no evidence" in call_scene("emdd", tracks(), classes="cluster A").screen.caution
    app = with_data("emdd", data, scene="found")
    assert (
        "income"
        in stages(healthy(control(app, "classes").set_value("status: in debt").run()))["found"][0]["sentence"]
    )


def test_the_script_gives_unlabelled_bags_the_same_classes(tmp_path, monkeypatch):
    (tmp_path / "tracks.csv").write_bytes(bags_to_csv(tracks()[:40]))
    monkeypatch.setenv("MILCORE_DATA", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    call_scene("emdd", data="file:tracks.csv", classes="cluster A").check_code()


def test_on_piles_of_digits_h_turns_from_a_blur_into_the_digit():
    preset = PAGE.presets["Find the 0 in piles of digits"]
    shown, data = call_scene("emdd", **preset), make_digits(100, 0, random_state=0)
    images, digits = np.vstack(data.bags), np.concatenate(data.instance_labels)
    means = np.array([images[digits == digit].mean(axis=0) for digit in range(10)])
    nearest = [
        np.linalg.norm(means - h, axis=1).argmin() for h in (images.mean(axis=0), shown.facts["concept"])
    ]
    assert nearest[0] != nearest[1] == 0
    assert len({shapes(frame)["h"]["attributes"]["href"] for frame in shown.frames}) > 3


def test_the_poolings_weigh_a_pile_as_they_say():
    shown = call_scene("emdd", data="digits", bags=30, scene="pooling")
    drawn = shapes(shown.frames[-1])
    weights = {
        name: [drawn[f"{name} 0 {at} weight"]["attributes"]["height"] / 26 for at in range(5)]
        for name in ("max", "mean", "attention")
    }
    assert sorted(weights["max"]) == [0, 0, 0, 0, 1] and weights["mean"] == pytest.approx([0.2] * 5)
    assert sum(weights["attention"]) == pytest.approx(1, abs=0.01)
    shown.check_code()


def test_the_student_picks_each_bags_best_instance():
    shown = call_scene("emdd", frame=3).move("choose", id="best.0.0")
    assert words(shown).startswith("Not that one")
    for bag, points in enumerate(letters()):
        shown = shown.move("choose", id=f"best.{bag}.{np.linalg.norm(points - (3, 6), axis=1).argmin()}")
        assert words(shown).startswith("Right")
    assert "E-step, and its penalties sum to 5.11" in words(shown)


def test_the_student_places_h_beside_the_optimum():
    shown = call_scene("emdd", frame=5)
    assert "best has 1.5" in words(shown.move("click", 8, 2)) and "Bag E costs most" in words(
        shown.move("click", 8, 2)
    )
    assert "You have found" in words(shown.move("click", 7, 7.3))


@pytest.mark.parametrize("run", ["given", "best"])
def test_a_flipped_label_keeps_the_start_and_the_earlier_result(run):
    before = call_scene("emdd", data="letters", start="3,6", scene="steps", restart=run, edit="flip")
    after = before.move("click", 0, 2)
    assert after.study.is_positive.sum() == 5 and after.facts["nldd"] != before.facts["nldd"]
    assert shapes(after.frames[0])["plot star h"]["at"] == shapes(before.frames[0])["plot star h"]["at"]
    assert (
        shapes(after.frames[0])["plot star earlier"]["at"] == shapes(before.frames[-1])["plot star h"]["at"]
    )
    stop = next(frame["sentence"] for frame in after.frames if "Stop" in frame["sentence"])
    assert f"with {before.facts['nldd']:.2f}" in stop


@pytest.mark.parametrize("frame", [1, 2])
def test_a_click_on_the_opening_puzzle_is_judged_by_what_its_ring_holds(frame):
    shown = call_scene("emdd", frame=frame)
    assert "ring" not in words(shown)
    right, wrong = shown.move("click", 7, 7), shown.move("click", 8, 4)
    assert all(part in words(right) for part in ("4 of 4", "0 of 3", "That is the place"))
    assert "That is the place" not in words(wrong) and "0 of 3" not in words(wrong)
    assert sum("ellipse" in key for key in shapes(right.frame)) == (7 if frame == 1 else 1)


def test_a_click_on_a_card_edits_that_bag_and_not_the_nearest():
    def clicked(tool):
        shown = call_scene("emdd", frame=1, edit=tool)
        axes = shown.screen.frames[0].figures[0]["panels"][1].axes[0]["name"]
        return shown.move("click", 7, 7, id=axes).study  # A has an instance just there, but the card is B's.

    assert clicked("add").data.sizes.tolist() == [4, 5, 4, 4, 4, 4, 4]
    assert clicked("delete").data.bags[1].tolist() == [[3, 6], [6, 10], [2, 4]]
    assert clicked("flip").is_positive[:2].tolist() == [True, False]


def test_a_letter_added_on_top_of_another_hides_neither():
    drawn = shapes(call_scene("emdd", frame=2, edit="add").move("click", 9, 2, id="card 1").frame)
    added, under = (drawn[f"plotinstance {key}"]["at"] for key in ("1 4", "3 0"))
    assert np.linalg.norm(np.subtract(added, under)) > 20


@pytest.mark.parametrize("names", ["abc", "bac", "cab"])
def test_among_three_classes_it_opens_on_the_one_that_holds_a_concept(names):
    data = make_concept(60, 6, random_state=0)
    labels = np.where(data.labels, names[0], np.random.default_rng(0).choice([*names[1:]], 60))
    shown = call_scene("emdd", BagSet(data.bags, labels))
    assert f"y = data.labels == {names[0]!r}" in shown.screen.code


def test_a_class_among_many_keeps_its_colour_whichever_is_set_against_the_rest():
    first, second = (call_scene("emdd", data="countries", positive=each).study for each in ("Asia", "Europe"))
    assert first.styles == second.styles and first.class_order[0] != second.class_order[0]


def test_a_class_of_two_bags_is_not_the_one_that_it_opens_on():
    assert "Oceania" not in call_scene("emdd", data="countries").screen.code
