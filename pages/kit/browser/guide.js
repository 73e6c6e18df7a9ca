// A talk's bar: title, caption, outline and the question to the hall. The dashboard and the offline file share it.
import { element, icon } from "./dom.js"
import { advance, hold, walk } from "./keys.js"
import { drawSlide } from "./slide.js"
import { stored } from "./storage.js"

const LIST = "M9 6h11M9 12h11M9 18h11M4 6h.01M4 12h.01M4 18h.01"

export class Guide {
  // `go` takes a place: a step's position, and whether to enter it from its end.
  constructor(parent, go) {
    this.go = go
    this.root = element("div", "mil-talk", parent)
    const bar = element("div", "mil-talk-bar", this.root)
    this.title = element("h2", "", bar)
    this.tools = element("div", "mil-talk-tools", bar)
    this.tool("Screen before", "M15 5l-7 7 7 7", () => advance(-1, true)).className = "mil-talk-turn"
    this.tool("Next screen", "M9 5l7 7-7 7", () => advance(1, true)).className = "mil-talk-turn"
    this.count = element("span", "", this.tool("Outline", LIST, () => this.openOutline()))
    this.caption = element("p", "mil-caption", this.root)
    this.question = element("div", "mil-question", this.root, { ariaLive: "polite" })
    this.slide = element("div", "", this.root)
    this.dialog = element("dialog", "mil-outline", this.root, { ariaLabel: "Outline" })
    this.dialog.onclick = ({ target }) => target === this.dialog && this.dialog.close()
    this.heading = element("h3", "", this.dialog)
    this.list = element("div", "mil-outline-list", this.dialog)
  }

  tool(name, path, onclick) {
    return element("button", "", this.tools, { innerHTML: icon(path), title: name, ariaLabel: name, onclick })
  }

  get isLive() {
    return this.root.isConnected
  }

  // `isFresh` says that the screen is entered from its beginning. Python has escaped its texts.
  show(screen, outline, isFresh) {
    Object.assign(this, { screen, outline })
    this.asking = screen.question?.state === "open" || (isFresh && this.opensOnQuestion)
    this.root.hidden = Boolean(screen.keysOnly)
    this.title.textContent = screen.title
    this.count.textContent = `${screen.index + 1} / ${outline.steps.length}`
    this.root.style.setProperty("--done", `${(100 * (screen.index + 1)) / outline.steps.length}%`)
    this.caption.innerHTML = screen.caption
    this.slide.replaceChildren()
    if (screen.slide) drawSlide(this.slide, screen.slide)
    walk.guide = this
    this.refresh()
  }

  get player() {
    return walk.player?.isLive ? walk.player : undefined
  }

  get opensOnQuestion() {
    const { question, span } = this.screen
    return Boolean(question && !question.state && question.before <= span[0])
  }

  // The position of the frame that answers the question. An edit may have left the scene fewer frames.
  get reveal() {
    return Math.min(Math.max(this.screen.question.before, this.screen.span[0]), this.player?.last ?? Infinity)
  }

  get position() {
    return this.player?.stage.position ?? this.reveal
  }

  get hasSlid() {
    return this.player?.stage.knobs?.moved.length > 0
  }

  step(change) {
    const { question, keysOnly } = this.screen
    if (keysOnly) return false
    if (!question || question.state || this.hasSlid) return this.player?.step(change)
    const { asking, reveal, position } = this
    const isFirst = reveal <= (this.player?.first ?? reveal)
    if (asking && change < 0 && isFirst) return false
    // A press may pass several minor frames, but never the question.
    const [from, to] = [position, this.player?.beside(position, change) ?? position + change].sort((a, b) => a - b)
    if (!asking && !(from < reveal && reveal <= to)) return this.player?.step(change)
    this.player?.seek(isFirst || (asking && change > 0) ? reveal : reveal - 1)
    this.asking = !asking
    this.player ? this.player.refresh() : this.refresh()
    return true
  }

  beyond(change) {
    return this.screen[change > 0 ? "next" : "previous"]?.title
  }

  turn(change) {
    this.go(this.screen[change > 0 ? "next" : "previous"].place)
  }

  // The scrubber and Play pass a question by.
  moved() {
    if (!this.screen.question?.state) this.asking = false
  }

  refresh() {
    const { question } = this.screen
    const isShown = question && (this.asking || question.state || (this.position === this.reveal && !this.hasSlid))
    this.root.dataset.question = !isShown ? "" : !this.asking ? "answered" : this.opensOnQuestion ? "alone" : "open"
    this.question.replaceChildren()
    if (isShown) drawQuestion(this.question, question, this.asking)
    // The question takes its room from the stage before anything is painted.
    this.player?.stage.fit(false)
  }

  openOutline() {
    this.heading.textContent = this.outline.title
    this.list.replaceChildren()
    let section
    for (const [index, { title, part, optional }] of this.outline.steps.entries()) {
      if (part || !section) section = element("section", "", this.list)
      if (part) element("h4", "", section, { textContent: part })
      const onclick = () => (this.dialog.close(), hold("guide"), walk.player?.interrupt(), this.go([index, false]))
      const entry = element("button", "", section, { onclick, autofocus: index === this.screen.index })
      entry.ariaCurrent = index === this.screen.index
      element("i", "", entry, { textContent: index + 1 })
      entry.append(title)
      if (optional) element("small", "", entry, { textContent: "optional" })
    }
    this.dialog.showModal()
  }
}

const picks = new Map()

export function drawQuestion(parent, { ask, choices, answer, explain }, isOpen) {
  const key = JSON.stringify([ask, choices])
  const picked = picks.get(key) ?? Number(stored("sessionStorage", key) ?? -1)
  element("p", "", parent, { innerHTML: ask })
  const row = element("div", "mil-choices", parent)
  choices.forEach((textContent, position) => {
    const onclick = () => (picks.set(key, position), stored("sessionStorage", key, position), advance(1))
    const button = element("button", "", row, { textContent, onclick, disabled: !isOpen })
    if (!isOpen) button.dataset.mark = position === answer ? "right" : position === picked ? "wrong" : ""
  })
  if (isOpen && !choices.length) element("button", "", row, { textContent: "Show it", onclick: () => advance(1) })
  if (isOpen) return
  if (choices.length && picked >= 0) element("b", "", row, { textContent: picked === answer ? "Right." : "Not quite." })
  if (explain) element("p", "mil-explanation", parent, { innerHTML: explain })
}
