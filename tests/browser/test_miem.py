import re

from playwright.sync_api import expect


def test_keys_step_through_the_stages_and_a_click_picks_a_bag(visitor):
    visitor.open("miem", step=1)
    stage = visitor.stage("miem")
    for _ in range(2):
        visitor.page.keyboard.press("ArrowRight")
    expect(stage.locator(".mil-say")).to_contain_text("summary vector")
    visitor.settle().click("miem", 300, 2, figure=1)
    expect(visitor.page).to_have_url(re.compile("bag="), timeout=60_000)
    expect(stage.locator(".mil-say")).to_contain_text("Stage 2")
    expect(stage.locator(".mil-note")).not_to_contain_text("Bag 1 ")
    with visitor.page.expect_download() as download:
        visitor.page.get_by_role("button", name="Clusters as CSV").click()
    assert len(download.value.path().read_text().splitlines()) == 401
