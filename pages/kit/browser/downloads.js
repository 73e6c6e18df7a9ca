// @ts-check
// A download button holds the file of the run that drew it. A click straight after a change would get the old
// file, or none once the next run has replaced it, so such a click waits for that run's button.
import { DOWNLOAD, isFresh, isIdle } from "./streamlit.js"

// A file that takes long has a place of its own, where a button that makes it gives way to one that downloads it.
const MADE_FIRST = '[class*="st-key-offline-"]'
const POLL_MILLISECONDS = 25

/**
 * @param {() => boolean} isAhead Whether the visitor has changed something that Python may not have yet.
 * @param {() => Promise<void>} heard Resolves when a run has begun that knows every change.
 */
export function guardDownloads(isAhead, heard) {
  /** @type {Map<string, Event>} */
  const latest = new Map()

  /** @param {Event} event */
  async function onClick(event) {
    if (!event.isTrusted || !(event.target instanceof Element)) return
    const [slow, button] = [event.target.closest(MADE_FIRST), event.target.closest(DOWNLOAD)]
    if (!slow && (!button || (!isAhead() && isIdle()))) return
    const place = slow ?? button?.closest('[class*="st-key-"]')
    const key = [...(place?.classList ?? [])].find((name) => name.startsWith("st-key-"))
    if (!key) return
    event.preventDefault()
    event.stopPropagation()
    latest.set(key, event)
    const isWanted = () => latest.get(key) === event
    await heard()
    const pressed = await press(key, slow ? "button" : DOWNLOAD, isWanted)
    if (pressed && !pressed.matches(DOWNLOAD)) await press(key, DOWNLOAD, isWanted)
  }
  addEventListener("click", onClick, true)
}

/**
 * Click a place's button once the latest run has drawn it. Give up if the place goes.
 * @param {string} key
 * @param {string} selector
 * @param {() => boolean} isWanted
 */
export async function press(key, selector, isWanted) {
  while (isWanted()) {
    const place = document.getElementsByClassName(key)[0]
    if (!place) return undefined
    const button = place.querySelector(selector)
    if (button instanceof HTMLElement && isFresh(button)) {
      button.click()
      return button
    }
    await new Promise((resume) => setTimeout(resume, POLL_MILLISECONDS))
  }
  return undefined
}
