// The drawing's buttons and table. They share the clicks' outbox, so that everything arrives in the order made.
import { element } from "./dom.js"

export class Editor {
  constructor(stage) {
    this.send = (...id) => stage.outbox.send({ kind: "command", id })
    this.bar = element("div", "mil-tools", stage.root, { role: "toolbar", ariaLabel: "Drawing" })
    stage.root.prepend(this.bar)
    this.tools = element("div", "mil-choice", this.bar, { role: "group", ariaLabel: "What a click does" })
    for (const [value, textContent] of Object.entries({ add: "Add", select: "Select", delete: "Delete" })) {
      element("button", "", this.tools, { textContent, value, onclick: () => this.send("tool", value) })
    }
    this.menu = (ariaLabel, command) =>
      element("select", "", this.bar, { ariaLabel, onchange: ({ target }) => this.send(command, Number(target.value)) })
    this.bag = this.menu("Current bag", "bag")
    this.label = this.menu("Label", "label")
    const button = (textContent, command) => element("button", "", this.bar, { textContent, onclick: () => this.send(command) })
    button("New bag", "new-bag").className = "mil-main"
    button("Delete bag", "delete-bag")
    button("Undo", "undo").title = "Ctrl+Z"
    this.buildTable(stage.side)
    this.listeners = new AbortController()
    addEventListener("keydown", (event) => this.undoKey(event), { signal: this.listeners.signal })
  }

  undoKey(event) {
    const typing = event.target.closest?.("input, textarea")
    if (event.key === "z" && (event.ctrlKey || event.metaKey) && !typing && this.bar.isConnected) this.send("undo")
  }

  buildTable(side) {
    const table = element("table", "", element("div", "mil-instances", side))
    const head = table.createTHead().insertRow()
    this.titles = [0, 1, 2, 3].map(() => element("th", "", head, { scope: "col" }))
    this.body = table.createTBody()
    this.rows = new Map()
    const add = () => {
      const missing = fields.find((field) => Number.isNaN(field.valueAsNumber))
      if (missing) return missing.focus()
      this.send("add", ...fields.map((field) => field.valueAsNumber))
      for (const field of fields) field.value = ""
      fields[0].focus()
    }
    const { name, fields, button } = (this.blank = buildRow(table.createTFoot()))
    name.textContent = "new"
    Object.assign(button, { textContent: "+", ariaLabel: "Add the new instance", onclick: add })
    for (const field of fields) field.addEventListener("keydown", (event) => event.key === "Enter" && add())
  }

  addRow(key) {
    const row = buildRow(this.body)
    row.fields.forEach((field, axis) => {
      field.onchange = () => {
        if (Number.isNaN(field.valueAsNumber)) field.value = field.defaultValue
        else this.send("set", key, axis, field.valueAsNumber)
      }
    })
    const onclick = () => {
      this.send("delete", key)
      ;(row.node.nextElementSibling ?? this.blank.node).querySelector("input").focus()
    }
    Object.assign(row.button, { textContent: "×", onclick })
    return row
  }

  show({ tool, bags, bag, labels, label, features, instances }) {
    for (const button of this.tools.children) button.ariaPressed = button.value === tool
    fill(this.bag, bags, bag)
    fill(this.label, labels, label)
    ;["instance", ...features].forEach((title, column) => (this.titles[column].textContent = title))
    this.blank.fields.forEach((field, axis) => (field.ariaLabel = `${features[axis]} of a new instance`))
    // Rows stay in place, so that the keyboard's focus and half-typed numbers do too.
    const rows = new Map(instances.map(([key]) => [`${key}`, this.rows.get(`${key}`) ?? this.addRow(key)]))
    for (const [key, row] of this.rows) if (!rows.has(key)) row.node.remove()
    ;[...(this.rows = rows).values()].forEach(({ node, name, fields, button }, index) => {
      const [, number, point] = instances[index]
      if (this.body.rows[index] !== node) this.body.insertBefore(node, this.body.rows[index])
      name.textContent = number
      button.ariaLabel = `Delete instance ${number}`
      fields.forEach((field, axis) => {
        field.ariaLabel = `${features[axis]} of instance ${number}`
        const typing = field === document.activeElement && field.value !== field.defaultValue
        field.defaultValue = point[axis]
        if (!typing) field.value = point[axis]
      })
    })
  }

  destroy() {
    this.listeners.abort()
  }
}

function buildRow(section) {
  const node = section.insertRow()
  const name = element("th", "", node, { scope: "row" })
  const fields = [0, 1].map(() => element("input", "", node.insertCell(), { type: "number", step: "any" }))
  return { node, name, fields, button: element("button", "", node.insertCell()) }
}

// Rewriting a menu would close it, so that is done only when its entries change.
function fill(menu, titles, chosen) {
  if (menu.titles !== JSON.stringify(titles)) menu.replaceChildren(...titles.map((title, value) => new Option(title, value)))
  menu.titles = JSON.stringify(titles)
  menu.selectedIndex = chosen
}
