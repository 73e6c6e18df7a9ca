// @ts-check
// What a page without a server carries inside it: its content, KaTeX, and perhaps Plotly.
import { element } from "./dom.js"
import { needKatex } from "./libraries.js"

/** @param {string} id @returns {Promise<string>} The text that the element of this id holds packed. */
async function unpack(id) {
  const packed = await fetch(`data:;base64,${document.getElementById(id)?.textContent}`)
  return new Response(packed.body?.pipeThrough(new DecompressionStream("gzip"))).text()
}

/** @returns {Promise<{ content: any, startPlotly: () => void }>} */
export async function openPackage() {
  const [content, plotly] = await Promise.all([unpack("content"), unpack("plotly"), needKatex()])
  const startPlotly = () => {
    if (plotly && !("Plotly" in window)) element("script", "", document.head, { textContent: plotly })
  }
  return { content: JSON.parse(content), startPlotly }
}
