import assert from "node:assert/strict"
import { afterEach, beforeEach, mock, test } from "node:test"
import { dom, newRoot } from "./page.js"
import { allHeard, Outbox, outboxFor } from "../../pages/kit/browser/outbox.js"

const NOTHING_HEARD = { client: null, number: 0 }
let outbox, root, sent
const record = (_, log) => sent.push(log.events.map((event) => event.kind).join())
const acknowledge = (number, client = outbox.client) => outbox.connect(root, record, { client, number })

beforeEach(() => {
  mock.timers.enable({ apis: ["setTimeout"] })
  sent = []
  root = newRoot()
  outbox = new Outbox()
  outbox.connect(root, record, NOTHING_HEARD)
})
afterEach(() => mock.timers.reset())

test("each message repeats, in order, all that is not acknowledged", () => {
  outbox.send({ kind: "click" })
  outbox.send({ kind: "drag" })
  acknowledge(1)
  outbox.send({ kind: "frame" })
  assert.deepEqual(sent, ["click", "click,drag", "drag,frame"])
  assert.deepEqual([outbox.holds("click"), outbox.holds("drag"), root.ariaBusy], [false, true, "true"])
})

test("an event is sent again at doubling intervals, until it is acknowledged", () => {
  outbox.send({ kind: "click" })
  const counts = [1499, 1, 2999, 1].map((milliseconds) => (mock.timers.tick(milliseconds), sent.length))
  assert.deepEqual(counts, [1, 2, 2, 3])
  acknowledge(1)
  mock.timers.tick(60_000)
  assert.deepEqual([sent.length, root.ariaBusy], [3, "false"])
})

test("a repeat differs from the first message, or Streamlit would drop it", () => {
  const logs = []
  outbox.connect(root, (_, log) => logs.push(log), NOTHING_HEARD)
  outbox.send({ kind: "click" })
  mock.timers.tick(1500)
  assert.deepEqual(logs[1].events, logs[0].events)
  assert.notDeepEqual(logs[1], logs[0])
})

test("what was heard from the tab before a reload acknowledges nothing", () => {
  outbox.send({ kind: "click" })
  acknowledge(99, "earlier")
  assert.ok(outbox.holds("click"))
})

test("events outlive a remount, but not their stage", () => {
  outbox.send({ kind: "click" })
  root = newRoot()
  acknowledge(0)
  assert.deepEqual(sent, ["click", "click"])
  root.remove()
  mock.timers.tick(1500)
  assert.deepEqual([sent.length, outbox.holds("click")], [2, false])
})

test("without a server nothing piles up", () => {
  const offline = new Outbox()
  offline.send({ kind: "click" })
  assert.ok(!offline.holds("click"))
})

test("a stage keeps its outbox while the page stays, and holds up links until it is heard", () => {
  outbox = outboxFor("pair")
  acknowledge(0)
  outbox.send({ kind: "drag" })
  assert.deepEqual([outboxFor("pair") === outbox, allHeard()], [true, false])
  dom.reconfigure({ url: "http://localhost/emdd" })
  assert.deepEqual([outboxFor("pair") === outbox, allHeard()], [false, true])
})
