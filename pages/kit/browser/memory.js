// Keeps two texts for Python across reloads, and hands them back once to each new visit.
import { Outbox } from "./outbox.js"
import { stored } from "./storage.js"

const outbox = new Outbox()
// `known` is the shared text as this tab last read or wrote it, and `given` as Python last gave it.
let visit, known, given

export function show({ data, parentElement, setStateValue }) {
  outbox.connect(parentElement, setStateValue, data.heard)
  if (visit === data.visit) follow()
  else {
    visit = data.visit
    const earlier = [(known = stored("localStorage", "memory")), stored("sessionStorage", "memory")]
    if (data.isAwaited || earlier.some(Boolean)) outbox.send({ kind: "recall", id: earlier })
  }
  if (outbox.events.length) return
  stored("sessionStorage", "memory", data.forThisTab)
  if (data.forAllTabs !== given) known = stored("localStorage", "memory", (given = data.forAllTabs))
}

// Otherwise this tab's next change would undo that of another.
function follow() {
  const now = stored("localStorage", "memory")
  if (now !== known && outbox.root?.isConnected) outbox.send({ kind: "follow", id: (known = now) })
}
addEventListener("storage", follow)
