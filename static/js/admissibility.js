// The admissibility sheet: candidates first, then the source, then three answers for each.

import { element, say } from "./frame.js";
import { Workbench } from "./workbench.js";

const PER_ROW = 3;
const MOVES = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -PER_ROW, ArrowDown: PER_ROW };

class Sheet {
  constructor(workbench) {
    this.workbench = workbench;
    element("reveal").onclick = () => this.#askForSource();
  }

  async open(assignment, given) {
    this.assignment = assignment;
    const rows = assignment.candidates.map((candidate, index) => this.#row(candidate, index));
    element("candidates").replaceChildren(...rows);
    this.cells = rows.flatMap((row) => [...row.querySelectorAll(".answer")]);
    // Focus lands here after the reveal, so a screen reader then reads the source.
    this.cells[0].setAttribute("aria-describedby", "source-text");
    this.#showSource(null);
    await this.setAnswers(given);
    // A correction starts at the top; a draft carries on where it stopped.
    if (assignment.revision > 0) this.cursor = 0;
  }

  async setAnswers(given) {
    const answers = given?.answers ?? [];
    const byCandidate = new Map(answers.map((answer) => [String(answer.candidate), answer]));
    for (const cell of this.cells) {
      write(cell, byCandidate.get(cell.dataset.candidate)?.[cell.dataset.field] ?? null);
    }
    this.cursor = this.#firstGap();
    if (!this.revealed && (this.assignment.revealed || this.isBegun())) await this.#reveal();
  }

  payload() {
    const answers = this.assignment.candidates.map(({ id }, row) => {
      const given = this.#cellsOf(row).map((cell) => [cell.dataset.field, read(cell)]);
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
    if (!this.revealed) return say("Show the source first.");
    const missing = this.cells.filter((cell) => read(cell) === null).length;
    say(missing === 1 ? "One answer is missing." : `${missing} answers are missing.`);
    this.cursor = this.#firstGap();
  }

  focus() {
    this.#markCursor();
    const cell = this.cells[this.cursor];
    const target = this.revealed ? (cell ?? element("submit")) : element("reveal");
    target.focus({ preventScroll: true });
    if (this.revealed) (cell?.parentElement ?? target).scrollIntoView({ block: "nearest" });
  }

  handleKey(key) {
    if (!this.revealed) {
      if (key === " ") this.#askForSource();
      else if (["y", "n", "a"].includes(key)) say("Show the source first.");
      return key === " ";
    }
    if (key in MOVES) {
      const to = Math.min(this.cursor, this.cells.length - Number(key === "ArrowUp")) + MOVES[key];
      if (to >= 0 && to < this.cells.length) this.cursor = to;
    } else if (key === "Backspace") {
      this.#undo();
    } else if (key === "y" || key === "n") {
      this.#answer(this.cells.slice(this.cursor, this.cursor + 1), key === "y");
    } else if (key === "a") {
      // An answer just given in this row stands: "n a" means no, and yes to the rest.
      const row = this.#cellsOf(Math.floor(this.cursor / PER_ROW));
      const from = this.cursor % PER_ROW;
      this.#answer(row.filter((cell, column) => column >= from || read(cell) === null), true);
    } else {
      return key === " "; // so that a second tap does not scroll
    }
    this.#changed();
    this.focus();
    return true;
  }

  #row(candidate, index) {
    const row = element("candidate").content.firstElementChild.cloneNode(true);
    row.querySelector(".candidate-text").textContent = candidate.text;
    row.querySelectorAll(".answer").forEach((cell, column) => {
      const position = index * PER_ROW + column;
      cell.dataset.candidate = candidate.id;
      cell.setAttribute("aria-label", `${candidate.text} ${cell.dataset.wording}`);
      for (const input of cell.querySelectorAll("input")) input.name = `answer-${position}`;
      cell.addEventListener("focusin", () => this.#markCursor(position));
      cell.addEventListener("change", () => this.#changed(position + 1));
    });
    const allYes = row.querySelector(".all-yes");
    allYes.setAttribute("aria-label", `All yes: ${candidate.text}`);
    allYes.onclick = () => {
      this.#answer(this.#cellsOf(index), true);
      this.#changed();
      // Or Enter would press this button again instead of submitting.
      (this.cells[this.cursor] ?? element("submit")).focus({ preventScroll: true });
    };
    return row;
  }

  #askForSource() {
    this.workbench.runKeepingKeys(() => this.#reveal());
  }

  async #reveal() {
    const { source } = await this.workbench.api.post(`assignments/${this.assignment.id}/reveal/`);
    this.workbench.stopwatch.switchTo("answering_seconds");
    this.#showSource(source);
    say("");
  }

  #showSource(source) {
    this.revealed = source !== null;
    element("sheet").classList.toggle("revealed", this.revealed);
    element("source-hidden").hidden = this.revealed;
    const text = Object.assign(element("source-text"), { textContent: source, hidden: !this.revealed });
    // A source too long for its box scrolls, which takes focus to do by keyboard.
    const box = text.parentElement;
    box.tabIndex = box.scrollHeight > box.clientHeight ? 0 : -1;
  }

  // After filling a gap the cursor goes to the next gap, so that no key overwrites by accident.
  #answer(cells, value) {
    if (cells.length === 0) return;
    const fillsGap = cells.some((cell) => read(cell) === null);
    for (const cell of cells) write(cell, value);
    const after = this.cells.indexOf(cells.at(-1)) + 1;
    const gap = this.cells.findIndex((cell, at) => at >= after && read(cell) === null);
    this.cursor = !fillsGap ? after : gap === -1 ? this.#firstGap() : gap;
  }

  #undo() {
    const cell = this.cells[this.cursor];
    if (!cell || read(cell) === null) this.cursor = Math.max(this.cursor - 1, 0);
    write(this.cells[this.cursor], null);
  }

  #changed(cursor = this.cursor) {
    this.#markCursor(cursor);
    say("");
    this.workbench.keepDraft();
  }

  #markCursor(cursor = this.cursor) {
    this.cursor = cursor;
    this.cells.forEach((cell, at) => cell.classList.toggle("current", this.revealed && at === cursor));
  }

  #cellsOf(row) {
    return this.cells.slice(row * PER_ROW, (row + 1) * PER_ROW);
  }

  #firstGap() {
    const gap = this.cells.findIndex((cell) => read(cell) === null);
    return gap === -1 ? this.cells.length : gap;
  }
}

function read(cell) {
  const checked = cell.querySelector("input:checked");
  return checked ? checked.value === "yes" : null;
}

function write(cell, value) {
  for (const input of cell.querySelectorAll("input")) {
    input.checked = value === (input.value === "yes");
  }
}

new Workbench((workbench) => new Sheet(workbench)).start();
