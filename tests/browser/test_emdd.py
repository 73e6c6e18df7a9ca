import re
from urllib.parse import parse_qs, urlparse

import pytest

from milcore.datasets import make_concept


def test_a_click_starts_a_run_there(visitor):
    visitor.open("emdd", data="concept", bags=30).click("emdd", 20, 80)
    start = parse_qs(urlparse(visitor.page.url).query)["start"][0]
    assert [float(value) for value in start.split(",")] == pytest.approx([20, 80], abs=1)
    visitor.page.get_by_role("button", name="First").click()
    x, y = re.search(r"begins at \(([\d.]+), ([\d.]+)\)", visitor.settle().text()).groups()
    assert [float(x), float(y)] == pytest.approx([20, 80], abs=1)
    visitor.page.keyboard.press("ArrowRight")
    assert "E-step 1." in visitor.settle().text()


def test_the_result_follows_a_dragged_instance(visitor):
    data = make_concept(10, 3, random_state=0)
    witness = data[0][data.instance_labels[0] == 1][0]
    sentence = visitor.open("emdd", data="concept", bags=10, m=3).stage("emdd").locator(".mil-say")
    before = sentence.inner_text()
    visitor.drag("emdd", witness, (70, 30))
    assert "edits=" in visitor.page.url
    assert "start=" not in visitor.page.url
    assert sentence.inner_text() != before
