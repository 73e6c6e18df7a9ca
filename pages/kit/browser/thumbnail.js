// @ts-check
// Still pictures of a talk's steps, drawn by the real stage and scaled down. Each is fetched once, when in view.
import { element } from "./dom.js"
import { needKatex, needPlotly } from "./libraries.js"
import { drawSlide } from "./slide.js"
import { Stage } from "./stage.js"

const WIDTH = 1000

/** @type {Map<string, Promise<HTMLElement>>} */
const pictures = new Map()
/** @type {Promise<unknown>} One request at a time leaves the server free for the page. */
let queue = Promise.resolve()

/** @param {string} key @returns {Promise<HTMLElement>} */
async function draw(key) {
  const response = await fetch(new URL(`milcore-thumbnail/${key}`, document.baseURI))
  const { slide, stage, count } = await response.json()
  await Promise.all([needKatex(), stage?.needs.includes("plotly") && needPlotly()])
  const sheet = element("div", "mil-sheet", element("div", "mil-offstage", document.body))
  const drawn = stage && new Stage(sheet, "thumbnail")
  if (slide) drawSlide(sheet, slide)
  if (!slide && !stage) {
    element("p", "mil-no-preview", sheet, { textContent: "No preview" })
    pictures.delete(key)
  }
  if (drawn) {
    drawn.update({ data: { ...stage, position: 0, isPrinted: true } })
    await drawn.go(0)
  }
  await document.fonts.ready
  const copy = sheet.cloneNode(true)
  if (count > 1) element("small", "mil-frame-count", copy, { textContent: `The scene has ${count} frames.` })
  drawn?.destroy()
  sheet.parentNode.remove()
  return copy
}

/** @param {HTMLElement} box */
async function fill(box) {
  const key = box.dataset.picture ?? ""
  if (!pictures.has(key)) {
    const picture = queue.then(() => draw(key))
    pictures.set(key, picture)
    queue = picture.catch(() => pictures.delete(key))
  }
  const picture = await pictures.get(key)?.catch(() => undefined)
  if (picture && box.dataset.picture === key) box.replaceChildren(picture.cloneNode(true))
}

const sizes = new ResizeObserver((entries) => {
  for (const { target, contentRect } of entries) {
    if (target instanceof HTMLElement) target.style.setProperty("--zoom", `${contentRect.width / WIDTH}`)
  }
})
const sights = new IntersectionObserver((entries) => {
  for (const { target, isIntersecting } of entries) {
    if (!isIntersecting || !(target instanceof HTMLElement)) continue
    sights.unobserve(target)
    fill(target)
  }
})

/** @param {HTMLElement} box @param {string} key */
export function showPicture(box, key) {
  if (box.dataset.picture === key) return
  Object.assign(box, { inert: true }).dataset.picture = key
  box.replaceChildren()
  sizes.observe(box)
  sights.observe(box)
}

/** @param {{ data: { key: string }, parentElement: HTMLElement }} component */
export function show({ data, parentElement }) {
  showPicture(parentElement.querySelector(".mil-thumbnail") ?? element("div", "mil-thumbnail", parentElement), data.key)
}
