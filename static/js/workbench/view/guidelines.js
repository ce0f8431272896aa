// The panel of guidelines beside a task.

import { element } from "./dom.js";

const PAGES = { PageUp: -1, PageDown: 1 };

export const areGuidelinesOpen = () => !element("guidelines").hidden;

export function connectGuidelines(view, dispatch) {
  const toggle = () => {
    const panel = element("guidelines");
    panel.hidden = !panel.hidden;
    element("toggle-guidelines").setAttribute("aria-expanded", String(!panel.hidden));
    // Someone who is typing goes on typing. Otherwise the arrow keys now scroll the panel.
    if (panel.hidden || view.isForTyping) dispatch({ type: "refocus" });
    else panel.focus({ preventScroll: true });
  };
  element("toggle-guidelines").onclick = element("close-guidelines").onclick = toggle;
  if (history.state?.hasNew) {
    element(`new-${history.state.hasNew}`).hidden = element("guidelines").hidden = false;
    history.replaceState(null, "");
    element("toggle-guidelines").setAttribute("aria-expanded", "true");
  }
}

// `part` is "guidelines" or "questions".
export function reloadWithNew(part) {
  history.replaceState({ hasNew: part }, "");
  location.reload();
}

// Returns whether the key was one that turns pages.
export function turnPage(panel, key) {
  if (key in PAGES) panel.scrollBy(0, 0.8 * PAGES[key] * panel.clientHeight);
  return key in PAGES;
}
