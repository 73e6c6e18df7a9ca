// @ts-check
// The buttons under a picture: the tools for what-if edits, and the one that undoes all moves and edits.
import { element } from "./dom.js"

/**
 * @param {HTMLElement} bar
 * @param {{ tools: Record<string, string[]>, tool: string, canUndo: boolean } | undefined} state
 * @param {{ send: (event: object) => void }} outbox
 */
export function showTools(bar, state, outbox) {
  const written = JSON.stringify(state ?? null)
  if (bar.dataset.state === written) return
  bar.dataset.state = written
  bar.replaceChildren()
  bar.hidden = !state
  if (!state) return
  const tools = Object.entries(state.tools)
  if (tools.length) element("span", "", bar, { textContent: "What if:" })
  for (const [name, [title, about]] of tools) {
    const onclick = () => outbox.send({ kind: "set", id: ["edit", name] })
    element("button", "", bar, { textContent: title, ariaPressed: name === state.tool, onclick }).dataset.tip = about
  }
  const onclick = () => outbox.send({ kind: "undo" })
  element("button", "", bar, { textContent: "Undo my changes", disabled: !state.canUndo, onclick })
}
