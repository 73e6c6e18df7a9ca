"""Links, view files, the browser's history, presenting and embedding."""

from urllib.parse import parse_qsl, urlsplit

DRAWING = "1~n1_2_2~a0_4_2~a0_1_7~n1_9_7~a1_11_7~n0_3_3"
CLIPBOARD = {"permissions": ["clipboard-read", "clipboard-write"]}
PICTURES = """[...document.querySelectorAll('.mil-figure')].map((node) =>
    [...node.querySelectorAll('[data-key]')].map((shape) => shape.dataset.key + shape.textContent).sort())"""


def settings(address):
    return dict(parse_qsl(urlsplit(address).query))


def seen(visitor):
    page = visitor.settle().page
    return page.locator("h1, .mil-say, .mil-player output").all_inner_texts(), page.evaluate(PICTURES)


def copy_link(visitor):
    visitor.page.get_by_role("button", name="Copy link").click()
    visitor.page.get_by_role("button", name="Copied").wait_for()
    return visitor.page.evaluate("navigator.clipboard.readText()")


def follow(visitor, address):
    visitor.page.goto(address)
    visitor.page.wait_for_selector(".mil-stage[data-draws]")
    return visitor


def test_a_link_copied_right_after_stepping_reopens_the_view(new_visitor):
    lecturer = new_visitor(**CLIPBOARD).open(
        "matching", data="drawn", edits=DRAWING, penalty=3, scene="steps", frame=1
    )
    # In one go, so that Python cannot have heard of the steps.
    lecturer.page.evaluate(
        """() => ['[title=Next]', '[title=Next]', '.mil-link button']
            .forEach((button) => document.querySelector(button).click())"""
    )
    lecturer.page.get_by_role("button", name="Copied").wait_for()
    link = lecturer.page.evaluate("navigator.clipboard.readText()")
    assert settings(link).items() >= {"v": "1", "frame": "3", "edits": DRAWING, "penalty": "3"}.items()
    student, expected = new_visitor(), seen(lecturer)
    assert seen(follow(student, link)) == expected
    assert seen(follow(student, lecturer.page.url)) == expected


def test_a_link_is_copied_where_there_is_no_clipboard_api(new_visitor):
    visitor = new_visitor(**CLIPBOARD).open("start", seed=4)
    visitor.page.evaluate("navigator.clipboard.write = undefined")
    assert settings(copy_link(visitor)).items() >= {"data": "concept", "m": "7", "seed": "4"}.items()


def test_a_drawing_too_large_for_a_link_travels_as_a_file(new_visitor, tmp_path):
    edits = "1~n1_1_1~n0_2_2" + "".join(f"~a{i % 2}_{i / 50}_{i % 9}.25" for i in range(550))
    lecturer = new_visitor().open("data", data="drawn", edits=edits, bag=2, scene="look")
    assert settings(lecturer.page.url) == {"data": "too-large"}
    lecturer.page.get_by_role("button", name="Copy link").click()
    lecturer.page.get_by_text("too large for a link").wait_for()
    with lecturer.page.expect_download() as download:
        lecturer.page.get_by_role("button", name="Download the view file").click()
    download.value.save_as(tmp_path / download.value.suggested_filename)

    student = new_visitor().open("data", tab="upload")
    student.page.locator(".st-key-data-file input").set_input_files(tmp_path / "data.milcore.json")
    student.page.wait_for_selector("[data-stage=look][data-draws]")
    assert seen(student) == seen(lecturer)
    student.page.get_by_role("button", name="Copy link").click()
    student.page.get_by_text("Your own data stays out of links").wait_for()


def test_back_and_forward_walk_through_settings_and_pages(visitor):
    page = visitor.open("data", data="teams", bags=8).page
    first = seen(visitor)
    page.get_by_text("Draw", exact=True).click()
    page.wait_for_selector("[data-stage=draw][data-draws]")
    visitor.settle().click("draw", 5, 5)
    edited = seen(visitor)
    page.get_by_role("link", name="Start").click()
    page.get_by_role("heading", name="Objects that are bags").wait_for()
    assert "edits" in settings(visitor.settle().page.url)
    for go, words, expected in [
        (page.go_back, "is team and has 12", edited),
        (page.go_back, "is team and has 11", None),
        (page.go_back, "8 bags of", first),
        (page.go_forward, "is team and has 11", None),
        (page.go_forward, "is team and has 12", edited),
    ]:
        go()
        page.get_by_text(words).wait_for()
        assert expected in (seen(visitor), None)


def test_presenting_hides_prose_enlarges_the_rest_and_steps_with_a_clicker(new_visitor):
    def sizes():
        return page.evaluate(
            """() => [
                parseFloat(getComputedStyle(document.querySelector('.mil-say')).fontSize),
                document.querySelector('.mil-player output').getBoundingClientRect().height,
            ]"""
        )

    visitor = new_visitor(width=1920, height=1080).open("matching", scene="steps", frame=1)
    page, code = visitor.page, visitor.page.get_by_text("Show the code")
    before = sizes()
    assert code.is_visible()
    page.get_by_text("Present", exact=True).click()
    page.wait_for_url("**present=1*")
    visitor.settle()
    assert not code.is_visible() and not page.get_by_test_id("stSidebar").is_visible()
    assert all(now > 1.4 * then for now, then in zip(sizes(), before, strict=True))
    for key in ("PageDown", "PageDown", "PageDown", "PageUp"):
        page.keyboard.press(key)
    page.wait_for_url("**frame=3*")
    assert page.locator(".mil-player output").inner_text().startswith("3 /")


def test_an_embedded_page_stays_embedded_across_reruns(visitor):
    # The course site is a page of another origin, which holds the dashboard in a frame.
    visitor.page.set_content(
        f'<iframe src="{visitor.address}/matching?embed=true&scene=steps&frame=1" width=1200 height=700>'
    )
    frame = visitor.page.frames[1]
    for step in (2, 3):
        frame.get_by_role("button", name="Next").click()
        frame.wait_for_url(lambda address, step=step: settings(address).get("frame") == str(step))
    assert settings(frame.url)["embed"] == "true"
    assert not frame.get_by_test_id("stMainMenu").is_visible()
    frame.get_by_role("button", name="Copy link").click()
    frame.get_by_role("button", name="Copied").wait_for()
