"""Giving a talk or a page with the one key, in the dashboard or from the offline file."""

from itertools import zip_longest

STATE = """async () => {
    const frame = () => new Promise(requestAnimationFrame)
    // Whatever the key has set going must have arrived.
    while (document.querySelector("html[data-turning], .mil-talk:not([data-step])")) await frame()
    await frame(), await frame()
    // The scene that was left stays in the page, hidden, until the rerun ends.
    const isCurrent = (node) => node.closest(".mil-stage")?.checkVisibility() ?? true
    const all = (selector) => [...document.querySelectorAll(selector)].filter(isCurrent)
    const text = (selector) => all(selector).map((node) => node.textContent).join()
    const talk = document.querySelector(".mil-talk")
    const page = document.querySelector('[data-testid="stMain"]') ?? document.scrollingElement
    const parts = all(".mil-say, .mil-grid, .mil-footer, .mil-question, .mil-table, .mil-slide > *")
    const boxes = parts.filter((node) => node.checkVisibility()).map((node) => node.getBoundingClientRect())
    return {
        step: Number(talk?.dataset.step ?? 0), question: talk?.dataset.question ?? "",
        scene: text(".mil-tabs [aria-selected=true]"),
        frame: Number(all(".mil-player input")[0]?.value ?? 0) + 1,
        frames: Number(all(".mil-player input")[0]?.max ?? 0) + 1,
        words: text(".mil-caption, .mil-say, .mil-knob span"), scrolled: page.scrollTop,
        overflow: Math.max(
            0, ...boxes.map((box) => Math.max(box.bottom - innerHeight, box.right - innerWidth)),
            ...all(".mil-side").map((side) => side.scrollHeight - side.clientHeight - 2),
        ),
    }
}"""


def finished_state(page):
    """Concepts draws its picture ahead of its AUC, which must then arrive."""
    state = page.evaluate(STATE)
    if "AUC …" not in state["words"]:
        return state
    page.locator(".mil-say", has_text="AUC …").wait_for(state="detached")
    return page.evaluate(STATE)


def walk(page, key="PageDown"):
    """Each state, until the key changes nothing."""
    state, earlier = finished_state(page), None
    while state != earlier:
        yield state
        page.keyboard.press(key)
        state, earlier = finished_state(page), state


def there_and_back(page):
    """The states on the way down at 1280 × 720. Page Up must meet the same ones, at 1920 × 1080."""
    page.set_viewport_size({"width": 1280, "height": 720})
    down = list(walk(page))
    page.set_viewport_size({"width": 1920, "height": 1080})
    page.wait_for_timeout(500)
    up = list(walk(page, "PageUp"))
    assert not [state for state in down + up if state["overflow"] or state["scrolled"]]
    assert up[::-1] == down, [pair for pair in zip_longest(down, up[::-1]) if pair[0] != pair[1]][:3]
    return down


def check_lecture(states, lecture):
    """Each scene comes in its turn, and each question is put before it is answered."""
    main_path = {number: step for number, step in enumerate(lecture.steps, 1) if not step.optional}
    assert list(dict.fromkeys(state["step"] for state in states)) == list(main_path)
    for number, step in main_path.items():
        asked = [state["question"] for state in states if state["step"] == number and state["question"]]
        assert [state == "answered" for state in asked] == ([False, True] if step.question else [])
