import numpy as np
import pytest

from pages.scenes.exercises import TASKS, make_exercise
from tests.harness import control, facts, healthy, open_page, stages, state


def answer(app, values):
    if typed := [each for each in (*app.text_input, *app.text_area) if each.key.startswith("answer-")]:
        typed[0].set_value(values[0])
    else:
        moves = [f"field.{at}.{option}" for at, own in enumerate(values) for option in np.ravel(own)]
        state(app).own["exercises"]["moves"] = ",".join(moves)
    return healthy(app.button(key="check").click().run())


def text(app):
    return "".join(element.proto.body for element in app.get("html"))


@pytest.mark.parametrize("task", TASKS)
def test_every_question_can_be_answered(task):
    app = open_page("exercises", task=task, sheet=7)
    questions = make_exercise(task, 7).questions
    for question in questions:
        assert question.working not in text(app)
        assert answer(app, question.solution).success
        if question is not questions[-1]:
            app.button(key="next").click().run()
    assert facts(app) == {"right": len(questions), "tried": len(questions)}


def test_a_wrong_answer_gets_a_hint_and_the_worked_step_only_on_request():
    app = open_page("exercises", part=2)
    working = make_exercise("distances", 1).questions[1].working
    before = stages(app)
    assert "not a number" in answer(app, ["<b>x</b>"]).info[0].value
    assert working not in text(app) and stages(app) == before
    assert "Every instance finds" in answer(app, ["99"]).warning[0].value
    assert working not in text(app) and "4.5" not in app.warning[0].value
    app.button(key="give-up").click().run()
    assert working in text(app) and stages(app) != before
    control(app, "sheet").set_value(2).run()
    assert not app.warning and facts(app)["tried"] == 0


def test_nonsense_in_a_link_gives_the_first_exercise():
    nonsense = dict.fromkeys(["task", "sheet", "part", "lengths", "print"], "nan")
    assert stages(open_page("exercises", **nonsense)) == stages(open_page("exercises"))


def test_a_wrong_cover_stays_in_view_and_its_solution_keeps_delta_back():
    app = answer(open_page("exercises", task="hungarian", part=3), [[0, 1, 2, 3], [0]])
    (figure,) = stages(app)["exercise"][0]["figures"]
    assert "will do" in app.warning[0].value and "line row 3" in figure["shapes"]
    assert "ringed" not in text(app)
    assert "ringed" in text(app.button(key="give-up").click().run()) and "δ" not in text(app)


def test_answers_outlast_another_ground_distance_and_a_reload_but_stay_out_of_links():
    solution = make_exercise("distances", 1).questions[0].solution
    app = answer(open_page("exercises"), solution)
    assert facts(control(app, "lengths").set_value("euclidean").run())["tried"] == 0
    assert facts(control(app, "lengths").set_value("manhattan").run())["right"] == 1
    reloaded = open_page("exercises", **{name: "".join(value) for name, value in app.query_params.items()})
    assert reloaded.success and reloaded.text_input[0].value == solution[0]
    assert "answers" not in state(app).link_settings()


@pytest.mark.parametrize("answers", ["[", '{"1":3}', '{"1":{"hungarian":{"3":[[9],"x"],"1":[5],"99":null}}}'])
def test_nonsense_for_answers_counts_as_none(answers):
    assert facts(open_page("exercises", task="hungarian", answers=answers))["tried"] == 0


def test_a_lecturer_chooses_the_distances():
    app = open_page("exercises", ask="hausdorff,meanmin")
    assert [each.label for each in app.button if each.key.startswith("part-")] == ["meanmin", "Hausdorff"]
