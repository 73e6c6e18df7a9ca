// The offline file on paper, in vector and in the light colours. Each step has a page with its last frame.
// A question stands over the frame that answers it, which gets a page of its own if it is an earlier one.
import { element } from "./dom.js"
import { drawQuestion } from "./guide.js"
import { drawSlide } from "./slide.js"

export function prepareHandout(screens, fill) {
  let [handout, stages] = [undefined, []]

  function addPage(screen, frame, question) {
    const page = element("div", "", element("section", "", handout))
    element("h2", "", page, { textContent: `${screen.index + 1} · ${screen.title}` })
    element("p", "mil-caption", page, { innerHTML: screen.caption })
    if (question) drawQuestion(element("div", "mil-question", page), question, false)
    if (screen.slide) drawSlide(page, screen.slide)
    else stages.push(fill(page, screen, frame, { isPrinted: true }))
    if (screen.notes && question === screen.question) element("p", "mil-lecturers-notes", page, { textContent: screen.notes })
    page.style.scale = Math.min(1, page.parentNode.offsetHeight / page.offsetHeight)
  }

  addEventListener("beforeprint", () => {
    if (handout) return
    handout = element("div", "mil-handout", document.body)
    for (const screen of screens.filter(({ question }) => question?.state !== "open")) {
      addPage(screen, screen.question?.before ?? Infinity, screen.question)
      const stage = screen.stage && stages.at(-1)
      if (stage && stage.position < Math.min(screen.span[1], stage.content.frames.length - 1)) addPage(screen, Infinity)
    }
  })
  addEventListener("afterprint", () => {
    for (const stage of stages) stage.destroy()
    handout?.remove()
    ;[handout, stages] = [undefined, []]
  })
}
