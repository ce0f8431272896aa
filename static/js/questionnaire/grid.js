// Candidates in rows, each with a group of radio buttons for every question. Their values are JSON.

import { copyOf, element } from "../workbench/view/dom.js";
import { showConflicts } from "../workbench/view/conflicts.js";

export function questionsOnPage() {
  const valuesIn = (cell) => [...cell.querySelectorAll("input")].map((input) => JSON.parse(input.value));
  return [...copyOf("candidate").querySelectorAll(".answer")].map((cell) => ({ field: cell.dataset.field, values: valuesIn(cell) }));
}

export class Grid {
  constructor(dispatch) {
    this.dispatch = dispatch;
  }

  open(task) {
    this.cells = [];
    this.rows = task.candidates.map((candidate) => this.row(candidate, this.cells.length));
    element("candidates").replaceChildren(...this.rows);
  }

  row(candidate, firstPosition) {
    const row = copyOf("candidate");
    row.querySelector(".candidate-text").textContent = candidate.text;
    row.querySelectorAll(".answer").forEach((cell, column) => {
      const position = firstPosition + column;
      cell.dataset.candidate = candidate.id;
      cell.setAttribute("aria-label", `${candidate.text} ${cell.dataset.wording}`);
      for (const input of cell.querySelectorAll("input")) input.name = `answer-${position}`;
      cell.addEventListener("focusin", () => this.dispatch({ type: "point", position }));
      cell.addEventListener("change", ({ target }) => {
        this.dispatch({ type: "input", name: "pick", position, value: JSON.parse(target.value) });
      });
      this.cells.push(cell);
    });
    return row;
  }

  show({ cursor, unseen }, fields) {
    const conflicts = new Map(this.rows.map((row) => [row, []]));
    for (const { position, value, conflicts: others } of fields) {
      const cell = this.cells[position];
      for (const input of cell.querySelectorAll("input")) input.checked = input.value === String(value);
      cell.classList.toggle("current", position === cursor);
      cell.classList.toggle("marked", others.length > 0 || unseen.includes(position));
      const named = (conflict) => cell.querySelector(`input[value="${conflict.value}"] + span`).textContent;
      conflicts.get(cell.parentElement).push(...others.map((conflict) => ({ ...conflict, position, label: cell.dataset.label, text: named(conflict) })));
    }
    for (const [row, inRow] of conflicts) showConflicts(row.querySelector(".conflicts"), inRow, this.dispatch);
  }

  focus({ cursor }) {
    const cell = this.cells[cursor];
    (cell ?? element("submit")).focus({ preventScroll: true });
    (cell?.parentElement ?? element("submit")).scrollIntoView({ block: "nearest" });
  }
}
