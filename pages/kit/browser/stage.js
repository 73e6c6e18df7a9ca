// One stage: a sentence, a grid of figures, and perhaps a formula and a player. It outlives Streamlit's reruns.
import { clamp, element } from "./dom.js"
import { Drawing } from "./drawing.js"
import { Editor } from "./editor.js"
import { Figure } from "./figure.js"
import { needKatex, needPlotly, typeset } from "./libraries.js"
import { outboxFor } from "./outbox.js"
import { Player } from "./player.js"
import "./tips.js"
import { showTools } from "./tools.js"
import { CONTENT, MAIN } from "./streamlit.js"

const NARROW = 640
const PRINTED_HEIGHT = 410
const stages = new Map()
const latest = new WeakMap()

export async function show(component) {
  const { parentElement: parent, data } = component
  latest.set(parent, component)
  await Promise.all(data.needs.map((name) => ({ plotly: needPlotly, katex: needKatex })[name]()))
  for (const [place, stage] of stages) if (!stage.root.isConnected) stage.destroy(), stages.delete(place)
  // The visitor may have moved on while a library was loading.
  if (!parent.isConnected || latest.get(parent) !== component) return
  if (!stages.has(parent)) stages.set(parent, new Stage(parent, component.key))
  stages.get(parent).update(component)
}

export class Stage {
  figures = []
  position = 0

  constructor(parent, key) {
    this.root = element("div", "mil-stage", parent)
    this.sentence = element("p", "mil-say", this.root, { ariaLive: "polite" })
    this.grid = element("div", "mil-grid", this.root)
    this.side = element("div", "mil-side", this.grid)
    this.note = element("div", "mil-note", this.side)
    this.under = element("div", "mil-under", this.root)
    this.footnote = element("p", "mil-footnote", this.under)
    this.bar = element("div", "mil-bar", this.under)
    this.footer = element("div", "mil-footer", this.root)
    this.formula = element("div", "", element("div", "mil-formula", this.footer))
    this.outbox = outboxFor(key)
    // What stands above the stage decides its room, so the whole page is watched.
    this.onResize = () => requestAnimationFrame(() => this.content && this.fit(true))
    this.observer = new ResizeObserver(this.onResize)
    this.observer.observe(parent.closest(`${CONTENT}, main`) ?? parent)
    addEventListener("resize", this.onResize)
  }

  update({ data, setStateValue }) {
    const awaited = this.outbox.holds("set")
    if (setStateValue) this.outbox.connect(this.root, setStateValue, data.heard)
    this.isPrinted = data.isPrinted
    showTools(this.bar, data.bar, this.outbox)
    if (!this.outbox.holds("choose")) for (const node of this.root.querySelectorAll(".mil-chosen")) node.classList.remove("mil-chosen")
    // Two steps of a talk may share a scene.
    const isNextStep = data.lesson !== this.root.dataset.lesson
    if (isNextStep) this.player?.interrupt()
    this.root.dataset.lesson = data.lesson
    const dark = isDark(this.root)
    const changed = data.content !== this.source || dark !== this.dark || data.present !== this.present
    if (changed) {
      const run = this.content?.player?.run
      Object.assign(this, { source: data.content, dark, present: data.present })
      this.content = JSON.parse(dark ? darkened(data.content, data.dark) : data.content)
      this.arrange()
      if (run !== this.content.player?.run) this.player?.interrupt()
    }
    // While steps are on their way to Python, its idea of the position is the older one.
    const ahead = !isNextStep && (this.player?.busy || this.outbox.holds("frame"))
    const position = Math.min(ahead ? this.position : data.position, this.content.frames.length - 1)
    const dropped = this.figures.filter((figure) => figure.settled())
    if (changed || awaited || isNextStep || position !== this.position || dropped.length) this.go(position)
  }

  // The knobs that the one key moves.
  get knobs() {
    return this.content.hears.length ? undefined : this.figures.find((figure) => figure.knobs?.slider)?.knobs
  }

  arrange() {
    const { frames, pool, columns, areas, player, editor, name } = this.content
    const fullest = frames.reduce((most, frame) => (frame.figures.length > most.figures.length ? frame : most))
    const hasSide = editor || frames.some((frame) => frame.note)
    const rows = (areas ?? [[...fullest.figures.keys(), ...(hasSide ? ["side"] : [])].join(" ")]).map((row) => row.split(" "))
    const heights = rows.map((row) => {
      const own = row.filter((area) => area !== "side" && rows.filter((other) => other.includes(area)).length === 1)
      const shares = own.map((area) => pool[fullest.figures[area]?.layout]?.height ?? 420)
      return shares.length || rows.length === 1 ? `minmax(0, ${Math.max(...shares, 1)}fr)` : "auto"
    })
    this.grid.style.setProperty("--areas", rows.map((row) => `"${row.map((area) => `area-${area}`).join(" ")}"`).join(" "))
    this.grid.style.setProperty("--columns", (columns ?? rows[0].map(() => 1)).map((share) => `minmax(0, ${share}fr)`).join(" "))
    this.grid.style.setProperty("--rows", heights.join(" "))
    this.root.dataset.stage = name
    if (player) this.root.dataset.scene = player.scene
    this.side.hidden = !hasSide
    this.sentence.hidden = !player && !editor
    this.footer.hidden = !player
    this.footnote.hidden = !frames.some((frame) => frame.footnote)
    this.formula.parentNode.hidden = !frames.some((frame) => frame.formula)
    if (player && !this.isPrinted) (this.player ??= new Player(this)).configure(player, frames.length)
    if (editor) (this.editor ??= new Editor(this)).show(editor)
  }

  // A scene takes the rest of the window, less what its page keeps "below" it.
  // On a phone, and outside a scene, figures keep their own heights.
  fit(redraw) {
    this.narrow = this.root.clientWidth < NARROW
    this.fills = Boolean(this.content.player || this.content.editor) && !this.narrow
    this.root.classList.toggle("mil-filling", this.fills)
    const scrolled = (this.root.closest(MAIN) ?? document.documentElement).scrollTop
    const below = document.querySelector(".st-key-prose-below")?.offsetHeight ?? 0
    const room = innerHeight - this.grid.getBoundingClientRect().top - scrolled - this.under.offsetHeight - this.footer.offsetHeight - below - 14
    const height = this.isPrinted ? PRINTED_HEIGHT : clamp(room, 300, 0.62 * this.root.clientWidth)
    this.grid.style.height = this.fills ? `${Math.round(height)}px` : ""
    const box = this.formula.parentNode
    const shrink = Math.min(1, box.clientWidth / this.formula.offsetWidth, box.clientHeight / this.formula.offsetHeight)
    this.formula.style.scale = shrink
    if (redraw) for (const figure of this.figures) figure.resize()
  }

  go(position) {
    const { frames, pool } = this.content
    const motion = position === this.position + 1 ? "forward" : "glide"
    const frame = frames[(this.position = position)]
    this.knobs?.reset()
    this.tell()
    // Python has escaped whatever came from a user, and puts none of it into a formula.
    this.note.innerHTML = frame.note
    this.footnote.textContent = frame.footnote
    this.formula.innerHTML = frame.formula && typeset(frame.formula)
    this.player?.refresh()
    while (this.figures.length > frame.figures.length) this.figures.pop().destroy()
    frame.figures.forEach((packed, index) => this.provide(index, packed.panels ? Drawing : Figure))
    this.fit(false)
    const drawn = frame.figures.map((packed, index) => this.figures[index].draw(unpacked(packed, pool), motion))
    if (this.knobs) this.player?.refresh()
    const turn = (this.turn = {})
    return Promise.all(drawn).then(() => {
      if (turn !== this.turn) return
      this.root.dataset.frame = position + 1
      this.root.dataset.draws = Number(this.root.dataset.draws ?? 0) + 1
    })
  }

  // The sentence's numbers are for the sliders as Python left them.
  tell() {
    const { sentence, hint } = this.content.frames[this.position]
    const moved = this.knobs?.moved ?? []
    if (moved.length) return this.sentence.replaceChildren(`Now move the slider. ${moved.join(". ")}.`)
    this.sentence.innerHTML = sentence
    if (hint && this.content.hears.length) element("span", "mil-hint", this.sentence, { textContent: ` ${hint}` })
  }

  provide(index, Kind) {
    if (this.figures[index] instanceof Kind) return
    this.figures[index]?.destroy()
    const { node } = (this.figures[index] = new Kind(this, index))
    node.style.setProperty("--area", `area-${index}`)
    this.grid.insertBefore(node, this.figures[index + 1]?.node ?? this.side)
  }

  destroy() {
    this.observer.disconnect()
    removeEventListener("resize", this.onResize)
    this.player?.destroy()
    this.editor?.destroy()
    for (const figure of this.figures) figure.destroy()
  }
}

function unpacked(packed, pool) {
  const parts = (positions) => positions.map((at) => pool[at])
  if (!packed.panels) return { data: parts(packed.data), layout: pool[packed.layout] }
  const panels = parts(packed.panels).map((panel) => ({ ...panel, shapes: parts(panel.shapes), knobs: parts(panel.knobs) }))
  return { ...packed, panels }
}

function isDark(node) {
  const [red, green, blue] = getComputedStyle(node).color.match(/[\d.]+/g).map(Number)
  return red + green + blue > 384
}

function darkened(json, counterparts) {
  return json.replace(/("rgba?\(|color:rgb\()(\d+,\d+,\d+)/g, (_, start, rgb) => start + (counterparts[rgb] ?? rgb))
}
