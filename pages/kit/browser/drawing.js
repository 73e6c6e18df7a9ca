// Keyed shapes as SVG. A shape whose key is in two frames glides from one to the other, also across panels.
import { element, svgElement } from "./dom.js"
import { Hand } from "./hand.js"
import { Knobs } from "./knobs.js"
import { Tweens } from "./tween.js"

const STEP_MILLISECONDS = 550
const FOLLOW_MILLISECONDS = 110
const MOST_GLIDING = 4000
const NARROWEST = 420

let definitions = 0

export class Drawing {
  shapes = new Map()
  defined = new Map()

  constructor(stage, index) {
    Object.assign(this, { stage, index })
    this.node = element("div", "mil-figure mil-drawing", stage.grid)
    this.svg = svgElement("svg", this.node, { role: "group" })
    this.defs = svgElement("defs", this.svg)
    this.canvas = svgElement("g", this.svg)
    this.tweens = new Tweens(this.node)
    this.knobs = new Knobs(this)
    this.hand = new Hand(this)
  }

  settled() {
    return this.hand.drag.settle()
  }

  resize() {
    if (this.narrow !== this.stage.narrow) this.draw(this.figure, "jump")
  }

  // `motion` is "forward", which honours the shapes' delays, "glide", "follow" or "jump".
  draw(figure, motion = "glide") {
    if (!this.figure) motion = "jump"
    else if (this.hand.drag.state || this.knobs.held) motion = "follow"
    Object.assign(this, { figure, narrow: this.stage.narrow })
    const { width, height, panels } = flow(figure, this.narrow)
    this.panels = panels
    this.svg.ariaLabel = figure.label
    this.knobs.show(panels)
    const wanted = panels
      .flatMap((panel) => panel.shapes.filter((shape) => this.knobs.allow(shape.when)).map((shape) => ({ shape, panel })))
      .filter(({ shape }) => !shape.is_button || this.hand.allows(shape, "choose"))
      .sort((a, b) => a.shape.layer - b.shape.layer)
    const usual = motion === "follow" ? FOLLOW_MILLISECONDS : STEP_MILLISECONDS
    const milliseconds = motion === "jump" || wanted.length > MOST_GLIDING ? 0 : usual
    this.tweens.to(this.svg, { viewBox: `0 0 ${width} ${height}` }, milliseconds)
    const leaving = new Map(this.shapes)
    let place = this.canvas.firstChild
    for (const { shape, panel } of wanted) {
      const key = `${shape.tag} ${shape.key}`
      const item = this.shapes.get(key) ?? this.create(key, shape, panel)
      leaving.delete(key)
      while (place && place !== item.group && place.item.leaving) place = place.nextSibling
      if (place === item.group) place = place.nextSibling
      else this.canvas.insertBefore(item.group, place)
      this.update(item, shape, panel, milliseconds, motion === "forward" ? 1000 * (shape.delay ?? 0) : 0)
    }
    for (const [key, item] of leaving) {
      item.leaving = true
      this.tweens.to(item.group, { opacity: 0 }, milliseconds / 2, 0, () => (item.group.remove(), this.shapes.delete(key)))
    }
  }

  create(key, shape, panel) {
    const group = svgElement("g", this.canvas, { opacity: 0, transform: panel.transform })
    const node = svgElement(shape.tag, group, { ...shape.attributes, ...shape.born })
    this.shapes.set(key, (group.item = { group, node }))
    return group.item
  }

  update(item, shape, panel, milliseconds, delay) {
    const { group, node } = item
    const held = this.hand.follow(shape, panel)
    const attributes = { ...shape.attributes, ...held }
    if (shape.glow) attributes.fill = this.glow(shape.glow)
    for (const name of Object.keys(item.shape?.attributes ?? {})) if (!(name in attributes)) node.removeAttribute(name)
    Object.assign(item, { shape, panel, leaving: false })
    if (node.textContent !== (shape.text ?? "")) node.textContent = shape.text
    const action = ["drag", "choose", "pick"].find((kind) => this.hand.allows(shape, kind))
    setOrRemove(group, { "data-key": shape.key, "data-tip": !shape.choice && shape.tip, "data-action": action, "clip-path": shape.clip && this.clip(shape.clip) })
    const isChoice = this.hand.allows(shape, "choose")
    setOrRemove(group, { tabindex: isChoice && "0", role: isChoice && "button", "aria-label": isChoice && shape.tip, "data-choice": isChoice && shape.choice })
    group.classList.toggle("mil-inert", !(action || shape.tip || shape.group))
    this.tweens.to(group, { opacity: shape.opacity ?? 1, transform: panel.transform }, milliseconds, delay)
    this.tweens.to(node, attributes, held ? 0 : milliseconds, delay)
  }

  define(name, tag, fill) {
    if (!this.defined.has(name)) {
      this.defined.set(name, `mil-definition-${++definitions}`)
      fill(svgElement(tag, this.defs, { id: this.defined.get(name) }))
    }
    return `url(#${this.defined.get(name)})`
  }

  clip([x, y, width, height]) {
    return this.define(`${[x, y, width, height]}`, "clipPath", (path) => svgElement("rect", path, { x, y, width, height }))
  }

  // A Gaussian out to three standard deviations.
  glow(colour) {
    return this.define(colour, "radialGradient", (gradient) => {
      for (let stop = 0; stop <= 12; stop++) {
        const strength = stop < 12 ? Math.exp(-0.5 * (stop / 4) ** 2) : 0
        svgElement("stop", gradient, { offset: stop / 12, "stop-color": colour, "stop-opacity": strength })
      }
    })
  }

  destroy() {
    this.node.remove()
  }
}

function setOrRemove(node, attributes) {
  for (const [name, value] of Object.entries(attributes)) value ? node.setAttribute(name, value) : node.removeAttribute(name)
}

// Panels run left to right and wrap, as words do. A phone's line is as wide as the widest panel.
function flow(figure, narrow) {
  const line = narrow ? Math.max(NARROWEST, ...figure.panels.map((panel) => panel.width)) : figure.width
  const sum = (row) => row.reduce((total, panel) => total + panel.width, 0)
  const rows = [[]]
  for (const panel of narrow ? figure.panels.toSorted((a, b) => a.is_aside - b.is_aside) : figure.panels) {
    if (rows.at(-1).length && sum(rows.at(-1)) + panel.width > line + 0.5) rows.push([])
    rows.at(-1).push(panel)
  }
  const [width, panels] = [Math.max(...rows.map(sum)), []]
  let top = 0
  for (const row of rows) {
    let left = (width - sum(row)) / 2
    for (const panel of row) {
      panels.push({ ...panel, left, top, transform: `translate(${left} ${top})` })
      left += panel.width
    }
    top += Math.max(...row.map((panel) => panel.height))
  }
  return { width, height: top, panels }
}
