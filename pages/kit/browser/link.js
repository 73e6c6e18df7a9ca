// The Copy link button, and the ways off a page. They and the downloads wait until Python has heard of every step, edit and setting.
import { element, icon } from "./dom.js"
import { guardDownloads } from "./downloads.js"
import { walk } from "./keys.js"
import { allHeard } from "./outbox.js"
import { SIDEBAR_LINK, toggleSidebar, WIDGETS } from "./streamlit.js"
import "./tips.js"

const CHAIN = "M10 14a4 4 0 0 0 6 0l3-3a4 4 0 0 0-6-6l-1 1M14 10a4 4 0 0 0-6 0l-3 3a4 4 0 0 0 6 6l1-1"
const TICK = "M5 13l4 4L19 7"

let latest
let asked = Date.now()

export function show(component) {
  latest = component
  const parent = component.parentElement
  const box = parent.querySelector(".mil-link") ?? build(parent)
  box.hidden = component.data.query === null
}

function build(parent) {
  const box = element("div", "mil-link", parent)
  const button = element("button", "", box, { ariaLive: "polite" })
  const field = element("input", "", box, { hidden: true, readOnly: true, ariaLabel: "Link to this view" })
  const say = (path, text) => (button.innerHTML = `${icon(path)}<span>${text}</span>`)
  say(CHAIN, "Copy link")
  field.onblur = () => (field.hidden = true)
  button.onclick = async () => {
    say(CHAIN, "Copying")
    const copied = await copy(currentLink(), field).catch(() => false)
    say(copied ? TICK : CHAIN, copied ? "Copied" : field.hidden ? "Copy link" : "Copy this")
    setTimeout(say, 2500, CHAIN, "Copy link")
  }
  return box
}

async function currentLink() {
  await heard()
  return new URL(`?${latest.data.query}`, location.href).href
}

// A request carries every widget's value, so its answer means that Python has them all.
async function heard() {
  touched = false
  walk.player?.report()
  await until(allHeard)
  const request = ++asked
  latest.setStateValue("asked", request)
  await until(() => latest.data.answered >= request)
}

async function until(condition) {
  for (let waited = 0; !condition(); waited += 25) {
    if (waited > 120_000) throw new Error("The server does not answer.")
    await new Promise((resume) => setTimeout(resume, 25))
  }
}

async function copy(link, field) {
  try {
    // Safari allows the write only during the click, so the clipboard is given a promise.
    const text = link.then((href) => new Blob([href], { type: "text/plain" }))
    await navigator.clipboard.write([new ClipboardItem({ "text/plain": text })])
    return true
  } catch {
    // A classroom's plain http, or a frame, has no clipboard API. If this fails too, the link stays selected.
    Object.assign(field, { value: await link, hidden: false }).focus()
    field.select()
    return (field.hidden = document.execCommand("copy"))
  }
}

// Streamlit drops a page's widgets on leaving it, with any value that Python has not taken yet.
let touched = false
for (const type of ["input", "pointerup"]) {
  addEventListener(type, ({ target }) => (touched ||= Boolean(target.closest?.(WIDGETS))), true)
}
const isAhead = () => touched || !allHeard() || Boolean(walk.player?.busy)
guardDownloads(isAhead, heard)

addEventListener("click", (event) => {
  const link = event.target.closest?.("a[href]:not([download], [target=_blank])")
  if (!link || !event.isTrusted || !latest?.parentElement.isConnected) return
  if (!isAhead()) return
  event.preventDefault()
  event.stopPropagation()
  heard().finally(() => link.click())
}, true)

// The server soon forgets the data of a tab that was closed, and waits long for one that merely fell silent.
addEventListener("pagehide", () => latest?.data.tab && navigator.sendBeacon(`milcore-closing/${latest.data.tab}`))

// The button beside the choice of data opens and closes the sidebar. On a phone the menu is in there too,
// and would go on covering the page that it has opened.
addEventListener("click", ({ target }) => target.closest?.(`.mil-data-button, ${SIDEBAR_LINK}`) && toggleSidebar())

// Streamlit enters a new page's path and its settings into the history apart, in either order. Back must not
// stop between the two, so one action of the visitor makes one entry.
const pushState = history.pushState.bind(history)
let acted = false
for (const type of ["pointerdown", "keydown", "click", "change"]) addEventListener(type, () => (acted = true), true)
history.pushState = (...entry) => {
  if (acted) pushState(...entry)
  else history.replaceState(...entry)
  acted = false
}
