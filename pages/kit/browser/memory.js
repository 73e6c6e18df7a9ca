// Keeps two texts for Python across reloads, and hands them back once to each new visit.
import { Outbox } from "./outbox.js"
import { stored } from "./storage.js"

const LONG = 50_000

const outbox = new Outbox()
// `known` is the shared text as this tab last read or wrote it, and `given` as Python last gave it.
let visit, known, given
let emptied = 0

export function show({ data, parentElement, setStateValue }) {
  outbox.connect(parentElement, setStateValue, data.heard)
  if (visit === data.visit) follow()
  else {
    visit = data.visit
    const earlier = [(known = stored("localStorage", "memory")), stored("sessionStorage", "memory")]
    // Recalling costs a second run of the page, so nothing is sent that Python has already.
    const isNews = [data.forAllTabs, data.forThisTab].some((text, at) => earlier[at] && earlier[at] !== text)
    if (data.isAwaited || isNews) outbox.send({ kind: "recall", id: earlier })
  }
  if (outbox.events.length) return
  stored("sessionStorage", "memory", data.forThisTab)
  if (data.forAllTabs === given) return
  stored("localStorage", "memory", (given = data.forAllTabs))
  known = stored("localStorage", "memory")
  if (known !== given && JSON.parse(given).talk) outbox.send({ kind: "full" })
  // Streamlit repeats a component's last message with every action, and a talk's pictures make it long.
  else if (outbox.count > emptied && given.length > LONG) {
    emptied = outbox.count
    setStateValue("log", { client: outbox.client, events: [] })
  }
}

// Otherwise this tab's next change would undo that of another.
function follow() {
  const now = stored("localStorage", "memory")
  if (now !== known && outbox.root?.isConnected) outbox.send({ kind: "follow", id: (known = now) })
}
addEventListener("storage", follow)
