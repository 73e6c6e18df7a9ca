def test_a_lasso_gives_its_rows_and_ends_with_its_axes(visitor):
    page = visitor.open("explore", scene="instances").page
    x, y = visitor.shape("density frame")
    page.mouse.move(x - 150, y - 100)
    page.mouse.down()
    for dx, dy in ((150, -100), (150, 100), (-150, 100)):
        page.mouse.move(x + dx, y + dy, steps=4)
    page.mouse.up()
    count = int(visitor.settle().text().split("The lasso holds ")[1].split()[0].replace(",", ""))
    with page.expect_download() as download:
        page.get_by_role("button", name="The selected rows").click()
    assert len(download.value.path().read_text().splitlines()) == count + 1 > 100
    page.locator("h1").scroll_into_view_if_needed()
    visitor.settle().page.get_by_role("combobox", name="Across").click()
    page.get_by_role("option", name="CD19").click()
    assert "lasso holds" not in visitor.settle().text()
