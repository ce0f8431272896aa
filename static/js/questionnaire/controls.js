// The controls of templates/questionnaire/controls/. Each is given its `cell`, `position`, `question`
// and `candidate`, and `send` for the reducer's inputs. `show(value, state)` brings it up to date.

import { setText } from "../workbench/view/dom.js";

// Radio buttons or checkboxes. Their values are JSON.
export class Options {
  constructor(parts) {
    Object.assign(this, parts);
    const { cell, position, send } = parts;
    this.inputs = cell.querySelectorAll(":is([type=radio], [type=checkbox])");
    for (const input of this.inputs) {
      input.name = `answer-${position}`;
      input.onchange = () => {
        const value = JSON.parse(input.value);
        if (Array.isArray(value)) send("pickNothing", { isChecked: input.checked });
        else send("pick", { value });
      };
    }
    // After a click, Space goes on and Enter submits, rather than press the same thing again.
    cell.addEventListener("click", ({ detail: clicks, target }) => {
      if (clicks > 0 && !target.matches("[type=radio]")) cell.focus({ preventScroll: true });
    });
  }

  show(value, { typed, cursor }) {
    for (const input of this.inputs) {
      const own = JSON.parse(input.value);
      input.checked = Array.isArray(value) ? (Array.isArray(own) ? value.length === 0 : value.includes(own)) : own === value;
    }
    const note = this.cell.querySelector(".typed");
    if (note) setText(note, typed?.position === this.position && cursor === this.position ? `${typed.text}…` : "");
  }
}

export class Slider extends Options {
  constructor(parts) {
    super(parts);
    const range = (this.range = this.cell.querySelector("[type=range]"));
    const pick = () => this.send("pick", { value: range.valueAsNumber, stays: true });
    // A click on the point where the hidden handle rests changes nothing, and is still an answer.
    range.oninput = range.onclick = pick;
    for (const button of this.cell.querySelectorAll("button")) {
      button.onclick = () => {
        range.stepUp(Number(button.value));
        pick();
      };
    }
  }

  show(value, state) {
    super.show(value, state);
    this.range.value = value ?? "";
    this.range.classList.toggle("unset", value === null);
    this.range.setAttribute("aria-valuetext", value ?? "Not answered");
    setText(this.cell.querySelector(".slider b"), String(value ?? "?"));
  }
}

export class Comment {
  constructor(parts) {
    Object.assign(this, parts);
    this.box = this.focusTarget = this.cell.querySelector("textarea");
    this.box.oninput = () => this.send("comment", { value: storable(this.box.value) });
    this.cell.onclick = () => this.box.focus();
    this.box.onkeydown = (event) => this.#handle(event);
  }

  show(value) {
    if (storable(this.box.value) !== (value ?? "")) this.box.value = value ?? "";
  }

  #handle(event) {
    const { key, target: { selectionStart, selectionEnd, value } } = event;
    if (event.isComposing || event.keyCode === 229 || event.shiftKey || event.ctrlKey || event.metaKey || event.altKey) return;
    const leaves = { ArrowUp: selectionEnd === 0, ArrowDown: selectionStart === value.length }[key];
    // A screen's keyboard has no Shift+Enter, so there Enter starts a line.
    const goesOn = key === "Enter" && !matchMedia("(hover: none)").matches;
    if (!leaves && !goesOn && key !== "Escape") return;
    event.preventDefault();
    event.stopPropagation();
    if (key === "Escape") this.cell.focus();
    else if (leaves || !event.repeat) this.send("press", { key: goesOn ? " " : key });
  }
}

// The server refuses NUL and half an emoji, which a paste can bring.
function storable(text) {
  return text.toWellFormed().replaceAll("\0", "");
}
