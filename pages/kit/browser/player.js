// First, Back, Play, Next, Last, a scrubber and the keys. All steps are in the browser already.
import { element, icon } from "./dom.js"

const PLAY = "M8 5v14l11-7z"
const PAUSE = "M8 5v14M16 5v14"
const KEYS = { ArrowLeft: -1, PageUp: -1, ArrowRight: 1, PageDown: 1 }
const TAKES_ARROWS = "input:not([type=checkbox]), textarea, select, [role=slider], [role=radio], [role=tab], [role=grid], canvas"
// Python hears of the step, for the URL, once the visitor has rested this long.
const REST_MILLISECONDS = 350

const players = new Set()

// The keys go to the player that is most in view.
addEventListener("keydown", (event) => {
  const change = KEYS[event.key]
  if (!change || event.altKey || event.ctrlKey || event.metaKey) return
  const own = event.target.closest?.(".mil-player")
  if (event.key.startsWith("Arrow") && !own && event.target.closest?.(TAKES_ARROWS)) return
  const [player] = [...players].filter((each) => each.inView() > 0).sort((a, b) => b.inView() - a.inView())
  if (!player) return
  event.preventDefault()
  event.stopPropagation()
  player.seek(player.stage.position + change)
}, true)

// Stop, and tell Python of the step at once.
export function reportSteps() {
  for (const player of players) if (player.busy) player.report()
}

export class Player {
  constructor(stage) {
    this.stage = stage
    this.bar = element("div", "mil-player", stage.root)
    stage.root.prepend(this.bar)
    const button = (name, path, onclick) =>
      element("button", "", this.bar, { innerHTML: icon(path), title: name, ariaLabel: name, onclick })
    this.first = button("First", "M6 5v14M18 5l-7 7 7 7", () => this.seek(0))
    this.back = button("Back", "M15 5l-7 7 7 7", () => this.seek(stage.position - 1))
    this.toggle = button("Play", PLAY, () => (this.playing ? this.seek(stage.position) : this.play()))
    this.next = button("Next", "M9 5l7 7-7 7", () => this.seek(stage.position + 1))
    this.last = button("Last", "M18 5v14M6 5l7 7-7 7", () => this.seek(this.count - 1))
    this.toggle.className = "mil-play"
    const track = element("div", "mil-track", this.bar)
    const oninput = () => this.seek(this.scrubber.valueAsNumber)
    this.scrubber = element("input", "", track, { type: "range", min: 0, ariaLabel: "Step", oninput })
    this.marks = element("div", "mil-marks", track)
    this.label = element("output", "", this.bar)
    players.add(this)
  }

  get busy() {
    return this.playing || this.resting
  }

  configure({ marks, pace }, count) {
    Object.assign(this, { pace, count })
    this.scrubber.max = count - 1
    this.marks.replaceChildren()
    for (const [position, textContent] of marks) {
      const mark = element("span", "", this.marks, { textContent, onclick: () => this.seek(position) })
      mark.style.setProperty("--at", position / Math.max(count - 1, 1))
    }
  }

  show(position, label) {
    this.scrubber.value = position
    this.scrubber.ariaValueText = this.label.textContent = label
    this.first.disabled = this.back.disabled = position === 0
    this.next.disabled = this.last.disabled = position === this.count - 1
  }

  seek(position) {
    this.interrupt()
    this.stage.go(Math.min(Math.max(position, 0), this.count - 1))
    this.resting = true
    this.timer = setTimeout(() => this.report(), REST_MILLISECONDS)
  }

  report() {
    this.interrupt()
    this.stage.outbox.send({ kind: "step", id: this.stage.position })
  }

  play() {
    this.interrupt()
    this.setPlaying(true)
    const advance = (position) => {
      if (position >= this.count - 1) return this.seek(position)
      this.stage.go(position)
      this.timer = setTimeout(advance, 1000 * this.pace, position + 1)
    }
    advance((this.stage.position + 1) % this.count)
  }

  interrupt() {
    clearTimeout(this.timer)
    this.resting = false
    this.setPlaying(false)
  }

  setPlaying(playing) {
    if (playing === Boolean(this.playing)) return
    const name = playing ? "Pause" : "Play"
    this.playing = playing
    Object.assign(this.toggle, { innerHTML: icon(playing ? PAUSE : PLAY), title: name, ariaLabel: name })
  }

  inView() {
    const { top, bottom } = this.stage.root.getBoundingClientRect()
    return Math.min(bottom, innerHeight) - Math.max(top, 0)
  }

  destroy() {
    this.interrupt()
    players.delete(this)
  }
}
