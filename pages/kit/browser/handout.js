// The offline file on paper: one step a page, at its last frame, in vector and in the light colours.
import { element } from "./dom.js"
import { drawQuestion } from "./guide.js"

export function prepareHandout(screens, fill) {
  let [handout, stages] = [undefined, []]
  addEventListener("beforeprint", () => {
    if (handout) return
    handout = element("div", "mil-handout", document.body)
    stages = screens.map((screen) => {
      const page = element("div", "", element("section", "", handout))
      element("h2", "", page, { textContent: `${screen.index + 1} · ${screen.title}` })
      element("p", "mil-caption", page, { innerHTML: screen.caption })
      if (screen.question) drawQuestion(element("div", "mil-question", page), screen.question, false)
      const own = fill(page, screen, Infinity, { isPrinted: true })
      page.style.scale = Math.min(1, page.parentNode.offsetHeight / page.offsetHeight)
      return own
    })
  })
  addEventListener("afterprint", () => {
    for (const stage of stages) stage.destroy()
    handout?.remove()
    ;[handout, stages] = [undefined, []]
  })
}
