from playwright.sync_api import expect

COUNT = '[data-key="cell 1 1 count"]'


def test_a_slider_moves_the_dots_before_python_answers(visitor):
    page = visitor.open("distances", scene="separation", frame=6).page
    slider = page.get_by_role("slider", name="Gap between the classes")
    assert page.locator(COUNT).text_content() == "20 of 20 right"
    count = slider.evaluate(
        """(input, count) => {
            input.value = 0
            input.dispatchEvent(new Event("input"))
            return document.querySelector(count).textContent
        }""",
        COUNT,
    )
    assert int(count.split()[0]) < 17
    slider.dispatch_event("change")
    page.wait_for_url("**gap=0**")
    assert visitor.settle().page.locator(COUNT).text_content() == count


def test_a_click_on_a_dot_shows_its_links_and_a_menu_changes_the_distance(visitor):
    page = visitor.open("distances", scene="separation", frame=6).page
    page.mouse.click(*visitor.shape("cell 0 0 dot 3"))
    expect(page.locator('[data-key="crowd title"]')).to_have_text("The links of bag 4")
    page.get_by_role("combobox", name="Distance on the right").select_option(label="Hausdorff")
    assert "Hausdorff" in visitor.settle().page.locator(".mil-say").inner_text()


def test_a_dragged_outlier_moves_hausdorff_and_not_minmin(visitor):
    page = visitor.open("distances", scene="pair", frame=9).page
    (x, y), (left, _) = visitor.shape("B 0"), visitor.shape("A 2")
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(left + 0.5, y, steps=4)
    page.mouse.up()
    visitor.settle()
    assert visitor.shape("B 0")[0] < x - 100
    assert page.locator('[data-key="value 0"] text').text_content() == "2"
    assert "edits=" in page.url and "frame=9" in page.url


def test_a_click_on_a_matrix_cell_picks_that_pair(visitor):
    visitor.open("distances", data="concept", bags=20, scene="matrices").click("matrices", 12, 3, figure=1)
    # Sorted by class: row 3 is the fourth positive bag, and column 12 the third negative one.
    assert "a=7&b=6" in visitor.page.url


def test_play_runs_in_the_browser_without_the_server(visitor):
    frames = []
    visitor.page.on("websocket", lambda socket: socket.on("framesent", lambda frame: frames.append(frame)))
    stage = visitor.open("distances", scene="pair", frame=6).stage("pair")
    stage.get_by_role("button", name="Play").click()
    frames.clear()
    expect(stage).to_have_attribute("data-frame", "9", timeout=120_000)
    visitor.page.wait_for_url("**frame=9*")
    assert len(frames) <= 3


def test_a_plot_keeps_its_zoom_through_a_pick_and_downloads_as_svg_and_png(visitor):
    stage = visitor.open("data", data="concept", m=2, bags=6, scene="check").stage("check")
    figure = stage.locator(".mil-figure").first
    stage.get_by_role("button", name="Zoom out").first.dispatch_event("click")
    zoomed = figure.evaluate("(node) => node._fullLayout.yaxis.range")
    x, y, (bag, _) = figure.evaluate("""({data}) => {
        const t = data.find(({name}) => name === "negative")
        return [t.x.at(-1), t.y.at(-1), t.customdata.at(-1)]
    }""")
    assert bag and f"Marked: bag {bag + 1} (negative)" in visitor.click("check", x, y).text()
    assert figure.evaluate("(node) => node._fullLayout.yaxis.range") == zoomed
    for kind, signature in (("SVG", b"<svg"), ("PNG", b"\x89PNG")):
        with visitor.page.expect_download() as download:
            stage.get_by_role("button", name=f"Download as {kind}").first.dispatch_event("click")
        assert download.value.path().read_bytes().startswith(signature)


def test_an_example_that_is_dragged_and_undone_stays_on_its_page(visitor):
    page = visitor.open("distances", scene="pair").page
    x, y = visitor.shape("B 0")
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x - 100, y + 50, steps=4)
    page.mouse.up()
    page.wait_for_url("**edits=*")
    visitor.settle().page.get_by_role("button", name="Undo").click()
    page.wait_for_url(lambda url: "data=" not in url)
    visitor.menu_entry("emdd").click()
    visitor.page.wait_for_url("**/emdd*")
    assert visitor.settle().page.locator(".mil-stage").count() and "data=" not in page.url
