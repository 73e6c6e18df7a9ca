// A loop drawn by hand on a drawing's axes.
import { svgElement } from "./dom.js"

const MOST_CORNERS = 40

export class Lasso {
  corners = []

  constructor(svg, panel) {
    this.line = svgElement("polygon", svg, { transform: panel.transform, fill: "#8478f022", stroke: "#8478f0", "stroke-width": 2 })
  }

  extend(place) {
    this.corners.push(place)
    this.line.setAttribute("points", this.corners.join(" "))
  }

  // Few enough corners for a link.
  close() {
    this.line.remove()
    const stride = Math.ceil(this.corners.length / MOST_CORNERS)
    return this.corners.filter((_, position) => position % stride === 0)
  }
}
