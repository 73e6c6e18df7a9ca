from playwright.sync_api import expect

PATIENCE = {"timeout": 120_000}


def test_a_lesson_is_finished_by_choosing_dragging_and_predicting(visitor):
    page = visitor.open("lessons").page
    panel = page.locator(".st-key-lesson")

    def press(name, then):
        panel.get_by_role("button", name=name, exact=True).click()
        expect(panel).to_contain_text(then, **PATIENCE)
        visitor.settle()

    page.locator(".st-key-start-distances button").click()
    expect(panel).to_contain_text("Set Distance to meanmin", **PATIENCE)
    picture = visitor.settle().stage("pair").bounding_box()
    assert picture["y"] + picture["height"] <= 768
    page.locator(".st-key-metric input").click()
    page.get_by_role("option", name="meanmin").click()
    expect(panel).to_contain_text("7 links count", **PATIENCE)

    press("Next", then="Drag b₁")
    x, y = visitor.shape("B 0")
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + 300, y, steps=6)
    page.mouse.up()
    visitor.settle()
    expect(panel).to_contain_text("Hausdorff has jumped", **PATIENCE)

    press("Next", then="What does minmin do?")
    assert "lesson=distances.3" in page.url
    press("It jumps", then="Not quite")

    press("Next", then="hold for meanmin too?")
    expect(visitor.stage("metric")).to_be_in_viewport(ratio=0.9)
    press("Not always", then="Right.")
    page.reload()
    expect(panel).to_contain_text("Right.", **PATIENCE)
    visitor.settle()

    panel.get_by_role("button", name="Finish").click()
    expect(page.get_by_text("You finished")).to_contain_text("1 of 2 predictions right", **PATIENCE)
    expect(panel).to_have_count(0, **PATIENCE)


def test_a_link_opens_its_step_and_a_prediction_turns_the_page(visitor):
    page = visitor.page
    page.goto(f"{visitor.address}/lessons?lesson=aggregation.2")
    page.get_by_role("button", name="About 50").click()
    expect(page.locator(".st-key-lesson")).to_contain_text("Right. AUC", **PATIENCE)
    assert "/aggregation?" in page.url
    page.get_by_role("button", name="Leave").click()
    expect(page.get_by_role("heading", name="Aggregation")).to_be_visible(**PATIENCE)
    assert "lesson=" not in visitor.settle().page.url
