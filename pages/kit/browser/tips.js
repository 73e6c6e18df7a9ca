// Whatever has data-tip explains itself on hover, focus or tap. The tip is shown as text.
import { clamp, element } from "./dom.js"

const tip = element("div", "mil-tip", document.body, { role: "tooltip", hidden: true })

function explain(event) {
  const source = event.target.closest?.("[data-tip]")
  tip.hidden = !source || (event.buttons > 0 && event.pointerType === "mouse")
  if (tip.hidden) return
  tip.textContent = source.dataset.tip
  const box = source.getBoundingClientRect()
  const [x, y] = [event.clientX ?? box.left, event.clientY ?? box.bottom]
  const below = y + 20 + tip.offsetHeight < innerHeight
  tip.style.left = `${clamp(x - tip.offsetWidth / 2, 4, innerWidth - tip.offsetWidth - 4)}px`
  tip.style.top = `${below ? y + 20 : y - 16 - tip.offsetHeight}px`
}

for (const type of ["pointerover", "pointerdown", "focusin"]) addEventListener(type, explain, true)
for (const type of ["keydown", "scroll"]) addEventListener(type, () => (tip.hidden = true), true)
