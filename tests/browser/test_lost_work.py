"""An upload outlasts a reload and a lost connection, for its own browser alone."""

import time

import pytest

from tests.harness import ROOT, Visitor, serve

FILE = ROOT / "sample_data" / "tablet_batches.csv"


@pytest.fixture(scope="module")
def address():
    with serve(base="class") as running:
        yield running


def data_name(visitor):
    visitor.page.wait_for_selector(".mil-data-button")
    return visitor.settle().page.input_value(".st-key-chooser input")


def upload(visitor):
    visitor.open("data", scene="upload").upload(FILE).page.get_by_role("button", name="Use this data").click()
    visitor.page.wait_for_url("**/explore*")
    return visitor.shows_data(f"Yours: {FILE.name}")


def test_an_upload_outlasts_a_reload_and_opens_in_a_second_tab_but_in_no_other_browser(new_visitor):
    analyst = upload(new_visitor())
    said, link = analyst.text(), analyst.page.url
    for _ in range(2):
        analyst.page.reload()
        assert FILE.name in data_name(analyst) and analyst.text() == said
    (cookie,) = (each for each in analyst.context.cookies() if each["name"].startswith("milcore"))
    assert cookie["expires"] == -1 and cookie["httpOnly"] and cookie["value"] not in link

    analyst.page = analyst.context.new_page()
    analyst.page.goto(link.replace("/explore", "/data"))
    assert FILE.name in data_name(analyst)

    other = new_visitor()
    other.page.goto(link)
    assert data_name(other) == "None: it is not here" and "is not here" in other.text()
    other.menu_entry("aggregation").click()
    other.page.get_by_role("heading", name="Aggregation").wait_for()
    assert "is not here" in other.settle().text() and not other.page.locator(".mil-stage").count()
    other.page.get_by_role("button", name="Use this page's example").click()
    other.page.wait_for_selector(".mil-stage")


# The tab's connections fail while `window.isAsleep` is set.
SLEEPY = """window.WebSocket = class extends WebSocket {
    constructor(address, protocols) {
        super(address, protocols)
        window.connection = this
        if (window.isAsleep) this.close()
    }
}"""


def test_an_upload_outlasts_a_lost_connection(browser, address):
    analyst = Visitor(browser, address)
    analyst.page.add_init_script(SLEEPY)
    said = upload(analyst).text()
    analyst.page.evaluate("window.isAsleep = true, connection.close()")
    time.sleep(6)  # The server sweeps every five seconds.
    analyst.page.evaluate("window.isAsleep = false")
    analyst.page.wait_for_selector('[data-test-connection-state="CONNECTED"]')
    assert FILE.name in data_name(analyst) and analyst.text() == said
    analyst.menu_entry("data").click()
    assert "Data check" in analyst.settle().text()
    analyst.context.close()
