// Sliders and menus inside a drawing. Shapes marked `when` a knob has some value follow it with no round trip.
import { element, svgElement } from "./dom.js"

export class Knobs {
  knobs = new Map()

  constructor(drawing) {
    Object.assign(this, { drawing, stage: drawing.stage, layer: svgElement("g", drawing.svg) })
  }

  allow(when) {
    return !when || this.knobs.get(when[0])?.position === when[1]
  }

  show(panels) {
    const unused = new Set(this.knobs.keys())
    for (const panel of panels) {
      for (const setting of panel.knobs) {
        const knob = this.knobs.get(setting.name) ?? this.create(setting)
        const [x, y, width, height] = setting.box
        unused.delete(setting.name)
        for (const [name, value] of Object.entries({ x: x + panel.left, y: y + panel.top, width, height })) knob.frame.setAttribute(name, value)
        // While a choice is on its way to Python, its idea of the position is the older one.
        const isNews = knob.setting !== setting || knob.awaited
        knob.awaited = this.held === knob || this.stage.outbox.holds("set")
        if (isNews && !knob.awaited) knob.position = setting.position
        knob.setting = setting
        knob.isLocal = panels.some(({ shapes }) => shapes.some(({ when }) => when?.[0] === setting.name))
        this.refresh(knob)
      }
    }
    for (const name of unused) this.knobs.get(name).frame.remove(), this.knobs.delete(name)
  }

  refresh({ input, output, setting, position, isLocal }) {
    const { titles, label, kind } = setting
    if (kind === "slider") input.max = titles.length - 1
    else if (input.titles !== `${titles}`) input.replaceChildren(...titles.map((title, value) => new Option(title, value)))
    Object.assign(input, { titles: `${titles}`, value: position, ariaLabel: label, ariaValueText: titles[position] })
    // With no Python to hear it, a knob is only its caption.
    input.hidden = !isLocal && !this.stage.content.hears.includes("set")
    output.hidden = kind === "menu" && !input.hidden
    output.textContent = kind === "menu" ? titles[position] : `${label}: ${titles[position]}`
  }

  // The slider that moves with no Python to hear it.
  get slider() {
    return [...this.knobs.values()].find(({ isLocal, setting }) => isLocal && setting.kind === "slider")
  }

  redraw() {
    this.drawing.draw(this.drawing.figure)
    if (this.stage.knobs) this.stage.tell(), this.stage.player?.refresh()
  }

  // The captions of those that are not where Python left them.
  get moved() {
    return [...this.knobs.values()].filter(({ position, setting }) => position !== setting.position).map(({ output }) => output.textContent)
  }

  reset() {
    for (const knob of this.knobs.values()) knob.position = knob.setting.position
  }

  create(setting) {
    const frame = svgElement("foreignObject", this.layer)
    const box = element("label", `mil-knob mil-${setting.kind}`, frame)
    const output = element("span", "", box)
    const input = setting.kind === "slider" ? element("input", "", box, { type: "range", min: 0 }) : element("select", "", box)
    const knob = { frame, input, output, position: setting.position }
    const send = () => this.stage.outbox.send({ kind: "set", id: [setting.name, knob.setting.values[knob.position]] })
    input.oninput = () => {
      ;[this.held, knob.position] = [knob, Number(input.value)]
      if (setting.kind === "slider" && !knob.isLocal && !this.stage.outbox.holds("set")) send()
      this.redraw()
    }
    input.onchange = () => {
      this.held = undefined
      send()
    }
    // A slider that is let go where it was picked up reports no change.
    input.onpointerup = () => setTimeout(() => this.held === knob && input.onchange())
    this.knobs.set(setting.name, knob)
    return knob
  }
}
