from playwright.sync_api import expect

FIGURE = ".mil-figure"


def test_a_click_on_a_matrix_cell_picks_that_pair(visitor):
    visitor.open("distances", data="concept", bags=20).click("right", 12, 3)
    # Sorted by class: row 3 is the fourth positive bag, and column 12 the third negative one.
    assert "between bag 7 and bag 6" in visitor.text()
    assert "a=7&b=6" in visitor.page.url


def test_a_click_on_an_instance_highlights_its_bag(visitor):
    figure = visitor.open("data", data="concept", m=2, bags=6).stage("instances").locator(FIGURE).first
    x, y, (bag, _) = figure.evaluate("({data: [t]}) => [t.x.at(-1), t.y.at(-1), t.customdata.at(-1)]")
    assert bag > 0
    assert f"bag {bag + 1} (negative)" in visitor.click("instances", x, y).text()


def test_a_change_keeps_the_figure_and_its_zoom(visitor):
    figure = visitor.open("distances", bags=20).stage("pair").locator(FIGURE)
    visitor.page.get_by_role("button", name="Zoom out").first.dispatch_event("click")
    zoomed = figure.evaluate("(node) => (node.marked = true, node._fullLayout.yaxis.range)")
    assert zoomed[1] - zoomed[0] > 150
    visitor.page.get_by_role("combobox", name="Distance", exact=True).click()
    visitor.page.get_by_role("option", name="Hausdorff").click()
    assert "Hausdorff between" in visitor.settle().text()
    assert figure.evaluate("(node) => node.marked && node._fullLayout.yaxis.range") == zoomed


def test_play_runs_in_the_browser_without_the_server(visitor):
    frames = []
    visitor.page.on("websocket", lambda socket: socket.on("framesent", lambda frame: frames.append(frame)))
    dial = visitor.open("distances", bags=20, position=-1).stage("dial")
    dial.get_by_role("button", name="Play").click()
    frames.clear()
    expect(dial).to_have_attribute("data-step", "21", timeout=120_000)
    visitor.page.wait_for_url("**position=1*")
    assert len(frames) <= 3


def test_a_figure_downloads_as_svg_and_png(visitor):
    stage = visitor.open("start").stage("bag")
    for kind, signature in (("SVG", b"<svg"), ("PNG", b"\x89PNG")):
        with visitor.page.expect_download() as download:
            stage.get_by_role("button", name=f"Download as {kind}").dispatch_event("click")
        assert download.value.path().read_bytes().startswith(signature)


def test_a_bag_menu_shows_the_new_datas_names(visitor):
    visitor.open("data").page.get_by_text("Counts decide").click()
    expect(visitor.settle().page.get_by_role("combobox", name="Highlighted bag")).to_have_value("1 (team)")
