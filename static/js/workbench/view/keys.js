// Keyboard shortcuts. A button's key is the one printed on it.

import { element } from "./dom.js";
import { areGuidelinesOpen, turnPage } from "./guidelines.js";

const DOUBLE_PRESS_MS = 500;

export function connectKeys(rules, view, dispatch) {
  let enteredAt = 0;

  // Returns whether the key meant something.
  function act(key, isShifted) {
    if (areGuidelinesOpen() && turnPage(element("guidelines"), key)) return true;
    const button = key === "Escape" && areGuidelinesOpen() ? element("close-guidelines") : buttonFor(key);
    if (button) button.click();
    else if (rules.keys.includes(key)) dispatch({ type: "input", name: "press", key, isShifted });
    else return Boolean(view.handleKey?.(key));
    return true;
  }

  addEventListener("keydown", (event) => {
    // A held or doubled key must not work its way through the next task too.
    const repeats = event.repeat && [" ", "Enter"].includes(event.key);
    const doubled = event.key === "Enter" && Date.now() - enteredAt < DOUBLE_PRESS_MS;
    enteredAt = event.key === "Enter" && !event.target.matches("textarea") ? Date.now() : 0;
    const isTyping = event.target.matches("input, textarea") && !event.ctrlKey && !event.metaKey;
    if ((repeats || doubled) && !isTyping) return event.preventDefault();
    const key = shortcut(event);
    if (!key || (event.repeat && !/^(Backspace|Arrow|Page)/.test(key))) return;
    if (act(key, event.shiftKey)) event.preventDefault();
  });
}

function buttonFor(key) {
  const printed = document.querySelectorAll(":is(#toggle-guidelines, #confirm-message, #correcting button, .actions button) kbd");
  const name = key === "Escape" ? "Esc" : key;
  return [...printed].find((kbd) => kbd.textContent === name && !kbd.closest("[hidden]"))?.closest("button");
}

// The key as a shortcut, or null if it is meant for a text box, the browser or an input method.
function shortcut(event) {
  if (event.altKey || event.isComposing || event.target.closest("dialog")) return null;
  if (event.ctrlKey || event.metaKey) return event.key === "Enter" ? "Ctrl+Enter" : null;
  if (["F1", "F2", "Escape", "PageUp", "PageDown"].includes(event.key)) return event.key;
  if (event.target.closest("textarea, input:not([type=radio], [type=checkbox], [type=range])")) return null;
  const presses = event.key === "Enter" || event.key === " ";
  if (presses && event.target.closest("button, a, summary")) return null;
  if (event.key === " " && event.target.matches("input:not([type=range])")) return null;
  if (event.key.startsWith("Arrow") && event.target.matches("[type=range]")) return null;
  const scrolls = event.key === " " || event.key.startsWith("Arrow");
  if (scrolls && event.target.closest("#guidelines")) return null;
  return character(event);
}

// Under a layout without Latin letters, such as Hindi or Russian, a key counts by its place.
// So does the row of digits, where a French layout has punctuation.
function character({ key, code }) {
  const [, kind, printed] = code.match(/^(Key|Digit)(.)$/) ?? [];
  if (kind === "Digit" || (kind === "Key" && /\P{ASCII}/u.test(key))) return printed.toLowerCase();
  return key.length === 1 ? key.toLowerCase() : key;
}
