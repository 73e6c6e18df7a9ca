// Attributes that glide. Two values blend number by number if all else in them agrees, so one rule moves
// places, paths and colours. A glide starts from what is on screen, so a quick second step never jumps.
const NUMBER = /-?\d*\.?\d+(?:e[-+]?\d+)?/g
const LONGEST_BLEND = 80_000
const STILL = matchMedia("(prefers-reduced-motion: reduce)")

export class Tweens {
  running = new Map()

  constructor(root) {
    this.root = root
  }

  to(node, attributes, milliseconds, delay = 0, done = undefined) {
    const blends = []
    for (const [name, value] of Object.entries(attributes)) {
      const [from, to] = [node.getAttribute(name), String(value)]
      if (from === to) continue
      const blend = milliseconds && from !== null && name !== "href" && !STILL.matches && blender(from, to)
      if (blend) blends.push([name, blend])
      else node.setAttribute(name, to)
    }
    this.running.delete(node)
    if (!blends.length) return done?.()
    this.running.set(node, { blends, start: performance.now() + delay, milliseconds, done })
    this.root.dataset.moving = ""
    this.frame ??= requestAnimationFrame(() => this.advance())
  }

  advance() {
    const now = performance.now()
    for (const [node, { blends, start, milliseconds, done }] of this.running) {
      const t = Math.min(Math.max((now - start) / milliseconds, 0), 1)
      for (const [name, blend] of blends) node.setAttribute(name, blend(t * (0.5 + t * (2 - 1.5 * t)), t === 1))
      if (t === 1) this.running.delete(node), done?.()
    }
    this.frame = this.running.size ? requestAnimationFrame(() => this.advance()) : undefined
    if (!this.frame) delete this.root.dataset.moving
  }
}

function blender(from, to) {
  if (to.length > LONGEST_BLEND || to.startsWith("url") || to.startsWith("#")) return
  const words = to.split(NUMBER)
  if (from.split(NUMBER).join() !== words.join()) return
  const [first, last] = [from, to].map((text) => text.match(NUMBER) ?? [])
  // The fourth and fifth of an arc's seven numbers are flags, which must be written as 0 or 1.
  let arcStart
  const isFixed = last.map((value, at) => {
    if (/[a-z]/i.test(words[at])) arcStart = /a\s*$/i.test(words[at]) ? at : undefined
    return value === first[at] || [3, 4].includes((at - arcStart) % 7)
  })
  const between = (at, share) => (isFixed[at] ? last[at] : (Number(first[at]) + share * (last[at] - first[at])).toFixed(2))
  return (share, ended) => (ended ? to : last.map((_, at) => words[at] + between(at, share)).join("") + words.at(-1))
}
