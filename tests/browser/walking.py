"""Giving a talk or a page with the one key, in the dashboard or from the offline file."""

STATE = """() => {
    const text = (selector) => [...document.querySelectorAll(selector)].map((node) => node.textContent).join()
    const talk = document.querySelector(".mil-talk"), stage = document.querySelector(".mil-stage[data-scene]")
    const page = document.querySelector('[data-testid="stMain"]') ?? document.scrollingElement
    const shown = ".mil-say, .mil-grid, .mil-footer, .mil-question, .mil-table"
    const parts = [...document.querySelectorAll(shown)]
    const boxes = parts.filter((node) => node.checkVisibility()).map((node) => node.getBoundingClientRect())
    const side = document.querySelector(".mil-side")
    return {
        step: Number(talk?.dataset.step ?? 0), question: talk?.dataset.question ?? "",
        scene: text(".mil-tabs [aria-selected=true]"), frame: Number(stage?.dataset.frame ?? 0),
        words: text(".mil-caption, .mil-say, .mil-knob span"), scrolled: page.scrollTop,
        overflow: Math.max(
            0, ...boxes.map((box) => Math.max(box.bottom - innerHeight, box.right - innerWidth)),
            side ? side.scrollHeight - side.clientHeight - 2 : 0,
        ),
    }
}"""
# The key is sent, and whatever it set going has arrived.
AT_REST = """() => !document.documentElement.hasAttribute("data-turning")
    && !document.querySelector(".mil-talk:not([data-step])")"""


def state_of(page):
    page.wait_for_function(AT_REST, polling=20)
    page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
    return page.evaluate(STATE)


def walk(page, key="PageDown"):
    """Each state, until the key changes nothing."""
    state, earlier = state_of(page), None
    while state != earlier:
        yield state
        page.keyboard.press(key)
        state, earlier = state_of(page), state
