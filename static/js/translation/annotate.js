// The translation editor: the English chat beside one box for each turn and one for the summary.

import { isSentBack } from "../workbench/logic/task.js";
import { start } from "../workbench/page.js";
import { element, setText } from "../workbench/view/dom.js";
import { Box } from "./box.js";
import { Completion } from "./completion.js";
import { dueFindings, editorRules } from "./rules.js";

class TaskView {
  isForTyping = true;
  boxes = [];

  constructor(dispatch) {
    this.dispatch = dispatch;
    element("boxes").addEventListener("keydown", (event) => this.#onKey(event));
    let width;
    new ResizeObserver(([{ contentRect }]) => {
      if (width !== contentRect.width) requestAnimationFrame(() => this.boxes.forEach((box) => box.resize()));
      width = contentRect.width;
    }).observe(element("boxes"));
  }

  open(task) {
    this.boxes = task.draft.fields.map((_, position) => new Box(task, position, this.dispatch));
    element("boxes").replaceChildren(...this.boxes.map((box) => box.row));
    new Completion(task, this.boxes);
    element("machine-translation").hidden = element("machine-translation-key").hidden = !task.machine_draft;
  }

  show(state, fields) {
    const findings = dueFindings(state);
    const findingsAt = (position) => findings.filter((finding) => finding.position === position);
    for (const field of fields) this.boxes[field.position].show(state, field, field.isOvertaken ? [] : findingsAt(field.position));
    setText(element("batch"), state.task.batch);
    element("feedback").hidden = !isSentBack(state);
    setText(element("feedback-note"), state.task.feedback?.note ?? "");
    setText(element("chat-findings"), findingsAt(null).map((finding) => finding.message).join(" "));
    element("chat-findings").hidden = findingsAt(null).length === 0;
  }

  focus({ cursor }) {
    (this.boxes[cursor] ?? element("submit")).focus();
  }

  #onKey(event) {
    // Safari ends a composition before the Enter that confirms it, and marks that with 229.
    if (!event.target.matches("textarea") || event.isComposing || event.keyCode === 229) return;
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const shown = this.boxes.filter((box) => !box.row.hidden);
    const box = shown.find(({ input }) => input === event.target);
    const { suggestions } = box;
    if (event.key === "Enter") {
      const to = shown[shown.indexOf(box) + (event.shiftKey ? -1 : 1)];
      if (to) to.focus();
      else if (!event.shiftKey) element("submit").focus();
    } else if (event.key === "F2") {
      box.act("useEnglish");
    } else if (event.key === "F4" && suggestions.length) {
      box.act("takeSuggestion", suggestions[(suggestions.indexOf(box.text) + 1) % suggestions.length]);
    } else if (event.key === "F8" && box.hasMachineText) {
      box.act("clearOrRestore");
    } else {
      return;
    }
    event.preventDefault();
  }
}

start(editorRules, (dispatch) => new TaskView(dispatch));
