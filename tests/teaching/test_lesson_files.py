import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from milcore import DataError
from pages.teaching.lessons.facts import Claim, MissingFact, Text
from pages.teaching.lessons.file import read_lesson
from pages.teaching.lessons.visit import Visit
from tests.harness import PAGES
from tests.talks import LESSON as EXAMPLE

FACTS = {
    "auc": np.float64(0.9),
    "before.auc": 0.6,
    "kind": "concept",
    "found": np.True_,
    "curve": np.array([1.0, 3.0, 3.5]),
    "table": [[1, 2], [3, 4]],
    "undefined": float("nan"),
    "absent": None,
}


def read(text):
    return read_lesson(text.encode(), PAGES)


@pytest.mark.parametrize(
    ("claim", "holds"),
    [
        ("auc > before.auc + 0.25", True),
        ("auc>before.auc+0.35", False),
        ("auc == 1.5 * before.auc", True),
        ("auc > 1.5 * before.auc", False),
        ("auc - 0.3 <= before.auc", True),
        ("-1 < auc", True),
        ("auc != 0.9", False),
        ("kind == 'concept'", True),
        ("kind != 'concept'", False),
        ("kind > 3", False),
        ("found == true", True),
        ("curve[2] == 3", True),
        ("table[2][1] == count(curve)", True),
        ("max(table[1]) > min(curve)", True),
        ("last(curve) == 3.5", True),
        ("least_rise(curve) == 0.5", True),
        ("undefined != 1", False),
    ],
)
def test_claims(claim, holds):
    assert Claim.parse(claim).holds(FACTS) == holds


@pytest.mark.parametrize("side", ["typo", "absent", "curve", "curve[4]", "auc[1]", "kind + 1", "count(auc)"])
def test_a_claim_on_what_the_page_does_not_give_neither_holds_nor_fails(side):
    with pytest.raises(MissingFact):
        Claim.parse(f"{side} > 0").holds(FACTS)


@pytest.mark.parametrize(
    "claim",
    ["auc", "1 < 2", "0 < auc < 1", "auc = 1", "print(auc) > 0", "auc.real > 0", "curve[0] > 0", "> 1"],
)
def test_a_claim_is_one_comparison_and_no_code(claim):
    with pytest.raises(DataError):
        Claim.parse(claim)


def test_text_quotes_facts_and_stays_text():
    text = Text.parse("<i>{kind}</i> **{auc:auc}** {before.auc:percent} {curve[3]:1} {max(curve)}")
    assert text.html(FACTS | {"kind": "<img>"}) == "&lt;i&gt;&lt;img&gt;&lt;/i&gt; <b>90</b> 60\u00a0% 4 3.5"


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("format = 1", "", "not a lesson"),
        ("format = 1", "format = 3", "not in format 1 or 2"),
        ("format = 1", "format = true", "whole number"),
        ("format = 1", "format = ", "not valid TOML.*line 1"),
        ("format = 1", "format = 1\nx = " + "[\n" * 5000, "nested too deeply"),
        ("format = 1", "format = 1\n" + "a." * 600 + "a = 1", "Line 2 has more than"),
        ("format = 1", "#\n" * 60_000, "100 kB"),
        ("summary =", "sumary =", "“sumary” is not one of"),
        ('page = "aggregation"', 'page = "../app"', "Step 1: show: There is no page"),
        ('data = "centroid-works"', "seed = 1", "Step 1: show: “data” is missing"),
        ("separation = 0", "separation = nan", "Step 2: then: “separation” must be"),
        ("separation = 0", "separation = [0]", "“separation” must be"),
        ("separation = 0", 'lesson = "x"', "not a setting that a lesson can make"),
        ("separation = 0", "", "must change a setting"),
        ('answer = "No"', 'answer = "Maybe"', "repeat exactly one of the choices"),
        ('answer = "No"', "", "“answer” is missing"),
        ("{before.auc:auc}", "{auc}", "write before.auc"),
        ("{auc:auc}", "{auc:>999}", "not a format"),
        ("{auc:auc}", "{auc.__class__}", "does not name a fact"),
        ("{auc:auc}", "{auc", "brace"),
        ('claims = ["auc < 0.65"]', "claims = []", "Step 2: “claims” must have 1 to"),
    ],
    ids=lambda value: value[:25],
)
def test_a_faulty_file_is_told_its_fault(old, new, message):
    assert old in EXAMPLE
    with pytest.raises(DataError, match=message):
        read(EXAMPLE.replace(old, new, 1))


def test_a_file_from_windows_is_read_and_another_encoding_is_named():
    assert read("\ufeff" + EXAMPLE.replace("\n", "\r\n")) == read(EXAMPLE)
    with pytest.raises(DataError, match="UTF-8"):
        read_lesson(EXAMPLE.encode("utf-16"), PAGES)


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.integers(0, len(EXAMPLE)), st.integers(0, 20), st.text('[]{}=."1a\n', max_size=4))
def test_a_damaged_file_is_read_or_refused(start, length, patch):
    try:
        assert read(EXAMPLE[:start] + patch + EXAMPLE[start + length :]).steps
    except DataError as error:
        assert str(error)


@pytest.fixture
def predicted():
    visit = Visit(read(EXAMPLE).steps[0])
    assert visit.message({"auc": 1.0}, [], ["data"]).kind == "ask"
    visit.is_revealed = True
    assert visit.message({"auc": 0.5}, ["data"], []).kind == "explain"
    return visit


@pytest.mark.parametrize(
    ("auc", "changed", "kind"),
    [
        (0.55, ["seed"], "explain"),  # A free setting.
        (0.9, ["seed"], "astray"),  # It has made the claim untrue.
        (0.55, ["summary"], "astray"),  # The claim holds, but of another method than the words name.
        (0.5, ["bag"], "explain"),  # No number has moved.
        (None, [], "astray"),
    ],
)
def test_an_explanation_is_given_only_while_it_is_true(predicted, auc, changed, kind):
    message = predicted.message({"auc": auc}, ["data", *changed], changed)
    assert message.kind == kind
    assert ("AUC" in message.text) == (kind == "explain")


def test_nothing_is_explained_before_the_prediction_even_in_the_right_view():
    visit = Visit(read(EXAMPLE).steps[0])
    assert visit.message({"auc": 0.5}, ["data"], []).kind == "astray"
    visit.message({"auc": 1.0}, [], ["data"])
    assert visit.message({"auc": 0.5}, ["data"], []).kind == "ask"


def test_a_task_is_done_only_by_its_own_change():
    visit = Visit(read(EXAMPLE).steps[1])
    assert visit.message({"auc": 1.0}, [], ["separation"]).kind == "ask"
    halfway = visit.message({"auc": 0.6}, ["separation"], ["separation"])
    assert halfway.kind == "ask" and "also changed" not in halfway.text
    assert "also changed: seed" in visit.message({"auc": 0.5}, ["separation", "seed"], ["seed"]).text
    assert visit.message({"auc": 0.5}, ["separation"], []).kind == "explain"
