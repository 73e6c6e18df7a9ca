// A page's scenes, as tabs.
import { element } from "./dom.js"
import { arrived, walk } from "./keys.js"
import { outboxFor } from "./outbox.js"
import { isIdle } from "./streamlit.js"

export function show({ data, parentElement, setStateValue }) {
  const list = parentElement.querySelector(".mil-tabs") ?? element("div", "mil-tabs", parentElement, { role: "tablist", ariaLabel: "Scenes" })
  const outbox = outboxFor("scenes")
  outbox.connect(list, setStateValue, data.heard)
  if (outbox.events.length) return
  const { scenes, open } = data
  const mark = (chosen) => [...list.children].forEach((tab, position) => (tab.ariaSelected = position === chosen))
  const go = (position, atEnd = false) => {
    walk.player?.interrupt()
    mark(position)
    outbox.send({ kind: "scene", id: [scenes[position].name, atEnd] })
  }
  if (list.scenes !== JSON.stringify(scenes)) {
    list.scenes = JSON.stringify(scenes)
    list.replaceChildren()
    scenes.forEach(({ title }, position) => element("button", "", list, { role: "tab", textContent: title, onclick: () => list.go(position) }))
  }
  Object.assign(list, { go, hidden: scenes.length < 2 })
  mark(open)
  const tab = list.children[open]
  list.scrollLeft = tab.offsetLeft - list.offsetLeft - (list.clientWidth - tab.offsetWidth) / 2
  walk.turner = {
    beyond: (change) => list.isConnected && scenes[open + change]?.title,
    turn: (change) => go(open + change, change < 0),
  }
  walk.player?.refresh()
  // Only the browser sees a link's anchor.
  const anchor = ANCHOR.pop()
  if (anchor) outbox.send({ kind: "anchor", id: anchor })
  awaitScene(list, scenes[open].name)
}

const ANCHOR = [new URL(performance.getEntriesByType("navigation")[0]?.name ?? location.href).hash.slice(1)]

// A scene has arrived once its stage is drawn, or the page has ended without one.
function awaitScene(list, name) {
  clearInterval(list.watch)
  let idle = 0
  list.watch = setInterval(() => {
    const stage = document.querySelector(".mil-stage[data-scene][data-draws]")
    idle = isIdle() ? idle + 1 : 0
    if (list.ariaBusy === "true" && list.isConnected) return
    // A stage that has its place may still be loading Plotly, and a press meanwhile must not pass it by.
    const patience = document.querySelector(`.st-key-stage-${name}:not(:has([data-draws]))`) ? 1200 : 60
    if (stage?.dataset.scene === name || idle > patience) clearInterval(list.watch), arrived("scenes")
  }, 16)
}
