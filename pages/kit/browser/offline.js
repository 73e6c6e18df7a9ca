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
const needsPlotly = (screen) => screen.stage?.needs.includes("plotly")

// A lesson's task has two screens. The key goes on within a step, and then to the next that is not optional.
screens.forEach((screen, position) => {
  const isOnTheWay = (other) => other.index === screen.index || !outline.steps[other.index].optional
  const [previous, next] = [screens.slice(0, position).findLast(isOnTheWay), screens.slice(position + 1).find(isOnTheWay)]
  if (previous) screen.previous = { title: previous.title, place: [previous.index, true, previous.name] }
  if (next) screen.next = { title: next.title, place: [next.index, false, next.name] }
})
const named = (name) => screens.find((screen) => screen.name === name)
const opening = screens.find((screen) => !outline.steps[screen.index].optional) ?? screens[0]

const main = document.querySelector("main")
const guide = new Guide(main, ([index, atEnd, name = `${index + 1}`]) => open(named(name), atEnd ? Infinity : 0, true))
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
  const isScene = contents[screen.stage?.content]?.includes('"player":{')
  const kept = isScene && stage?.player ? stage : undefined
  if (!kept) stage?.destroy(), place.replaceChildren()
  guide.show(screen, outline, frame <= screen.span[0])
  stage = screen.stage && fill(place, screen, frame, { present: innerWidth > 1100 ? "1" : "" }, kept)
  if (isNewEntry) history.pushState(null, "", `#${screen.name}`)
  scrollTo(0, 0)
  guide.root.dataset.step = screen.index + 1
  walk.player?.refresh()
  arrived("guide")
  const next = named(screen.next?.place[2])
  // Starting Plotly holds the page up, so it waits until the screen before, or until printing.
  if (next && needsPlotly(next)) setTimeout(startPlotly, 1000)
}

function followAnchor() {
  const [name, frame = 1] = location.hash.slice(1).split("-")
  return open(named(name) ?? opening, Number(frame) - 1 || 0)
}

// The address names the frame too, once the visitor rests on it.
setInterval(() => {
  const [name, position] = [guide.screen?.name, guide.player?.stage.position]
  const anchor = `#${name}${position > guide.screen?.span[0] ? `-${position + 1}` : ""}`
  if (name && anchor !== location.hash && location.hash.split("-")[0] === `#${name}`) history.replaceState(null, "", anchor)
}, 400)
addEventListener("hashchange", followAnchor)

let touched
addEventListener("touchstart", ({ touches, target }) => (touched = touches.length === 1 && !target.closest("input, dialog, .mil-formula, .math, table") && touches[0]))
addEventListener("touchend", ({ changedTouches: [end] }) => {
  if (!touched || visualViewport.scale > 1.05) return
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
prepareHandout(screens, fill)

await followAnchor()
history.replaceState(null, "", location.hash || `#${opening.name}`)
// Printing cannot wait for fonts.
document.fonts.forEach((font) => font.load())
