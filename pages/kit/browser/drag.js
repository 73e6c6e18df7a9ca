// One drag, on its way to Python. One place travels at a time, so that Python never falls behind the hand.
const STILL = { mouse: 4, pen: 6, touch: 10 }
export const REACH = { mouse: 14, pen: 14, touch: 26 }

export class Drag {
  constructor(figure) {
    Object.assign(this, { figure, outbox: figure.stage.outbox })
  }

  // `more` is kept with the state for as long as the same thing is held.
  move(grabbed, { x, y }, held, more = {}) {
    const earlier = this.state?.grabbed === grabbed ? this.state : more
    this.state = { ...earlier, grabbed, x, y, held }
    if (!held || !this.outbox.holds("drag")) this.report()
    cancelAnimationFrame(this.frame)
    this.frame = requestAnimationFrame(() => this.figure.draw(this.figure.figure))
  }

  report() {
    const { grabbed, x, y, held, sent } = this.state
    this.outbox.send({ kind: "drag", figure: this.figure.index, id: grabbed.id, x, y, held, continued: Boolean(sent) })
    this.state.sent = { x, y }
  }

  // Whether Python has just taken the dropped point over, so that the figure needs drawing again.
  settle() {
    if (!this.state || this.outbox.holds("drag")) return false
    const { x, y, held, sent } = this.state
    if (!held) this.state = undefined
    else if (x !== sent.x || y !== sent.y) this.report()
    return !held
  }
}

// Follows one finger from `down`. `ended` hears whether it moved further than a quick hand slips.
export function track(down, moving, ended) {
  const listeners = new AbortController()
  let [moved, last] = [false, down]
  const follow = (event) => {
    if (event.pointerId !== down.pointerId) return
    const [held, cancelled] = [event.type === "pointermove", event.type === "pointercancel"]
    if (!cancelled) last = event
    moved ||= Math.hypot(last.clientX - down.clientX, last.clientY - down.clientY) > (STILL[down.pointerType] ?? STILL.mouse)
    if (moved) moving(last, held)
    if (!held) listeners.abort(), ended(moved, cancelled)
  }
  for (const type of ["pointermove", "pointerup", "pointercancel"]) addEventListener(type, follow, { capture: true, signal: listeners.signal })
}
