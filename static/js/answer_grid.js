// Candidates in rows, each with one answer to every question, and a cursor that keys move.
// An answer is a group of radio buttons whose values are JSON.

import { element, say } from "./frame.js";

export class AnswerGrid {
  constructor(workbench) {
    this.workbench = workbench;
    this.perRow = element("candidate").content.querySelectorAll(".answer").length;
  }

  async open(assignment, given) {
    this.assignment = assignment;
    const rows = assignment.candidates.map((candidate, index) => this.row(candidate, index));
    element("candidates").replaceChildren(...rows);
    this.cells = rows.flatMap((row) => [...row.querySelectorAll(".answer")]);
    await this.setAnswers(given);
    // A correction starts at the top; a draft carries on where it stopped.
    if (assignment.revision > 0) this.cursor = 0;
  }

  setAnswers(given) {
    const answers = given?.answers ?? [];
    const byCandidate = new Map(answers.map((answer) => [String(answer.candidate), answer]));
    for (const cell of this.cells) {
      write(cell, byCandidate.get(cell.dataset.candidate)?.[cell.dataset.field] ?? null);
    }
    this.cursor = this.#firstGap();
  }

  payload() {
    const answers = this.assignment.candidates.map(({ id }, row) => {
      const given = this.cellsOf(row).map((cell) => [cell.dataset.field, read(cell)]);
      return { candidate: id, ...Object.fromEntries(given) };
    });
    return { answers };
  }

  draft() {
    return this.payload();
  }

  isBegun() {
    return this.cells.some((cell) => read(cell) !== null);
  }

  isComplete() {
    return this.#firstGap() === this.cells.length;
  }

  goToGap() {
    const missing = this.cells.filter((cell) => read(cell) === null).length;
    say(missing === 1 ? "One answer is missing." : `${missing} answers are missing.`);
    this.cursor = this.#firstGap();
  }

  focus() {
    this.#markCursor();
    const cell = this.cells[this.cursor];
    (cell ?? element("submit")).focus({ preventScroll: true });
    (cell?.parentElement ?? element("submit")).scrollIntoView({ block: "nearest" });
  }

  // `answerByKey` is the kind's own, and says whether the key was an answer.
  handleKey(key) {
    const moves = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -this.perRow, ArrowDown: this.perRow };
    if (key in moves) {
      const to = Math.min(this.cursor, this.cells.length - Number(key === "ArrowUp")) + moves[key];
      if (to >= 0 && to < this.cells.length) this.cursor = to;
    } else if (key === "Backspace") {
      this.#undo();
    } else if (!this.answerByKey(key)) {
      return false;
    }
    this.changed();
    this.focus();
    return true;
  }

  row(candidate, index) {
    const row = element("candidate").content.firstElementChild.cloneNode(true);
    row.querySelector(".candidate-text").textContent = candidate.text;
    row.querySelectorAll(".answer").forEach((cell, column) => {
      const position = index * this.perRow + column;
      cell.dataset.candidate = candidate.id;
      cell.setAttribute("aria-label", `${candidate.text} ${cell.dataset.wording}`);
      for (const input of cell.querySelectorAll("input")) input.name = `answer-${position}`;
      cell.addEventListener("focusin", () => this.#markCursor(position));
      cell.addEventListener("change", () => this.changed(position + 1));
    });
    return row;
  }

  // After filling a gap the cursor goes to the next gap, so that no key overwrites by accident.
  answer(value, cells = this.cells.slice(this.cursor, this.cursor + 1)) {
    if (cells.length === 0) return;
    const fillsGap = cells.some((cell) => read(cell) === null);
    for (const cell of cells) write(cell, value);
    const after = this.cells.indexOf(cells.at(-1)) + 1;
    const gap = this.cells.findIndex((cell, at) => at >= after && read(cell) === null);
    this.cursor = !fillsGap ? after : gap === -1 ? this.#firstGap() : gap;
  }

  changed(cursor = this.cursor) {
    this.#markCursor(cursor);
    say("");
    this.workbench.keepDraft();
  }

  cellsOf(row) {
    return this.cells.slice(row * this.perRow, (row + 1) * this.perRow);
  }

  #undo() {
    const cell = this.cells[this.cursor];
    if (!cell || read(cell) === null) this.cursor = Math.max(this.cursor - 1, 0);
    write(this.cells[this.cursor], null);
  }

  #markCursor(cursor = this.cursor) {
    this.cursor = cursor;
    this.cells.forEach((cell, at) => cell.classList.toggle("current", at === cursor));
  }

  #firstGap() {
    const gap = this.cells.findIndex((cell) => read(cell) === null);
    return gap === -1 ? this.cells.length : gap;
  }
}

export function read(cell) {
  return JSON.parse(cell.querySelector("input:checked")?.value ?? "null");
}

function write(cell, value) {
  for (const input of cell.querySelectorAll("input")) input.checked = input.value === String(value);
}
