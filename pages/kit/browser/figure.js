// One Plotly figure on a stage, sized for the screen and the hall.
import { clamp, element } from "./dom.js"
import { Pointer } from "./pointer.js"

// Heights are designed for a screen of this height, and grow with a taller one.
const DESIGN_HEIGHT = 768
const OUT_OF_VIEW_MILLISECONDS = 400

let hasWebGl

export class Figure {
  constructor(stage, index) {
    Object.assign(this, { stage, index, turn: 0 })
    this.node = element("div", "mil-figure", stage.grid)
    this.pointer = new Pointer(this)
  }

  settled() {
    return this.pointer.drag.settle()
  }

  resize() {
    if (this.node.clientWidth !== this.width || (this.stage.fills && this.node.clientHeight !== this.height)) this.draw(this.figure)
  }

  async draw(figure) {
    this.figure = figure
    if (this.stage.fills) this.node.style.height = ""
    Object.assign(this, { width: this.node.clientWidth, height: this.node.clientHeight })
    if (!this.width) return
    const { template, revision, hears } = this.stage.content
    const zoom = this.stage.present === "1" ? clamp(innerWidth / 1240, 1.1, 1.6) : 1
    // Plotly writes into what it is given, and frames share their parts.
    const { data, layout } = this.pointer.follow(enlarged({ ...figure, layout: { template, ...figure.layout } }, zoom))
    const taller = innerWidth > innerHeight ? clamp(innerHeight / DESIGN_HEIGHT, 1, 1.5) : 1
    layout.height = this.stage.fills ? this.height : Math.round((layout.height ?? 420) * taller)
    layout.width = this.width
    layout.uirevision = `${revision} ${layout.uirevision}`
    if (layout.showlegend && layout.title?.text) layout.margin.t += 22 * zoom * (legendRows(data, this.width / zoom) - 1)
    for (const trace of data.filter(({ type }) => type === "scattergl")) {
      if (!(hasWebGl ??= Boolean(document.createElement("canvas").getContext("webgl")))) trace.type = "scatter"
    }
    // On a touch screen a swipe over a figure scrolls the page, and a toolbar would cover data.
    const isTouched = matchMedia("(pointer: coarse)").matches
    if (isTouched) layout.dragmode = false
    if (!this.stage.fills) this.node.style.height = `${layout.height}px`
    // Redrawing is the slowest part of any action, so figures out of view wait and unchanged ones are left.
    const turn = ++this.turn
    if (!this.inView() && !this.stage.isPrinted) await new Promise((resume) => setTimeout(resume, OUT_OF_VIEW_MILLISECONDS))
    const config = { ...(hears.includes("click") ? CLICKABLE : CONFIG), displayModeBar: !isTouched && "hover" }
    const wanted = turn === this.turn && JSON.stringify([data, layout, config])
    if (!wanted || wanted === this.drawn) return
    this.drawn = wanted
    await Plotly.react(this.node, data, layout, config)
  }

  inView() {
    const { top, bottom } = this.node.getBoundingClientRect()
    return top < innerHeight && bottom > 0
  }

  destroy() {
    this.turn++
    Plotly.purge(this.node)
    this.node.remove()
  }
}

// A legend that wraps would run into the title. Plotly then gives every entry the width of the widest.
function legendRows(data, width) {
  const widths = data.filter((trace) => trace.showlegend).map((trace) => 45 + 7 * trace.name.length)
  if (widths.reduce((sum, each) => sum + each, 0) <= width - 60) return 1
  return Math.ceil(widths.length / Math.max(Math.floor((width - 60) / Math.max(...widths)), 1))
}

function download(format, icon) {
  return {
    name: format,
    title: `Download as ${format.toUpperCase()}`,
    icon: { svg: `<svg viewBox="0 0 24 24"><text x="12" y="16" text-anchor="middle" font-size="12" font-weight="700">${icon}</text></svg>` },
    click: (node) => {
      const filename = node.closest(".mil-stage").dataset.stage
      Plotly.downloadImage(node, { format, filename, scale: format === "png" ? 3 : 1, width: null, height: null })
    },
  }
}

const CONFIG = {
  displaylogo: false,
  showSendToCloud: false,
  showTips: false,
  modeBarButtons: [["zoom2d", "pan2d", "zoomOut2d", "resetScale2d"], [download("svg", "SVG"), download("png", "PNG")]],
}
const CLICKABLE = { ...CONFIG, doubleClick: false }

const LENGTHS = { font: ["size"], marker: ["size"], line: ["width"], margin: ["l", "r", "t", "b"] }

// A copy, with text, markers, lines and margins `zoom` times as large. Arrays of values are shared.
function enlarged(part, zoom, name = "") {
  if (part === null || typeof part !== "object") return part
  if (Array.isArray(part)) {
    const ofObjects = part[0]?.constructor === Object
    return ofObjects ? part.map((item) => enlarged(item, zoom)) : name === "range" ? [...part] : part
  }
  const lengths = LENGTHS[name.endsWith("font") ? "font" : name] ?? []
  const entries = Object.entries(part).map(([key, value]) => {
    if (!lengths.includes(key)) return [key, enlarged(value, zoom, key)]
    return [key, Array.isArray(value) ? value.map((length) => length * zoom) : value * zoom]
  })
  return Object.fromEntries(entries)
}
