import assert from "node:assert/strict"
import { afterEach, beforeEach, mock, test } from "node:test"
import { newRoot } from "./page.js"
import { arrived, walk } from "../../pages/kit/browser/keys.js"
import { Player } from "../../pages/kit/browser/player.js"

let player, stage, reported
const press = (key, target = document.body) => target.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }))

function open(count) {
  const root = newRoot()
  stage = {
    root,
    footer: root,
    position: 0,
    content: { frames: Array.from({ length: count }, () => ({})) },
    outbox: { send: (event) => reported.push(event.id) },
    go(position) {
      this.position = position
      player.refresh()
    },
  }
  player = new Player(stage)
  player.configure({ pace: 2 }, count)
  player.refresh()
}

beforeEach(() => {
  mock.timers.enable({ apis: ["setTimeout"] })
  reported = []
  open(4)
})
afterEach(() => {
  player.destroy()
  walk.turner = walk.guide = undefined
  mock.timers.reset()
})

test("the buttons step, and are disabled at the ends", () => {
  assert.deepEqual([player.back.disabled, player.next.disabled, player.label.textContent], [true, false, "1 / 4"])
  for (let clicks = 0; clicks < 5; clicks++) player.next.click()
  assert.deepEqual([player.back.disabled, player.next.disabled, player.label.textContent], [false, true, "4 / 4"])
  player.back.click()
  assert.equal(stage.position, 2)
})

test("Python hears once of quick steps, when the visitor rests", () => {
  press("ArrowRight")
  mock.timers.tick(600)
  press("PageDown")
  mock.timers.tick(600)
  assert.deepEqual([reported, player.busy], [[], true])
  mock.timers.tick(100)
  assert.deepEqual([reported, player.busy], [[2], false])
})

test("a click elsewhere reports the step at once", () => {
  press("PageDown")
  document.body.dispatchEvent(new KeyboardEvent("pointerdown", { bubbles: true }))
  assert.deepEqual(reported, [1])
})

test("Play keeps its pace, stops at the end, and then starts over", () => {
  player.toggle.click()
  assert.equal(player.toggle.title, "Pause")
  const positions = [1999, 1, 2000, 2000].map((milliseconds) => (mock.timers.tick(milliseconds), stage.position))
  assert.deepEqual([positions, reported, player.toggle.title], [[1, 2, 3, 3], [3], "Play"])
  player.toggle.click()
  assert.equal(stage.position, 0)
})

test("Pause stays on its step", () => {
  player.toggle.click()
  player.toggle.click()
  mock.timers.tick(10_000)
  assert.deepEqual([stage.position, reported], [1, [1]])
})

test("arrows in a text field move no step", () => {
  press("ArrowRight", stage.root.appendChild(document.createElement("textarea")))
  assert.equal(stage.position, 0)
})

test("past the last step comes the next scene, where presses made meanwhile count", () => {
  const turn = mock.fn()
  walk.turner = { beyond: (change) => change > 0 && "Hungarian", turn }
  player.seek(99)
  assert.equal(player.onward.textContent, "Hungarian")
  for (let presses = 0; presses < 3; presses++) press("PageDown")
  open(5)
  arrived("scenes")
  assert.deepEqual([turn.mock.callCount(), stage.position], [1, 2])
})

test("a talk confines the player to its frames", () => {
  walk.guide = { isLive: true, screen: { span: [1, 2] }, beyond: () => false, moved() {}, refresh() {} }
  player.seek(0)
  assert.deepEqual([stage.position, player.label.textContent], [1, "1 / 2"])
  assert.deepEqual([player.step(1), player.step(1), stage.position], [true, false, 2])
})

test("a single step needs no scrubber", () => {
  open(1)
  assert.ok(player.scrubber.hidden && player.toggle.hidden)
})
