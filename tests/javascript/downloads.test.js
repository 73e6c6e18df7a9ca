import assert from "node:assert/strict"
import { mock, test } from "node:test"
import { setTimeout as pause } from "node:timers/promises"
import { newRoot } from "./page.js"
import { press } from "../../pages/kit/browser/downloads.js"

function drawn(isStale) {
  const root = newRoot()
  root.innerHTML = `<div class="st-key-save" data-stale="${isStale}"><button></button></div>`
  const clicks = (root.querySelector("button").onclick = mock.fn()).mock
  return { root, clicks }
}

test("the button of an earlier run is passed over for that of the latest", async () => {
  const old = drawn(true)
  const pressed = press("st-key-save", "button", () => true)
  await pause(60)
  old.root.remove()
  const fresh = drawn(false)
  await pressed
  fresh.root.remove()
  assert.deepEqual([old.clicks.callCount(), fresh.clicks.callCount()], [0, 1])
})

test("waiting ends when the visitor leaves the page", async () => {
  const old = drawn(true)
  const pressed = press("st-key-save", "button", () => true)
  old.root.remove()
  assert.equal(await pressed, undefined)
})
