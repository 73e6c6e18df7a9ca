// The step on screen as one SVG or PNG: its drawings as they are, and its words and formula where the browser set them.
import { element, svgElement } from "./dom.js"

const MARGIN = 20
const PNG_WIDTH = 3000
const LEFT_OUT = ".mil-player, .mil-bar, .mil-hint, .katex-mathml, .modebar, input, [hidden]"

export async function savePicture(stage, format, captions) {
  const svg = await picture(stage.root, captions)
  const text = new XMLSerializer().serializeToString(svg)
  const file = format === "png" ? await rasterised(text) : new Blob([text], { type: "image/svg+xml" })
  const link = element("a", "", document.body, { href: URL.createObjectURL(file) })
  link.download = `${stage.content.name}-${stage.position + 1}.${format}`
  link.click()
  link.remove()
  setTimeout(URL.revokeObjectURL, 60_000, link.href)
}

async function picture(root, captions) {
  while (root.querySelector("[data-moving]")) await new Promise(requestAnimationFrame)
  const svg = svgElement("svg", document.createDocumentFragment(), { "stroke-linecap": "round", "stroke-linejoin": "round" })
  const style = getComputedStyle(root)
  svg.setAttribute("font-family", style.fontFamily)
  svg.style.whiteSpace = "pre"
  const paper = svgElement("rect", svg, { fill: getComputedStyle(root.querySelector(".mil-save div")).backgroundColor })
  const { left, top, width, height } = root.getBoundingClientRect()
  // The captions stand directly above the stage, whatever controls the page has between them.
  let above = top
  for (const caption of captions.filter((node) => node.offsetHeight).reverse()) {
    const box = caption.getBoundingClientRect()
    above -= box.height + 6
    copy(caption, svgElement("g", svg, { transform: `translate(0 ${above - box.top})` }))
  }
  copy(root, svg)
  const box = { x: left - MARGIN, y: above - MARGIN, width: width + 2 * MARGIN, height: top + height - above + 2 * MARGIN }
  for (const [name, value] of Object.entries(box)) paper.setAttribute(name, value)
  for (const name of ["width", "height"]) svg.setAttribute(name, Math.round(box[name]))
  svg.setAttribute("viewBox", Object.values(box).join(" "))
  svgElement("style", svg).textContent = await fontsOf(svg)
  return svg
}

function copy(node, into) {
  if (node.nodeType === Node.TEXT_NODE) return copyWords(node, into)
  if (!node.matches?.(`:not(${LEFT_OUT})`)) return
  const [{ x, y, width, height }, style] = [node.getBoundingClientRect(), getComputedStyle(node)]
  if (node.matches("svg")) {
    const clone = into.appendChild(node.cloneNode(true))
    // A root sign is very wide, and cut off by what holds it.
    const shown = Math.min(width, node.parentNode.getBoundingClientRect().width)
    for (const [name, value] of Object.entries({ x, y, width: shown, height })) clone.setAttribute(name, value)
    if (node.closest(".katex")) clone.setAttribute("fill", style.color)
    for (const knob of clone.querySelectorAll("foreignObject")) knob.remove()
    for (const knob of node.querySelectorAll(".mil-knob")) copy(knob, into)
  } else if (node.matches("select")) {
    write(node.selectedOptions[0].text, { x: x + 6, y, height }, node, into)
  } else if (node.matches("canvas")) {
    svgElement("image", into, { x, y, width, height, href: node.toDataURL() })
  } else {
    if (node.matches(".frac-line, .overline-line")) svgElement("rect", into, { x, y, width, height: 1, fill: style.color })
    for (const child of node.childNodes) copy(child, into)
  }
}

function copyWords(node, into) {
  const [range, lines] = [new Range(), []]
  for (const { index, 0: word } of node.data.matchAll(/[^\s\u200b-]+-?|-/g)) {
    range.setStart(node, index)
    range.setEnd(node, index + word.length)
    const box = range.getClientRects()[0]
    if (box && lines.at(-1)?.box.y !== box.y) lines.push({ box, start: index })
    if (box) lines.at(-1).end = index + word.length
  }
  for (const { box, start, end } of lines) write(node.data.slice(start, end), box, node.parentNode, into)
}

function write(words, { x, y, height }, parent, into) {
  const { color, fontFamily, fontSize, fontStyle, fontWeight } = getComputedStyle(parent)
  const formula = parent.closest(".mil-formula > div")
  const size = parseFloat(fontSize) * (parent.closest("foreignObject")?.getScreenCTM().a ?? Number(formula?.style.scale || 1))
  const pen = Object.assign(new OffscreenCanvas(1, 1).getContext("2d"), { font: `${fontStyle} ${fontWeight} ${size}px ${fontFamily}` })
  const { fontBoundingBoxAscent: up, fontBoundingBoxDescent: down } = pen.measureText(words)
  const font = { "font-family": fontFamily, "font-size": size, "font-style": fontStyle, "font-weight": fontWeight }
  svgElement("text", into, { x, y: y + (height + up - down) / 2, fill: color, ...font }).textContent = words
}

// A picture cannot fetch fonts, so it carries those that it uses.
async function fontsOf(svg) {
  const used = [svg, ...svg.querySelectorAll("text")].map((node) => node.getAttribute("font-family")).join()
  const rules = [...document.styleSheets].flatMap((sheet) => [...sheet.cssRules]).filter((rule) => rule instanceof CSSFontFaceRule)
  const faces = rules.filter(({ style }) => used.includes(style.getPropertyValue("font-family").replaceAll('"', "")))
  const inlined = faces.map(async ({ cssText, parentStyleSheet }) => {
    const [, address] = cssText.match(/url\("?([^")]+)/)
    if (address.startsWith("data:")) return cssText
    const response = await fetch(new URL(address, parentStyleSheet.href ?? document.baseURI))
    return cssText.replace(address, await dataUrl(await response.blob()))
  })
  return (await Promise.all(inlined)).join("\n")
}

function dataUrl(blob) {
  return new Promise((done) => Object.assign(new FileReader(), { onload: ({ target }) => done(target.result) }).readAsDataURL(blob))
}

async function rasterised(text) {
  const image = Object.assign(new Image(), { src: await dataUrl(new Blob([text], { type: "image/svg+xml" })) })
  await image.decode()
  const canvas = new OffscreenCanvas(PNG_WIDTH, Math.round((PNG_WIDTH * image.height) / image.width))
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height)
  return canvas.convertToBlob()
}
