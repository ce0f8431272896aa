// Offers the rest of the word that is being typed, in grey. Tab or a tap takes it.

import { Api } from "../workbench/api.js";
import { element } from "../workbench/view/dom.js";
import { CLOSES_WORD, Ranking } from "./completion_ranking.js";
import { sourcesOf } from "./rules.js";

const REPORT_PAUSE_MS = 1000;
const REPORT_RETRY_MS = 5000;
// In other scripts, the letters that follow reshape or reorder those that are typed.
const OF_SEPARATE_LETTERS = /^[\p{Script=Latin}\p{Script=Cyrillic}\p{Script=Greek}'’]+$/u;
const LAST_WORD = /[\p{L}\p{M}'’]+$/u;

// One for each chat that is opened. Without the server's counts it offers nothing.
export class Completion {
  constructor(task, boxes) {
    const { person, preview } = element("workbench").dataset;
    Object.assign(this, { boxes, api: new Api(person), path: `assignments/${task.id}/completion/` });
    element("completion-key").hidden = true;
    if (preview === undefined) this.#load(task);
  }

  async #load(task) {
    const { data } = await this.api.send({ path: this.path });
    if (!data?.tables || !this.boxes[0].row.isConnected) return;
    this.ranking = new Ranking(data.tables, sourcesOf(task), task.turns.map((turn) => turn.speaker));
    this.taken = data.taken;
    for (const box of this.boxes) this.#connect(box);
    element("completion-key").hidden = false;
  }

  #connect(box) {
    const { input } = box;
    const withdraw = () => this.#show(box, "");
    input.addEventListener("input", (event) => {
      const isTyped = !box.isWriting && !event.isComposing && event.inputType === "insertText";
      this.#show(box, isTyped && isAtEnd(input) ? this.#restFor(box) : "");
    });
    input.addEventListener("beforeinput", (event) => this.#afterTaking(box, event));
    input.addEventListener("keydown", (event) => this.#onKey(box, event));
    input.addEventListener("selectionchange", () => isAtEnd(input) || withdraw());
    for (const name of ["blur", "compositionstart"]) input.addEventListener(name, withdraw);
    // The box keeps the focus, or a phone's keyboard would close.
    box.part("rest").addEventListener("mousedown", (event) => event.preventDefault());
    box.part("rest").addEventListener("click", () => this.#take(box));
  }

  #restFor(box) {
    const others = this.boxes.filter((other) => other !== box).map((other) => other.input.value);
    return this.ranking.rest(box.position, box.input.value, others);
  }

  // Where the rest cannot be drawn on to the typed letters, the whole word stands beside them.
  #show(box, rest) {
    const word = rest && box.input.value.slice(-50).match(LAST_WORD)[0] + rest;
    const standsApart = box.input.dir === "rtl" || !OF_SEPARATE_LETTERS.test(word);
    box.part("completion").hidden = !rest;
    box.part("completion").firstChild.textContent = rest && box.input.value;
    box.part("rest").textContent = standsApart ? word : rest;
    box.part("rest").classList.toggle("apart", standsApart);
    box.part("rest").dataset.rest = rest;
  }

  // With no word on offer, Tab and Escape keep their usual meaning.
  #onKey(box, event) {
    const isPlain = !(event.shiftKey || event.ctrlKey || event.altKey || event.metaKey || event.isComposing);
    if (!isPlain || !isOffered(box) || !["Tab", "Escape"].includes(event.key)) return;
    event.preventDefault();
    event.stopPropagation();
    if (event.key === "Tab") this.#take(box);
    else this.#show(box, "");
  }

  // As if typed, so that the draft and the undo history see it.
  #take(box) {
    if (!isOffered(box)) return;
    document.execCommand("insertText", false, `${box.part("rest").dataset.rest} `);
    this.spacedText = box.input.value;
    this.taken += 1;
    this.#reportIn(REPORT_PAUSE_MS);
  }

  #reportIn(milliseconds) {
    clearTimeout(this.reporting);
    this.reporting = setTimeout(async () => {
      // As a "save", so that it arrives even if the page closes while it is under way.
      const { trouble } = await this.api.send({ type: "save", path: this.path, body: { taken: this.taken } });
      if (trouble === "offline") this.#reportIn(REPORT_RETRY_MS);
    }, milliseconds);
  }

  // The space that came with the word gives way to punctuation, and is not doubled by habit.
  #afterTaking({ input }, event) {
    const follows = this.spacedText === input.value && isAtEnd(input) && event.inputType === "insertText";
    this.spacedText = null;
    if (follows && (event.data === " " || CLOSES_WORD.test(event.data))) input.selectionStart -= 1;
  }
}

const isAtEnd = (input) => input.selectionStart === input.value.length;
const isOffered = (box) => !box.part("completion").hidden && isAtEnd(box.input);
