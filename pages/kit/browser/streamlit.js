// @ts-check
// All that our scripts know of Streamlit's page. The style sheets' share is in streamlit.css.
export const MAIN = '[data-testid="stMain"]'
export const CONTENT = '[data-testid="stMainBlockContainer"]'
export const DOWNLOAD = '[data-testid="stDownloadButton"] button'
export const WIDGETS = ".stNumberInput, .stTextInput, .stTextArea, .stSlider, .stSelectbox, .stMultiSelect, .stCheckbox, .stRadio, .stButtonGroup"

/** Whether the page's script has run to its end. */
export function isIdle() {
  return Boolean(document.querySelector('[data-test-script-state="notRunning"]'))
}

/**
 * Whether the latest run has drawn this element, which is otherwise left over from an earlier one.
 * @param {Element} node
 */
export function isFresh(node) {
  return isIdle() || Boolean(node.closest('[data-stale="false"]'))
}

export const SIDEBAR_LINK = '[data-testid="stSidebarNavLink"]'

export function toggleSidebar() {
  const isOpen = document.querySelector('[data-testid="stSidebar"][data-collapsed="false"]')
  const button = document.querySelector(isOpen ? '[data-testid="stSidebarCollapseButton"] button' : '[data-testid="stExpandSidebarButton"]')
  if (button instanceof HTMLElement) button.click()
}
