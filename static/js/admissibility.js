// The admissibility sheet: candidates first, then the source, then three answers for each.

import { AnswerGrid, read } from "./answer_grid.js";
import { element, say } from "./frame.js";
import { Workbench } from "./workbench.js";

class Sheet extends AnswerGrid {
  constructor(workbench) {
    super(workbench);
    element("reveal").onclick = () => this.#askForSource();
  }

  async open(assignment, given) {
    this.#showSource(null);
    await super.open(assignment, given);
    // Focus lands here after the reveal, so a screen reader then reads the source.
    this.cells[0].setAttribute("aria-describedby", "source-text");
  }

  async setAnswers(given) {
    super.setAnswers(given);
    if (!this.revealed && (this.assignment.revealed || this.isBegun())) await this.#reveal();
  }

  goToGap() {
    if (this.revealed) super.goToGap();
    else say("Show the source first.");
  }

  focus() {
    if (this.revealed) super.focus();
    else element("reveal").focus({ preventScroll: true });
  }

  handleKey(key) {
    // Space is taken after the reveal too, so that a second tap does not scroll.
    if (this.revealed) return super.handleKey(key) || key === " ";
    if (key === " ") this.#askForSource();
    else if (["y", "n", "a"].includes(key)) say("Show the source first.");
    return key === " ";
  }

  answerByKey(key) {
    if (key === "y" || key === "n") this.answer(key === "y");
    if (key === "a") {
      // An answer just given in this row stands: "n a" means no, and yes to the rest.
      const row = this.cellsOf(Math.floor(this.cursor / this.perRow));
      const from = this.cursor % this.perRow;
      this.answer(true, row.filter((cell, column) => column >= from || read(cell) === null));
    }
    return ["y", "n", "a"].includes(key);
  }

  row(candidate, index) {
    const row = super.row(candidate, index);
    const allYes = row.querySelector(".all-yes");
    allYes.setAttribute("aria-label", `All yes: ${candidate.text}`);
    allYes.onclick = () => {
      this.answer(true, this.cellsOf(index));
      this.changed();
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
}

new Workbench((workbench) => new Sheet(workbench)).start();
