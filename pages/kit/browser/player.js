// Back, Play, Next and a scrubber. All of a scene's frames are in the browser already.
import { clamp, element, icon } from "./dom.js"
import { advance, walk } from "./keys.js"
import { savePicture } from "./picture.js"

const PLAY = "M8 5v14l11-7z"
const SAVE = "M12 4v11M7 11l5 5 5-5M5 20h14"
const PAUSE = "M8 5v14M16 5v14"
// Python hears of the frame, for the URL, once the visitor has rested this long.
const REST_MILLISECONDS = 700

export class Player {
  constructor(stage) {
    this.stage = stage
    this.bar = element("div", "mil-player", stage.footer)
    this.offerSaving()
    const button = (name, path, onclick) =>
      element("button", "", this.bar, { innerHTML: icon(path), title: name, ariaLabel: name, onclick })
    this.toggle = button("Play", PLAY, () => (this.playing ? this.seek(stage.position) : this.play()))
    const oninput = () => this.seek(this.scrubber.valueAsNumber)
    this.scrubber = element("input", "", this.bar, { type: "range", min: 0, ariaLabel: "Step", oninput })
    this.label = element("output", "", this.bar)
    this.back = button("Back", "M15 5l-7 7 7 7", () => advance(-1))
    this.next = button("Next", "M9 5l7 7-7 7", () => advance(1))
    this.next.className = "mil-next"
    this.next.prepend((this.onward = document.createElement("span")))
  }

  offerSaving() {
    const menu = element("details", "mil-save", this.bar)
    const name = "Save this step as a picture"
    element("summary", "", menu, { innerHTML: icon(SAVE), title: name, ariaLabel: name })
    const formats = element("div", "", menu)
    for (const format of ["svg", "png"]) {
      const onclick = () => {
        menu.open = false
        savePicture(this.stage, format, walk.talk ? [walk.talk.title, walk.talk.caption] : [])
      }
      element("button", "", formats, { textContent: format.toUpperCase(), onclick })
    }
  }

  // A talk may show only some of the scene's frames.
  get first() {
    return Math.min(walk.talk?.screen.span[0] ?? 0, this.last)
  }

  get last() {
    return Math.min(walk.talk?.screen.span[1] ?? Infinity, this.count - 1)
  }

  get busy() {
    return this.playing || this.resting
  }

  get isLive() {
    return this.stage.root.isConnected
  }

  configure({ pace }, count) {
    Object.assign(this, { pace, count })
    walk.player = this
  }

  refresh() {
    const { position, content } = this.stage
    const { first, last } = this
    const [turner, asking] = [walk.talk ?? walk.turner, walk.talk?.asking]
    const beyond = position >= last && !asking && turner?.beyond(1)
    Object.assign(this.scrubber, { min: first, max: last, value: position })
    const presses = (end) => 1 + content.frames.slice(first + 1, end + 1).filter((frame) => !frame.minor).length
    this.toggle.hidden = this.scrubber.hidden = this.label.hidden = first === last
    this.scrubber.ariaValueText = this.label.textContent = content.frames[position].label || `${presses(position)} / ${presses(last)}`
    this.back.disabled = position <= first && !turner?.beyond(-1) && !walk.talk?.screen.question
    this.next.disabled = position >= last && !beyond && !asking
    this.onward.textContent = asking ? "Answer" : (beyond && (walk.talk ? "Next scene" : beyond)) || "Next"
    walk.talk?.refresh()
  }

  // The next frame in this direction that is no minor one.
  beside(from, change) {
    let position = from + change
    while (position > this.first && position < this.last && this.stage.content.frames[position].minor) position += change
    return position
  }

  step(change) {
    const position = this.beside(this.stage.position, change)
    if (change > 0 ? position > this.last : position < this.first) return false
    this.seek(position)
    return true
  }

  seek(position) {
    this.interrupt()
    walk.talk?.moved()
    this.stage.go(clamp(position, this.first, this.last))
    this.resting = true
    this.timer = setTimeout(() => this.report(), REST_MILLISECONDS)
  }

  // Stop, and tell Python of the frame at once.
  report() {
    if (!this.busy) return
    this.interrupt()
    this.stage.outbox.send({ kind: "frame", id: this.stage.position })
  }

  play() {
    this.interrupt()
    this.setPlaying(true)
    const proceed = (position) => {
      if (position >= this.last) return this.seek(position)
      walk.talk?.moved()
      this.stage.go(position)
      this.timer = setTimeout(proceed, 1000 * this.pace, this.beside(position, 1))
    }
    proceed(this.stage.position < this.last ? this.beside(this.stage.position, 1) : this.first)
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

  destroy() {
    this.interrupt()
    if (walk.player === this) walk.player = undefined
  }
}

// Whatever the visitor does next must find Python on the frame that they see.
addEventListener("pointerdown", (event) => event.target.closest?.(".mil-player, .mil-tabs") || (walk.player?.resting && walk.player.report()), true)
