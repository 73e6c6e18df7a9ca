export function element(tag, className, parent, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), { className }, properties))
}

export function svgElement(tag, parent, attributes = {}) {
  const node = parent.appendChild(document.createElementNS("http://www.w3.org/2000/svg", tag))
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value)
  return node
}

// An outline drawn on a 24 × 24 grid.
export function icon(path) {
  return `<svg viewBox="0 0 24 24" aria-hidden="true"><path d="${path}"/></svg>`
}

// A ring answers a click at once, while it is on its way to Python.
export function ripple({ clientX, clientY }, parent) {
  const ring = element("div", "mil-ripple", parent, { style: `left: ${clientX}px; top: ${clientY}px` })
  ring.animate({ opacity: [1, 0], scale: [0.5, 1.5] }, 600).onfinish = () => ring.remove()
}

export function clamp(value, low, high) {
  return Math.min(Math.max(value, low), high)
}
