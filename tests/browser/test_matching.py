from playwright.sync_api import expect


def test_page_down_applies_a_typed_matrix_and_steps_on(visitor):
    page = visitor.open("matching", scene="typed").page
    page.locator("textarea").fill("4 1\n2 9")
    page.keyboard.press("PageDown")
    expect(page.locator('[data-key="cell 1 1"] text')).to_have_text("9", timeout=60_000)
    visitor.settle()
    for _ in range(12):
        page.keyboard.press("PageDown")
    assert "lowest cost: 3" in visitor.text()


def test_the_result_and_its_latex_follow_a_dragged_instance(visitor):
    page = visitor.open("matching", scene="steps", frame=99).page
    assert "distance: 19" in visitor.text()
    page.mouse.move(*visitor.shape("A 2"))
    page.mouse.down()
    page.mouse.move(*visitor.shape("B 1"), steps=4)
    page.mouse.up()
    with page.expect_download() as download:
        visitor.settle().page.get_by_role("button", name="This run as LaTeX").click()
    # a₃ now lies on b₂, which saves the 4 between them.
    cost = float(download.value.path().read_text().split("The pairing costs ")[1].split(",")[0])
    assert abs(cost - 15) < 0.2


def test_quick_clicks_and_keys_pair_the_bags_and_one_button_undoes_them(visitor):
    page = visitor.open("matching").choose("pair.1.x", "pair.x.2", "pair.2.1").page
    page.locator('[data-choice="pair.3.0"]').press("Enter")
    assert "You found the optimum" in visitor.settle().text()
    page.reload()
    page.get_by_text("You found the optimum").wait_for()
    page.get_by_role("button", name="Undo my changes").click()
    assert "How cheap can it be?" in visitor.settle().text() and "moves" not in page.url
