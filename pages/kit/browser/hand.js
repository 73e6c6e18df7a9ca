// Hover, clicks, picks and drags on a drawing.
import { ripple } from "./dom.js"
import { Drag, REACH, track } from "./drag.js"
import { Lasso } from "./lasso.js"

export class Hand {
  constructor(drawing) {
    Object.assign(this, { drawing, drag: new Drag(drawing) })
    const { svg } = drawing
    svg.addEventListener("pointerdown", (event) => this.press(event))
    svg.addEventListener("pointerover", (event) => this.highlight(event.target.parentNode.item?.shape.group))
    svg.addEventListener("pointerleave", (event) => event.pointerType === "mouse" && this.highlight())
    svg.addEventListener("keydown", (event) => {
      if (![" ", "Enter"].includes(event.key) || !event.target.dataset.choice) return
      event.preventDefault()
      this.choose(event.target.item)
    })
    // A grab must not scroll the page.
    svg.addEventListener("touchstart", (event) => this.grabbing && event.preventDefault(), { passive: false })
  }

  hears(kind) {
    return this.drawing.stage.content.hears.includes(kind)
  }

  allows(shape, kind) {
    if (kind === "choose") return shape.choice !== undefined && this.hears(kind)
    return shape.id !== undefined && this.hears(kind) && (kind === "pick" || shape.drag)
  }

  // The choice lights up at once, and until Python's verdict is there.
  choose({ group, shape }) {
    group.classList.add("mil-chosen")
    this.drawing.stage.outbox.send({ kind: "choose", id: shape.choice })
  }

  highlight(name) {
    if (name === this.highlighted || this.grabbing) return
    this.highlighted = name
    for (const { group, shape } of this.drawing.shapes.values()) {
      group.classList.toggle("mil-dimmed", Boolean(name && shape.group && shape.group !== name))
    }
  }

  // The pointer in a panel's own units.
  within(panel, { clientX, clientY }) {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(this.drawing.svg.getScreenCTM().inverse())
    return [x - panel.left, y - panel.top]
  }

  // The nearest dot in reach that allows the action, or else the shape under the pointer.
  find(event, kind) {
    let [found, least] = [undefined, (REACH[event.pointerType] ?? REACH.mouse) / this.drawing.svg.getScreenCTM().a]
    const places = new Map(this.drawing.panels.map((panel) => [panel, this.within(panel, event)]))
    for (const item of this.drawing.shapes.values()) {
      if (item.leaving || !item.shape.at || !this.allows(item.shape, kind)) continue
      const [x, y] = places.get(item.panel)
      const gap = Math.hypot(item.shape.at[0] - x, item.shape.at[1] - y)
      if (gap <= least) [found, least] = [item, gap]
    }
    const under = event.target.parentNode.item
    return found ?? (under && this.allows(under.shape, kind) ? under : undefined)
  }

  press(down) {
    if (!down.isPrimary || down.button || down.target.closest("foreignObject")) return
    const [grabbed, choice, picked] = ["drag", "choose", "pick"].map((kind) => this.find(down, kind))
    const panel = grabbed?.panel ?? this.drawing.panels.find((each) => holds([0, 0, each.width, each.height], this.within(each, down)))
    const start = panel && (grabbed?.shape.at ?? this.within(panel, down))
    const axes = panel?.axes.find(({ box }) => holds(box, start))
    const inData = (place) => {
      const [x, y] = place.map((value, axis) => (axes ? (value - axes.offset[axis]) / axes.scale[axis] : value))
      return { x, y }
    }
    const send = (kind, details) => this.drawing.stage.outbox.send({ kind, figure: this.drawing.index, ...details })
    const thing = (this.grabbing = grabbed && { id: grabbed.shape.id, key: grabbed.shape.key })
    const lasso = axes?.lasso && this.hears("lasso") && (this.grabbing = new Lasso(this.drawing.svg, panel))
    const moving = (event, held) => {
      if (lasso) lasso.extend(this.within(panel, event))
      if (!thing) return
      this.place = this.within(panel, event)
      this.drag.move(thing, inData(this.place), held)
    }
    track(down, moving, (moved, cancelled) => {
      this.grabbing = undefined
      const corners = lasso ? lasso.close().map((place) => Object.values(inData(place))) : []
      if (corners.length > 2 && !cancelled) send("lasso", { id: corners })
      if (moved || cancelled) return
      if (choice) this.choose(choice)
      else if (picked) send("pick", { id: picked.shape.id, ...(start && inData(start)) })
      else if (axes && this.hears("click")) send("click", { id: axes.name, ...inData(start) })
      else return
      ripple(down, this.drawing.stage.root)
    })
  }

  // The attributes that put the dragged dot, its letter and the lines that end on it under the pointer.
  follow(shape, panel) {
    const key = this.drag.state?.grabbed.key
    if (key === undefined) return
    if (this.searched !== panel) [this.searched, this.dot] = [panel, panel.shapes.find((each) => each.key === key)]
    if (!this.dot) return
    const { attributes } = shape
    const [[fromX, fromY], [x, y]] = [this.dot.at, this.place]
    if (attributes.transform === this.dot.attributes.transform) return { transform: `translate(${x} ${y})` }
    const end = [1, 2].find((end) => attributes[`x${end}`] === fromX && attributes[`y${end}`] === fromY)
    return end && { [`x${end}`]: x, [`y${end}`]: y }
  }
}

function holds([left, top, width, height], [x, y]) {
  return x >= left - 1 && x <= left + width + 1 && y >= top - 1 && y <= top + height + 1
}
