// Clicks, picks and drags by mouse, pen or finger. Plotly itself reports neither empty space nor drags.
import { ripple } from "./dom.js"
import { Drag, REACH, track } from "./drag.js"

export class Pointer {
  constructor(figure) {
    Object.assign(this, { figure, node: figure.node, outbox: figure.stage.outbox, drag: new Drag(figure) })
    this.node.addEventListener("pointerdown", (event) => this.press(event), true)
    this.node.addEventListener("pointermove", (event) => this.hover(event))
    // A grab must start neither Plotly's zoom box nor the page's scrolling.
    for (const type of ["mousedown", "touchstart"]) {
      const swallow = (event) => this.grabbed && (event.stopPropagation(), event.preventDefault())
      this.node.addEventListener(type, swallow, { capture: true, passive: false })
    }
  }

  hears(kind) {
    return this.figure.stage.content.hears.includes(kind)
  }

  send(kind, details) {
    this.outbox.send({ kind, figure: this.figure.index, ...details })
  }

  // The subplot under the pointer, if any, and the pointer's place in its data.
  locate(event, known) {
    const box = this.node.getBoundingClientRect()
    for (const plot of known ? [known] : Object.values(this.node._fullLayout?._plots ?? {})) {
      const { xaxis, yaxis } = plot
      const [left, top] = [event.clientX - box.left - xaxis._offset, event.clientY - box.top - yaxis._offset]
      if (known || (left >= 0 && left <= xaxis._length && top >= 0 && top <= yaxis._length)) {
        return { plot, left, top, x: xaxis.p2c(left), y: yaxis.p2c(top) }
      }
    }
  }

  // The nearest point in reach that allows `action`. Among equals, the one drawn last wins.
  nearest(event, { plot, left, top }, action) {
    let [found, least] = [undefined, REACH[event.pointerType] ?? REACH.mouse]
    for (const trace of this.node.data) {
      const here = (trace.xaxis ?? "x") + (trace.yaxis ?? "y") === plot.id
      if (!here || !trace.meta?.[action] || trace.visible === "legendonly") continue
      trace.x.forEach((x, index) => {
        const gap = Math.hypot(plot.xaxis.c2p(x) - left, plot.yaxis.c2p(trace.y[index]) - top)
        if (gap <= least) [found, least] = [{ id: trace.customdata[index], x, y: trace.y[index] }, gap]
      })
    }
    return found
  }

  hover(event) {
    const place = !event.buttons && this.locate(event)
    const offers = (action) => place && this.hears(action) && this.nearest(event, place, action)
    this.node.dataset.cursor = offers("drag") ? "grab" : offers("pick") ? "pointer" : ""
  }

  press(down) {
    const place = down.isPrimary && !down.button && !down.target.closest(".modebar, .legend") && this.locate(down)
    if (!place) return
    const grabbed = (this.grabbed = this.hears("drag") && this.nearest(down, place, "drag"))
    const near = this.nearest(down, place, "pick")
    const { xaxis, yaxis } = this.node._fullLayout
    const ranges = { xaxis: [...xaxis.range], yaxis: [...yaxis.range] }
    const moving = (event, held) => grabbed && this.drag.move(grabbed, this.locate(event, place.plot), held, { ranges })
    track(down, moving, (moved, cancelled) => {
      this.grabbed = undefined
      // A quick hand slips. That is still a click, unless it moved a point or drew a zoom box.
      if (cancelled || (moved && (grabbed || this.node._fullLayout.dragmode))) return
      if (near && this.hears("pick")) return this.send("pick", near)
      if (!this.hears("click")) return
      this.send("click", { id: near?.id, x: place.x, y: place.y })
      ripple(down, this.figure.stage.root)
    })
  }

  // The figure with the dragged point, and every line that ends on it, under the pointer.
  follow(figure) {
    if (!this.drag.state) return figure
    const { grabbed, x, y, ranges } = this.drag.state
    const id = JSON.stringify(grabbed.id)
    const holder = figure.data.find((trace) => trace.meta?.drag && trace.customdata.some((own) => JSON.stringify(own) === id))
    if (holder) {
      const index = holder.customdata.findIndex((own) => JSON.stringify(own) === id)
      const [fromX, fromY] = [holder.x[index], holder.y[index]]
      for (const trace of figure.data.filter((trace) => trace.type?.startsWith("scatter"))) {
        const there = trace.x.map((value, at) => value === fromX && trace.y[at] === fromY)
        trace.x = trace.x.map((value, at) => (there[at] ? x : value))
        trace.y = trace.y.map((value, at) => (there[at] ? y : value))
      }
    }
    for (const [axis, range] of Object.entries(ranges)) figure.layout[axis] = { ...figure.layout[axis], range: [...range] }
    return figure
  }
}
