"""Scenes in the cells of one saved notebook."""

import milcore
from milcore import BagSet


def test_cells_step_apart_and_ask_no_server(new_visitor, tmp_path):
    hostile = BagSet([[[0, 0], [1, 2]], [[3, 1]]], ids=['"></iframe><img src=x>', "&amp;</script>"])
    cells = [
        milcore.show("emdd", scene="steps"),
        milcore.show("emdd", scene="steps"),
        milcore.show("matching", hostile),
        milcore.show("kernels", scene="svm"),
    ]
    file = tmp_path / "notebook.html"
    file.write_text('<meta charset="utf-8">' + "".join(cell._repr_html_() for cell in cells), "utf-8")
    page = new_visitor(file.as_uri()).page
    page.goto(file.as_uri())
    stages = [page.frame_locator("iframe").nth(at).locator(".mil-stage") for at in range(len(cells))]
    for stage in stages:
        stage.scroll_into_view_if_needed()
        stage.locator(".mil-figure svg").first.wait_for()
    stages[0].locator(".mil-next").click()
    page.keyboard.press("ArrowRight")
    page.frame_locator("iframe").first.locator('[data-frame="3"]').wait_for()
    assert stages[1].get_attribute("data-frame") == "1"
    assert stages[0].locator(".katex").count() and not stages[0].locator(".mil-hint").count()
    assert not page.locator("img").count() and not stages[2].locator("img").count()
