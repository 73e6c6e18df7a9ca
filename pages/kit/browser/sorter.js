// @ts-check
// A talk's steps as tiles, by part. A click chooses one, and a drag moves a step or a whole part.
import { element } from "./dom.js"
import { outboxFor } from "./outbox.js"
import { showPicture } from "./thumbnail.js"

/** @typedef {{ title: string, part: string, key: string, optional: boolean, asks: boolean, notes: boolean }} Tile */
/** @typedef {(kind: string, ...numbers: number[]) => void} Send */

/** @type {{ kind: string, from: number } | undefined} */
let dragged

/** @param {{ data: any, parentElement: HTMLElement, setStateValue: Function }} component */
export function show({ data, parentElement, setStateValue }) {
  /** @type {HTMLElement} */
  const root = parentElement.querySelector(".mil-sorter") ?? element("div", "mil-sorter", parentElement)
  const outbox = outboxFor("sorter")
  outbox.connect(root, setStateValue, data.heard)
  const content = JSON.stringify([data.tiles, data.edition])
  if (root.dataset.content !== content) {
    root.dataset.content = content
    arrange(root, data.tiles, (kind, ...numbers) => outbox.send({ kind, id: [data.edition, ...numbers] }))
  }
  if (!outbox.events.length) mark(root, data.chosen)
}

/** @param {HTMLElement} root @param {number} chosen */
function mark(root, chosen) {
  root.querySelectorAll(".mil-tile").forEach((tile, index) => {
    const isNew = index === chosen && tile.ariaCurrent !== "true"
    tile.ariaCurrent = `${index === chosen}`
    if (!isNew || !(tile instanceof HTMLElement)) return
    const [above, below] = [tile.offsetTop - 40, tile.offsetTop + tile.offsetHeight - root.clientHeight + 8]
    root.scrollTop = Math.min(Math.max(root.scrollTop, below), above)
  })
}

/**
 * Keep each tile in its place in the document, so that a click survives the redrawing that a typed text causes.
 * @param {HTMLElement} root @param {Tile[]} tiles @param {Send} send
 */
function arrange(root, tiles, send) {
  for (const heading of root.querySelectorAll("h3")) heading.remove()
  const nodes = [...root.children]
  for (const spare of nodes.splice(tiles.length)) spare.remove()
  /** @type {{ name: string, node: HTMLElement }[]} */
  const parts = []
  tiles.forEach(({ title, part, key, optional, asks, notes }, index) => {
    /** @type {any} */
    const node = nodes[index] ?? element("div", "mil-tile", root, { innerHTML: '<div class="mil-thumbnail"></div><button></button><small></small>' })
    const [picture, name, marks] = node.children
    showPicture(picture, key)
    name.textContent = node.title = `${index + 1} · ${title}`
    marks.textContent = [optional && "optional", asks && "asks", notes && "notes"].filter(Boolean).join(", ")
    node.classList.toggle("mil-optional", optional)
    node.onclick = () => (mark(root, index), send("choose", index))
    allowDrag(node, "move", index, send)
    if (!index || (part && part !== parts.at(-1)?.name)) parts.push({ name: part, node })
  })
  parts.forEach(({ name, node }, number) => {
    const heading = element("h3", "", root, { textContent: name, hidden: !name && parts.length === 1 })
    node.before(heading)
    allowDrag(heading, "part", number, send)
    for (const [textContent, way, to] of /** @type {const} */ ([["↑", "up", number - 1], ["↓", "down", number + 1]])) {
      const ariaLabel = `Move the part ${name} ${way}`
      element("button", "", heading, { textContent, ariaLabel, title: ariaLabel, disabled: !parts[to], onclick: () => send("part", number, to) })
    }
  })
}

/** @param {HTMLElement} node @param {string} kind @param {number} position @param {Send} send */
function allowDrag(node, kind, position, send) {
  node.draggable = true
  node.ondragstart = (event) => {
    dragged = { kind, from: position }
    event.dataTransfer?.setData("application/x-milcore", kind)
  }
  node.ondragend = () => (dragged = undefined)
  node.ondragover = (event) => {
    if (dragged?.kind !== kind || dragged.from === position) return
    event.preventDefault()
    node.dataset.drop = dragged.from < position ? "after" : "before"
  }
  node.ondragleave = () => delete node.dataset.drop
  node.ondrop = () => {
    delete node.dataset.drop
    if (dragged) send(kind, dragged.from, position)
  }
}
