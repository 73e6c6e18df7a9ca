"""Frames that move, and the one key."""

PLACE = "(key) => document.querySelector(`[data-key='${key}'] > *`).getBoundingClientRect().x"
APPLE = "oneinstance 0 0"
TRACK = f"""async (key) => {{
    const place = {PLACE}, places = [place(key)]
    dispatchEvent(new KeyboardEvent("keydown", {{ key: "PageDown" }}))
    do places.push((await new Promise(requestAnimationFrame), place(key)))
    while (document.querySelector("[data-moving]"))
    return places
}}"""


def test_a_mark_glides_to_its_next_place(visitor):
    places = visitor.open("start").page.evaluate(TRACK, APPLE)
    assert places == sorted(places) and len(set(places)) > 2


def test_a_mark_jumps_for_those_who_ask_for_less_motion(new_visitor):
    places = new_visitor(reduced_motion="reduce").open("start").page.evaluate(TRACK, APPLE)
    assert len(set(places)) == 2


def test_quick_presses_all_count_and_the_url_follows(visitor):
    page = visitor.open("start").page
    for key in ["PageDown"] * 5 + ["PageUp"]:
        page.keyboard.press(key)
    assert page.locator(".mil-player output").inner_text() == "5 / 10"
    page.wait_for_url("**frame=5**")
    page.reload()
    assert page.locator(".mil-player output").inner_text() == "5 / 10"


def test_a_term_explains_itself(visitor):
    visitor.open("start", scene="story", frame=3).page.locator(".mil-term").first.hover()
    assert "set of points" in visitor.page.get_by_role("tooltip").inner_text()


def test_an_anchor_opens_its_scene(visitor):
    visitor.page.goto(f"{visitor.address}/data?data=teams&bags=8&tab=draw#bags")
    visitor.stage("look").wait_for()


def test_many_points_are_drawn_without_webgl(visitor):
    visitor.page.add_init_script(
        """const context = HTMLCanvasElement.prototype.getContext
        HTMLCanvasElement.prototype.getContext = function (kind, ...rest) {
            return kind.includes("webgl") ? null : context.call(this, kind, ...rest)
        }"""
    )
    visitor.open("data", data="apples", bags=280, scene="check")
    assert visitor.stage("check").locator(".point").count() > 8400
