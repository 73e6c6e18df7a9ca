// The offline file's player. Stages and guide are the dashboard's own: this only turns the screens.
import { clamp, element } from "./dom.js"
import { Guide } from "./guide.js"
import { prepareHandout } from "./handout.js"
import { advance, arrived, hold, walk } from "./keys.js"
import { openPackage } from "./package.js"
import { Stage } from "./stage.js"

const SWIPE_PIXELS = 70

hold("guide")
const { content, startPlotly } = await openPackage()
const { outline, screens, contents, glossary } = content
const needsPlotly = (screen) => screen.stage.needs.includes("plotly")

screens.forEach((screen, position) => {
  for (const [name, change] of [["previous", -1], ["next", 1]]) {
    const other = screens[position + change]
    if (other) screen[name] = { title: other.title, place: [position + change, change < 0] }
  }
})
outline.steps.forEach((step, index) => (step.place = [screens.findIndex((screen) => screen.index === index), false]))

const main = document.querySelector("main")
const guide = new Guide(main, ([position, atEnd]) => open(screens[position], atEnd ? Infinity : 0, true))
const place = element("div", "mil-screen", main)
let stage

function fill(parent, screen, frame, options = {}, filled = new Stage(parent, "offline")) {
  const data = { ...screen.stage, content: contents[screen.stage.content], position: clamp(frame, ...screen.span), lesson: screen.name }
  filled.update({ data: { ...data, ...options } })
  return filled
}

async function open(screen, frame, isNewEntry = false) {
  hold("guide")
  if (needsPlotly(screen)) startPlotly()
  // From one scene to another the stage stays, so that what they share glides.
  const isScene = contents[screen.stage.content].includes('"player":{')
  const kept = isScene && stage?.player ? stage : undefined
  if (!kept) stage?.destroy(), place.replaceChildren()
  guide.show(screen, outline, frame <= screen.span[0])
  stage = fill(place, screen, frame, { present: innerWidth > 1100 ? "1" : "" }, kept)
  if (frame === Infinity) guide.player?.knobs?.slideToEnd()
  if (isNewEntry) history.pushState(null, "", `#${screen.name}`)
  scrollTo(0, 0)
  guide.root.dataset.step = screen.index + 1
  walk.player?.refresh()
  arrived("guide")
  const next = screens[screen.next?.place[0]]
  // Starting Plotly holds the page up, so it waits until the screen before, or until printing.
  if (next && needsPlotly(next)) setTimeout(startPlotly, 1000)
}

function followAnchor() {
  const [name, frame = 1] = location.hash.slice(1).split("-")
  return open(screens.find((screen) => screen.name === name) ?? screens[0], Number(frame) - 1 || 0)
}

// The address names the frame too, once the visitor rests on it.
setInterval(() => {
  const [name, position] = [guide.screen?.name, guide.player?.stage.position]
  const anchor = `#${name}${position > guide.screen?.span[0] ? `-${position + 1}` : ""}`
  if (name && anchor !== location.hash && location.hash.split("-")[0] === `#${name}`) history.replaceState(null, "", anchor)
}, 400)
addEventListener("hashchange", followAnchor)

let touched
addEventListener("touchstart", ({ touches, target }) => (touched = touches.length === 1 && !target.closest("input, dialog, .mil-formula") && touches[0]))
addEventListener("touchend", ({ changedTouches: [end] }) => {
  if (!touched || visualViewport.scale > 1.05 || !guide.player) return
  const [across, down] = [touched.clientX - end.clientX, touched.clientY - end.clientY]
  if (Math.abs(across) > Math.max(SWIPE_PIXELS, 2 * Math.abs(down))) advance(Math.sign(across))
})

const terms = element("dialog", "mil-outline", guide.root, { ariaLabel: "Glossary", onclick: () => terms.close() })
element("h3", "", terms, { textContent: "Glossary" })
const list = element("div", "mil-outline-list", terms)
for (const [word, meaning] of glossary) element("b", "", element("p", "", list), { textContent: `${word}: ` }).after(meaning)
guide.tool("Glossary", "M9 9a3 3 0 1 1 4.5 2.6c-1 .6-1.5 1.2-1.5 2.4M12 18h.01", () => terms.showModal())
guide.tool("Print a handout", "M7 8V4h10v4M7 17H4V8h16v9h-3M7 13h10v7H7z", () => print())
addEventListener("beforeprint", startPlotly)
prepareHandout(screens.filter((screen) => !screen.isVariant), fill)

await followAnchor()
history.replaceState(null, "", location.hash || `#${screens[0].name}`)
// Printing cannot wait for fonts.
document.fonts.forEach((font) => font.load())
