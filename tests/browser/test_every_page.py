import pytest

from tests.harness import PAGES, serve


@pytest.mark.parametrize("page", PAGES)
def test_a_deep_link_works_as_the_servers_first_request(new_visitor, page):
    with serve() as address:
        visitor = new_visitor(address).open(page)
        assert visitor.page.locator('[data-testid="stTopNavLink"]').first.inner_text() == "Start"
        assert not visitor.page.locator(
            '[data-testid="stException"], [data-testid="stAlertContentError"]'
        ).count()
        if page not in ("lessons", "reference", "paper"):
            assert visitor.page.locator(".mil-figure .main-svg").first.bounding_box()["y"] < 500


def test_pages_work_under_a_sub_path(new_visitor):
    with serve(base="course/bags") as address:
        assert new_visitor(address).open("distances").stage("pair").locator(".point").count() > 10


def test_controls_show_their_values_after_the_menu_changes_the_page(visitor):
    visitor.open("distances", data="distribution", alpha=0.5, metric="meanmin", ground="manhattan", seed=3)
    for name in ("neighbours", "clustering", "kernels", "distances"):
        visitor.menu_entry(name).click()
        shown = controls_of(visitor.settle())
        assert {"0.5", "3"} <= set(shown)
        visitor.page.reload()
        visitor.page.wait_for_selector("h1")
        assert controls_of(visitor.settle()) == shown


def controls_of(visitor):
    return visitor.page.locator("input:not([type=file])").evaluate_all("all => all.map((each) => each.value)")
