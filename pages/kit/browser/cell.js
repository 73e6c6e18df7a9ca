// @ts-check
// One scene in a notebook's cell.
import { element } from "./dom.js"
import { openPackage } from "./package.js"
import { Stage } from "./stage.js"

const { content, startPlotly } = await openPackage()
startPlotly()
const stage = new Stage(element("div", "mil-screen", document.querySelector("main")), "cell")
stage.update({ data: content, setStateValue: undefined })
