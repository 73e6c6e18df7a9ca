// Keeps a text for Python across reloads, and hands it back once to each new visit.
import { Outbox } from "./outbox.js"
import { stored } from "./storage.js"

const outbox = new Outbox()
let visit, written

export function show({ data, parentElement, setStateValue }) {
  outbox.connect(parentElement, setStateValue, data.heard)
  if (visit !== data.visit) {
    visit = data.visit
    const earlier = stored("localStorage", "memory")
    if (earlier) outbox.send({ kind: "recall", id: earlier })
  }
  if (!outbox.events.length && data.text !== written) stored("localStorage", "memory", (written = data.text))
}
