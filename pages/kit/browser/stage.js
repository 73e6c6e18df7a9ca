// One stage: a sentence, a grid of figures and perhaps a player. It outlives Streamlit's reruns.
import { element } from "./dom.js"
import { Editor } from "./editor.js"
import { Figure, plotlyLoaded } from "./figure.js"
import { outboxFor } from "./outbox.js"
import { Player } from "./player.js"

const stages = new Map()

export async function show(component) {
  await plotlyLoaded
  for (const [parent, stage] of stages) {
    if (!stage.root.isConnected) {
      stage.destroy()
      stages.delete(parent)
    }
  }
  const parent = component.parentElement
  // The visitor may have left the page while Plotly was loading.
  if (!parent.isConnected) return
  if (!stages.has(parent)) stages.set(parent, new Stage(parent, component.key))
  stages.get(parent).update(component)
}

class Stage {
  constructor(parent, key) {
    this.root = element("div", "mil-stage", parent)
    this.sentence = element("p", "mil-say", this.root, { ariaLive: "polite" })
    this.grid = element("div", "mil-grid", this.root)
    this.side = element("div", "mil-side", this.grid)
    this.code = element("ol", "mil-code", this.side)
    this.note = element("div", "mil-note", this.side)
    this.figures = []
    this.outbox = outboxFor(key)
    this.position = 0
  }

  update({ data, setStateValue }) {
    this.outbox.connect(this.root, setStateValue, data.heard)
    const dark = isDark(this.root)
    const isNew = data.content !== this.source
    const changed = isNew || dark !== this.dark || data.present !== this.present
    if (changed) {
      Object.assign(this, { source: data.content, dark, present: data.present })
      this.content = JSON.parse(dark ? darkened(data.content, data.dark) : data.content)
      this.arrange()
      if (isNew) this.player?.interrupt()
    }
    // While steps are on their way to Python, its idea of the position is the older one.
    const ahead = this.player?.busy || this.outbox.holds("step")
    const position = Math.min(ahead ? this.position : data.step, this.content.steps.length - 1)
    const dropped = this.figures.filter((figure) => figure.settled())
    if (changed || position !== this.position || dropped.length) this.go(position)
  }

  arrange() {
    const { steps, columns, areas, player, editor, name } = this.content
    const count = Math.max(...steps.map((step) => step.figures.length))
    while (this.figures.length > count) this.figures.pop().destroy()
    while (this.figures.length < count) this.figures.push(new Figure(this, this.figures.length))
    const hasSide = editor || player?.pseudocode.length > 0 || steps.some((step) => step.note)
    const rows = (areas ?? [[...this.figures.keys(), ...(hasSide ? ["side"] : [])].join(" ")]).map((row) => row.split(" "))
    const named = rows.map((row) => `"${row.map((area) => `area-${area}`).join(" ")}"`)
    const widths = (columns ?? rows[0].map(() => 1)).map((share) => `minmax(0, ${share}fr)`)
    this.grid.style.setProperty("--areas", named.join(" "))
    this.grid.style.setProperty("--columns", widths.join(" "))
    this.root.dataset.stage = name
    this.side.hidden = !hasSide
    this.sentence.hidden = !player && !editor
    this.code.replaceChildren()
    for (const textContent of player?.pseudocode ?? []) element("li", "", this.code, { textContent })
    if (player) (this.player ??= new Player(this)).configure(player, steps.length)
    if (editor) (this.editor ??= new Editor(this)).show(editor)
  }

  go(position) {
    const { steps, pool } = this.content
    const step = steps[(this.position = position)]
    // Python has escaped whatever came from a user.
    this.sentence.innerHTML = step.sentence
    this.note.innerHTML = step.note
    ;[...this.code.children].forEach((line, index) => line.classList.toggle("mil-marked", index === step.line))
    this.player?.show(position, step.label || `${position + 1} / ${steps.length}`)
    const drawn = this.figures.map((figure, index) => {
      const packed = step.figures[index]
      return figure.draw(packed && { data: packed.data.map((at) => pool[at]), layout: pool[packed.layout] })
    })
    const turn = (this.turn = {})
    return Promise.all(drawn).then(() => {
      if (turn !== this.turn) return
      this.root.dataset.step = position + 1
      this.root.dataset.draws = Number(this.root.dataset.draws ?? 0) + 1
    })
  }

  destroy() {
    this.player?.destroy()
    this.editor?.destroy()
    for (const figure of this.figures) figure.destroy()
  }
}

function isDark(node) {
  const [red, green, blue] = getComputedStyle(node).color.match(/[\d.]+/g).map(Number)
  return red + green + blue > 384
}

function darkened(json, counterparts) {
  return json.replace(/("rgba?\(|color:rgb\()(\d+,\d+,\d+)/g, (_, start, rgb) => start + (counterparts[rgb] ?? rgb))
}
