// One key gives the whole walk: the open scene's steps, then the next scene, and in a talk the next page.
import { MAIN } from "./streamlit.js"

const KEYS = { ArrowLeft: -1, PageUp: -1, ArrowRight: 1, PageDown: 1 }
const TAKES_ARROWS = "input:not([type=checkbox]), textarea, select, [role=slider], [role=radio], [role=grid], canvas"
const LONGEST_TURN_MILLISECONDS = 20_000

// `player` steps. `turner` leaves the scene: it has `beyond(change)`, the title of what lies there, and `turn(change)`.
// A talk's `guide` does both in their place.
export const walk = {
  player: undefined,
  turner: undefined,
  guide: undefined,
  get talk() {
    return this.guide?.isLive && !this.guide.screen.keysOnly ? this.guide : undefined
  },
}

let waiting

// In a lesson's task, Page Down belongs to the lesson, while the arrows still move the picture.
export function advance(change, isPageKey = false) {
  if (waiting) return waiting.presses.push([change, isPageKey])
  const guide = isPageKey && walk.guide?.isLive ? walk.guide : walk.talk
  if (guide ? guide.step(change) : walk.player?.isLive && walk.player.step(change)) return true
  if (isPageKey && !walk.player?.isLive && !guide?.screen.keysOnly && scroll(change)) return true
  const turner = guide ?? walk.turner
  if (!turner?.beyond(change)) return Boolean(guide)
  hold(guide ? "guide" : "scenes")
  walk.player?.interrupt()
  turner.turn(change)
  return true
}

// Presses made while the next scene is on its way count there.
export function hold(by) {
  waiting ??= { presses: [], timer: setTimeout(release, LONGEST_TURN_MILLISECONDS) }
  waiting.by = document.documentElement.dataset.turning = by
}

function release() {
  clearTimeout(waiting.timer)
  waiting = undefined
  delete document.documentElement.dataset.turning
}

export function arrived(by) {
  if (waiting?.by !== by) return
  const { presses } = waiting
  release()
  for (const press of presses) advance(...press)
}

// What has no player is read to its end first. Streamlit's page would scroll only after a click on it.
function scroll(change) {
  const page = document.querySelector(MAIN) ?? document.scrollingElement
  const left = change > 0 ? page.scrollHeight - page.clientHeight - page.scrollTop : page.scrollTop
  if (left > 24) page.scrollBy(0, change * 0.85 * page.clientHeight)
  return left > 24
}

addEventListener("keydown", (event) => {
  const [change, isPageKey] = [KEYS[event.key], event.key.startsWith("Page")]
  if (!change || event.altKey || event.ctrlKey || event.metaKey || document.querySelector("dialog[open]")) return
  if (!isPageKey && event.target.closest?.(TAKES_ARROWS) && !event.target.closest(".mil-player")) return
  // Leaving a field applies what was typed into it.
  if (event.target.matches?.("textarea, input:not([type=range])")) event.target.blur()
  if (!advance(change, isPageKey)) return
  event.preventDefault()
  event.stopPropagation()
}, true)
