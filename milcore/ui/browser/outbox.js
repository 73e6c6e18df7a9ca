// Streamlit drops events that come fast, so they are numbered and sent again until Python acknowledges them.
const RESEND_MILLISECONDS = 1500

export class Outbox {
  client = Math.random().toString(36).slice(2)
  count = 0
  attempts = 0
  events = []

  connect(setStateValue, heard) {
    this.setStateValue = setStateValue
    if (heard.client === this.client) this.events = this.events.filter((event) => event.number > heard.number)
  }

  send(event) {
    this.events.push({ ...event, number: ++this.count })
    this.flush(RESEND_MILLISECONDS)
  }

  holds(kind) {
    return this.events.some((event) => event.kind === kind)
  }

  flush(patience) {
    clearTimeout(this.timer)
    if (!this.events.length) return
    this.setStateValue("log", { client: this.client, events: [...this.events], attempt: ++this.attempts })
    this.timer = setTimeout(() => this.flush(2 * patience), patience)
  }

  destroy() {
    clearTimeout(this.timer)
  }
}
