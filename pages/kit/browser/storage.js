// The browser's own storage, which a private window or an embedding page may refuse.
export function stored(kind, name, value = undefined) {
  try {
    if (value !== undefined) window[kind].setItem(`milcore ${name}`, value)
    return window[kind].getItem(`milcore ${name}`)
  } catch {
    return null
  }
}
