// Streamlit drops events that come fast, so they are numbered and sent again until Python acknowledges them.
const RESEND_MILLISECONDS = 1500

const outboxes = new Map()

// Streamlit mounts a stage afresh when the page around it changes shape. Its unheard events must outlive that.
export function outboxFor(stageName) {
  for (const [name, outbox] of outboxes) {
    if (outbox.page !== location.pathname) outboxes.delete(name)
  }
  if (!outboxes.has(stageName)) outboxes.set(stageName, new Outbox())
  return outboxes.get(stageName)
}

export class Outbox {
  page = location.pathname
  client = Math.random().toString(36).slice(2)
  count = 0
  attempts = 0
  events = []

  connect(root, setStateValue, heard) {
    const remounted = root !== this.root
    Object.assign(this, { root, setStateValue })
    if (heard.client === this.client) this.events = this.events.filter((event) => event.number > heard.number)
    root.ariaBusy = this.events.length > 0
    if (remounted) this.flush(RESEND_MILLISECONDS)
  }

  send(event) {
    // In the offline file nobody listens.
    if (!this.setStateValue) return
    this.events.push({ ...event, number: ++this.count })
    this.root.ariaBusy = true
    this.flush(RESEND_MILLISECONDS)
  }

  holds(kind) {
    return this.events.some((event) => event.kind === kind)
  }

  flush(patience) {
    clearTimeout(this.timer)
    if (!this.events.length) return
    // The stage has gone for good, and its events would mean something else to a later one.
    if (!this.root.isConnected) return (this.events = [])
    this.setStateValue("log", { client: this.client, events: [...this.events], attempt: ++this.attempts })
    this.timer = setTimeout(() => this.flush(2 * patience), patience)
  }
}

export function allHeard() {
  return [...outboxes.values()].every((outbox) => !outbox.events.length || !outbox.root.isConnected)
}
