// @ts-check
// A slide of text or a picture. Python has made its HTML, in which nothing can fetch or run.
import { element } from "./dom.js"
import { typeset } from "./libraries.js"

const SMALLEST_ZOOM = 0.4
const UNTRUSTED = /** @type {any} */ ({ trust: false, maxSize: 20 })

/**
 * Draw a slide, with its text as large as its box allows. KaTeX must have loaded.
 * @param {Element} parent
 * @param {string} html
 */
export function drawSlide(parent, html) {
  /** @type {HTMLElement} */
  const slide = element("div", "mil-slide", parent, { innerHTML: html })
  for (const formula of slide.querySelectorAll(".math")) {
    const style = formula.matches("span:not(td *)") ? "\\textstyle " : ""
    formula.innerHTML = typeset(style + formula.textContent, UNTRUSTED)
  }
  const words = slide.querySelector(":scope > div")
  if (!(words instanceof HTMLElement)) return
  const fit = () => {
    // On the screen the slide ends with the window, whatever stands above it.
    slide.style.setProperty("--top", `${slide.getBoundingClientRect().top + scrollY}px`)
    for (let zoom = 1; zoom >= SMALLEST_ZOOM; zoom -= 0.04) {
      words.style.fontSize = `${zoom}em`
      if (words.offsetHeight <= slide.clientHeight && words.scrollWidth <= words.clientWidth + 2) break
    }
  }
  fit()
  new ResizeObserver(() => requestAnimationFrame(fit)).observe(parent.parentElement ?? slide)
  document.fonts.ready.then(fit)
}
