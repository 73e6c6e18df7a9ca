// Back, Play, Next and a scrubber. All of a scene's frames are in the browser already.
import { clamp, element, icon } from "./dom.js"
import { advance, walk } from "./keys.js"

const PLAY = "M8 5v14l11-7z"
const PAUSE = "M8 5v14M16 5v14"
// Python hears of the frame, for the URL, once the visitor has rested this long.
const REST_MILLISECONDS = 700

export class Player {
  constructor(stage) {
    this.stage = stage
    this.bar = element("div", "mil-player", stage.footer)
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

  get busy() {
    return this.playing || this.resting
  }

  get isLive() {
    return this.stage.root.isConnected
  }

  configure({ pace }, count) {
    Object.assign(this, { pace, count })
    this.scrubber.max = count - 1
    this.toggle.hidden = this.scrubber.hidden = this.label.hidden = count < 2
    walk.player = this
  }

  refresh() {
    const { position, content } = this.stage
    const beyond = position === this.count - 1 && walk.turner?.beyond(1)
    this.scrubber.value = position
    this.scrubber.ariaValueText = this.label.textContent = content.frames[position].label || `${position + 1} / ${this.count}`
    this.back.disabled = position === 0 && !walk.turner?.beyond(-1)
    this.next.disabled = position === this.count - 1 && !beyond
    this.onward.textContent = beyond || "Next"
  }

  step(change) {
    const position = this.stage.position + change
    if (position < 0 || position >= this.count) return false
    this.seek(position)
    return true
  }

  seek(position) {
    this.interrupt()
    this.stage.go(clamp(position, 0, this.count - 1))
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
      if (position >= this.count - 1) return this.seek(position)
      this.stage.go(position)
      this.timer = setTimeout(proceed, 1000 * this.pace, position + 1)
    }
    proceed((this.stage.position + 1) % this.count)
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
