import re

from playwright.sync_api import expect

from milcore.datasets import make_concept
from milcore.distances import distance


def test_keys_step_and_the_link_follows(visitor):
    visitor.open("matching", step=1)
    stage = visitor.stage("matching")
    for key in ("ArrowRight", "ArrowRight", "PageDown", "ArrowRight", "ArrowLeft"):
        visitor.page.keyboard.press(key)
    expect(stage).to_have_attribute("data-step", "4")
    expect(stage.locator(".mil-marked")).to_contain_text("Cover")
    expect(stage.locator(".mil-say")).to_contain_text("smallest uncovered value")
    visitor.page.wait_for_url(re.compile("step=4"))
    stage.get_by_role("button", name="Last").click()
    expect(stage.locator(".mil-say")).to_contain_text("diagonal")


def test_the_result_and_its_latex_follow_a_dragged_instance(visitor):
    data = make_concept(100, 4, random_state=0)
    a, b = data[17].copy(), data[12]
    visitor.open("matching").drag("matching", a[0], (20, 20), figure=1)
    a[0] = 20, 20
    bound = visitor.stage("matching").locator(".mil-note b").first.inner_text()
    assert (
        abs(float(bound) - distance(a, b, "matching"))
        < 1
        < abs(float(bound) - distance(data[17], b, "matching"))
    )
    with visitor.page.expect_download() as download:
        visitor.page.get_by_role("button", name="This run as LaTeX").click()
    assert f"The pairing costs {bound}" in download.value.path().read_text()
