import assert from "node:assert/strict"
import { test } from "node:test"
import { newRoot } from "./page.js"

const { Tweens } = await import("../../pages/kit/browser/tween.js")
globalThis.requestAnimationFrame = () => 1

// The attribute at a share of a one-second glide.
function glide(context, name, from, to, share) {
  const [node, clock] = [newRoot(), context.mock.method(performance, "now", () => 0)]
  const tweens = new Tweens(node)
  node.setAttribute(name, from)
  tweens.to(node, { [name]: to }, 1000)
  clock.mock.mockImplementation(() => 1000 * share)
  tweens.advance()
  return node.getAttribute(name)
}

test("an arc glides with its flags written as 0 or 1", (context) => {
  const halfway = glide(context, "d", "M0,0a4,4 0 1,0 8,0", "M16,0a4,4 0 1,0 8,0", 0.5)
  assert.equal(halfway, "M9.00,0a4,4 0 1,0 8,0")
})

test("a flag that changes is never half set", (context) => {
  const halfway = glide(context, "d", "M0 0A4 4 0 0 1 8 0 4 4 0 0 1 9 0L0 0", "M0 0A4 4 0 1 0 8 0 4 4 0 1 1 9 0L0 16", 0.5)
  assert.equal(halfway, "M0 0A4 4 0 1 0 8 0 4 4 0 1 1 9 0L0 9.00")
})

test("a glide ends on the exact value", (context) => {
  assert.equal(glide(context, "x", "0", "1.23456", 1), "1.23456")
})

test("values of different forms jump", (context) => {
  assert.equal(glide(context, "d", "M0 0L1 1", "M0 0L1 1L2 2", 0.1), "M0 0L1 1L2 2")
})
