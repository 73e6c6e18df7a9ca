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
