import pytest

from tests.harness import PAGES, serve


@pytest.mark.parametrize("page", PAGES)
def test_a_page_opens_with_its_picture_in_view(returning, page):
    shown = returning.open(page).page
    assert not shown.locator('[data-testid="stException"], [data-testid="stAlertContentError"]').count()
    if page not in ("lessons", "talk", "reference", "paper"):
        assert shown.locator(".mil-figure svg").first.bounding_box()["y"] < 500
    returning.assert_quiet()


def test_a_deep_link_works_as_the_first_request_under_a_sub_path(new_visitor):
    with serve(base="course/bags") as address:
        page = new_visitor(address).open("distances").page
        assert page.locator('[data-testid="stTopNavLink"]').first.inner_text() == "Start"
        assert page.locator(".mil-figure svg").first.is_visible()
        page.goto(f"{address}/start?scene=story&frame=4")
        assert page.locator(".mil-player output").inner_text() == "4 / 10"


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


def test_a_phones_menu_closes_on_the_page_that_it_opens(new_visitor):
    visitor = new_visitor(width=390, height=844, has_touch=True, is_mobile=True).open("start")
    visitor.page.get_by_test_id("stExpandSidebarButton").tap()
    visitor.page.get_by_test_id("stSidebarNavLink").filter(has_text="Matching").tap()
    visitor.page.wait_for_url("**/matching*")
    assert visitor.settle().page.get_by_test_id("stSidebar").get_attribute("data-collapsed") == "true"
