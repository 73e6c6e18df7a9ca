// One key gives the whole walk: the open scene's steps, and then the next scene.
const KEYS = { ArrowLeft: -1, PageUp: -1, ArrowRight: 1, PageDown: 1 }
const TAKES_ARROWS = "input:not([type=checkbox]), textarea, select, [role=slider], [role=radio], [role=grid], canvas"
const LONGEST_TURN_MILLISECONDS = 20_000

// `player` steps. `turner` leaves the scene: it has `beyond(change)`, the title of what lies there, and `turn(change)`.
export const walk = { player: undefined, turner: undefined }

let waiting

export function advance(change) {
  if (waiting) return waiting.presses.push(change)
  if (walk.player?.isLive && walk.player.step(change)) return true
  if (!walk.turner?.beyond(change)) return false
  // Presses made while the next scene is on its way count there.
  waiting = { presses: [], timer: setTimeout(() => (waiting = undefined), LONGEST_TURN_MILLISECONDS) }
  walk.turner.turn(change)
  return true
}

export function arrived() {
  const { presses = [], timer } = waiting ?? {}
  clearTimeout(timer)
  waiting = undefined
  presses.forEach(advance)
}

addEventListener("keydown", (event) => {
  const change = KEYS[event.key]
  if (!change || event.altKey || event.ctrlKey || event.metaKey) return
  if (event.key.startsWith("Arrow") && event.target.closest?.(TAKES_ARROWS) && !event.target.closest(".mil-player")) return
  // Leaving a field applies what was typed into it.
  if (event.target.matches?.("textarea, input:not([type=range])")) event.target.blur()
  if (!advance(change)) return
  event.preventDefault()
  event.stopPropagation()
}, true)
