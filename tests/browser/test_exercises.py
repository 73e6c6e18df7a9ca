from playwright.sync_api import expect

from pages.scenes.exercises import make_exercise


def test_an_exercise_is_answered_wrongly_and_rightly(visitor):
    page = visitor.open("exercises", part=2).page
    question = make_exercise("distances", 1).questions[1]
    field = page.get_by_role("textbox", name="Your answer")
    field.fill("99")
    field.press("Enter")
    assert "Not quite" in visitor.settle().text()
    page.get_by_role("button", name="Show the solution").click()
    expect(page.get_by_text("Their mean is")).to_be_visible()
    field.fill(question.solution[0].replace(".", ","))
    page.get_by_role("button", name="Check").click()
    assert "Right." in visitor.settle().text()
    assert "Not quite" not in visitor.text()


def test_a_cover_is_chosen_and_the_sheet_downloaded(visitor):
    page = visitor.open("exercises", task="hungarian", part=3).page
    for field, lines in enumerate(make_exercise("hungarian", 1).questions[2].solution):
        visitor.choose(*(f"field.{field}.{line}" for line in lines))
    page.get_by_role("button", name="Check").click()
    assert "Right." in visitor.settle().text()
    page.get_by_role("button", name="Choose and print").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download the sheet").click()
    assert "Worked solutions" in download.value.path().read_text("utf-8")
