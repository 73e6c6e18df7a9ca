def test_a_click_on_a_grey_shot_picks_its_video(visitor):
    visitor.open("miem", scene="concepts", frame=2)
    visitor.page.mouse.click(*visitor.shape("instance 6 6"))
    assert "one plot" in visitor.settle().text()
    assert "bag=7" in visitor.page.url
    with visitor.page.expect_download() as download:
        visitor.page.get_by_role("button", name="Clusters as CSV").click()
    assert len(download.value.path().read_text().splitlines()) == 13


def test_a_click_among_many_instances_picks_a_bag(visitor):
    visitor.open("miem", data="mixture", step=1)
    visitor.page.mouse.click(*visitor.shape("plot frame"))
    assert "bag=" in visitor.settle().page.url
