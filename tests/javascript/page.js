// A page without a browser. Import this before any script of the dashboard, since those listen as they load.
import { JSDOM } from "jsdom"

export const dom = new JSDOM("<main></main>", { url: "http://localhost/distances", pretendToBeVisual: true })
for (const name of ["document", "location", "Element", "HTMLElement", "KeyboardEvent"]) globalThis[name] = dom.window[name]
globalThis.addEventListener = dom.window.addEventListener.bind(dom.window)
globalThis.matchMedia = () => ({ matches: false })

export function newRoot() {
  return document.body.appendChild(document.createElement("div"))
}
