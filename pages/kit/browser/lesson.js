// Brings a lesson step's section into view, once each time that the step is set up.
let latest

export async function show({ data }) {
  const setup = JSON.stringify(data.setup)
  if (setup === latest) return
  latest = setup
  // Figures take their room only when drawn, and the page before may still be on screen until then.
  for (let tries = 0; tries < 100 && isBusy(); tries++) await new Promise((done) => setTimeout(done, 50))
  if (setup !== latest) return
  const main = document.querySelector('[data-testid="stMain"]')
  const heading = data.section && document.getElementById(data.section)
  const panel = document.querySelector(".st-key-lesson")
  if (!heading || !panel) return main.scrollTo(0, 0)
  const below = parseFloat(getComputedStyle(panel.parentElement).top) + panel.offsetHeight
  main.scrollBy(0, heading.getBoundingClientRect().top - below)
}

function isBusy() {
  const stages = [...document.querySelectorAll('[class*="st-key-stage-"]')]
  const running = !document.querySelector('[data-test-script-state="notRunning"]')
  return running || stages.some((box) => !box.querySelector(".mil-stage[data-draws]"))
}
