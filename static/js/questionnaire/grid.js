// Candidates in rows, each with a cell for every question, and in that a control of controls.js.

import { showConflicts } from "../workbench/view/conflicts.js";
import { copyOf, element } from "../workbench/view/dom.js";
import { typeOf } from "./answers.js";
import { Options } from "./controls.js";
import { withText } from "./direction.js";

const LONGEST_NAME = 200;

export const questionsOnPage = () => JSON.parse(element("questions").textContent);

export class Grid {
  // `controls` has the class for each cell's `data-control`. Any other is a group of buttons.
  constructor(dispatch, controls = {}) {
    Object.assign(this, { dispatch, classes: controls, questions: questionsOnPage() });
  }

  open(task) {
    Object.assign(this, { cells: [], controls: [], focusedRow: null });
    this.rows = task.candidates.map((candidate) => this.row(candidate, this.cells.length));
    element("candidates").replaceChildren(...this.rows);
  }

  row(candidate, firstPosition) {
    const row = copyOf("candidate");
    withText(row.querySelector(".candidate-text"), candidate.text);
    // A screen reader says this at every question.
    const name = candidate.text.length <= LONGEST_NAME ? candidate.text : `Summary ${firstPosition / this.questions.length + 1}.`;
    row.querySelectorAll(".answer").forEach((cell, column) => {
      const position = firstPosition + column;
      cell.dataset.candidate = candidate.id;
      cell.setAttribute("aria-label", `${name} ${cell.dataset.wording}`);
      cell.addEventListener("focusin", () => this.dispatch({ type: "point", position }));
      const send = (name, details) => this.dispatch({ type: "input", name, position, ...details });
      const question = this.questions[column];
      this.cells.push(cell);
      this.controls.push(new (this.classes[cell.dataset.control] ?? Options)({ cell, position, question, candidate, send }));
    });
    return row;
  }

  show(state, fields) {
    const conflicts = new Map(this.rows.map((row) => [row, []]));
    for (const { position, value, conflicts: others } of fields) {
      const control = this.controls[position];
      const { cell, question, candidate } = control;
      control.show(value, state);
      cell.classList.toggle("current", position === state.cursor);
      cell.classList.toggle("marked", others.length > 0 || state.unseen.includes(position));
      for (const conflict of others) {
        const text = typeOf(question).inWords(question, conflict.value, candidate.text);
        conflicts.get(cell.parentElement).push({ ...conflict, position, label: cell.dataset.label, text });
      }
    }
    for (const [row, inRow] of conflicts) showConflicts(row.querySelector(".conflicts"), inRow, this.dispatch);
  }

  focus({ cursor }) {
    const target = this.cells[cursor] ?? element("submit");
    (this.controls[cursor]?.focusTarget ?? target).focus({ preventScroll: true });
    // A tall row is shown from its summary on arriving, and after that only the question matters.
    const row = this.cells[cursor]?.parentElement;
    if (row && (row.offsetHeight < innerHeight / 2 || (cursor > 0 && row !== this.focusedRow))) row.scrollIntoView({ block: "nearest" });
    target.scrollIntoView({ block: "nearest" });
    this.focusedRow = row;
  }
}
