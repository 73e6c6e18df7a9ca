// Plotly and KaTeX load when a stage first needs them, unless the document has brought them along.
import { element } from "./dom.js"

const loading = {}

function load(tag, properties) {
  return new Promise((onload, onerror) => element(tag, "", document.head, { ...properties, onload, onerror }))
}

export function needPlotly() {
  return (loading.plotly ??= window.Plotly ?? load("script", { src: new URL("plotly.min.js", import.meta.url) }))
}

export function needKatex() {
  return (loading.katex ??= window.katex ?? import("./katex.js").then((module) => (window.katex = module.default)))
}

const OURS = { trust: ({ command }) => command === "\\htmlStyle" }

// Streamlit's style sheet is for an older KaTeX than its script, whose class names have gained a prefix.
// A lecturer's formula gets `options` that trust it with nothing.
export function typeset(latex, options = OURS) {
  const html = katex.renderToString(`\\displaystyle ${latex}`, { throwOnError: false, strict: false, ...options })
  return html.replace(/\bkatex-(?!html|mathml|error)/g, "")
}
