// A talk or lesson in the dashboard, where Python sets each step up on its real page.
import { Guide } from "./guide.js"
import { arrived, hold, walk } from "./keys.js"
import { needKatex } from "./libraries.js"
import { Outbox } from "./outbox.js"
import { isIdle } from "./streamlit.js"

const SLIDERS = "M4 8h16M4 16h16M9 5v6M15 13v6"

// A turn is acknowledged on the next page, so this outbox outlasts its own.
const outbox = new Outbox()
let guide, shown, watch

export async function show({ data, parentElement, setStateValue }) {
  if (data.screen.slide && !window.katex) await needKatex()
  if (!guide) {
    guide = new Guide(parentElement, (place) => outbox.send({ kind: "turn", id: place }))
    const controls = guide.tool("The page's controls", SLIDERS, () => {
      controls.ariaPressed = document.documentElement.toggleAttribute("data-controls")
    })
    guide.tool("Leave", "M6 6l12 12M18 6L6 18", () => (walk.player?.interrupt(), outbox.send({ kind: "leave" })))
  }
  if (guide.root.parentNode !== parentElement) parentElement.replaceChildren(guide.root)
  outbox.connect(guide.root, setStateValue, data.heard)
  const now = JSON.stringify([data.lesson, data.setups, data.screen])
  if (outbox.events.length || now === shown) return
  shown = now
  hold("guide")
  guide.show(data.screen, data.outline, data.isFresh)
  awaitStep(data)
}

// A step has arrived once its player is drawn, or the page has ended without one.
function awaitStep({ lesson, screen }) {
  clearInterval(watch)
  delete guide.root.dataset.step
  let idle = 0
  watch = setInterval(() => {
    const stages = [...document.querySelectorAll('[class*="st-key-stage-"]')].map((box) => box.querySelector(".mil-stage"))
    const drawn = stages.filter((stage) => stage?.dataset.draws && stage.dataset.lesson === lesson)
    idle = isIdle() ? idle + 1 : 0
    const isPlaying = !screen.keysOnly && drawn.includes(walk.player?.stage.root)
    if (!isPlaying && idle < (drawn.length === stages.length ? 8 : 1200)) return
    clearInterval(watch)
    guide.root.dataset.step = screen.index + 1
    guide.player ? guide.player.refresh() : guide.refresh()
    arrived("guide")
  }, 16)
}
