// The control for spans: the summary word by word, the labels, and a list of what is marked.

import { copyOf, make, setItems, setText } from "../workbench/view/dom.js";
import { Options } from "./controls.js";
import { directionOf } from "./direction.js";
import { inOrder, isSameSpan, rangeOf, selectionIn } from "./spans.js";
import { overlap, quoted, wordsOf } from "./words.js";

const TINTS = 6;

export class SpanControl extends Options {
  constructor(parts) {
    super(parts);
    this.words = wordsOf(this.candidate);
    this.text = this.cell.querySelector(".markable");
    this.text.dir = directionOf(this.candidate.text);
    this.#layOut();
    this.#followPointer();
    for (const [at, button] of this.cell.querySelectorAll(".labels button").entries()) {
      button.dataset.tint = at % TINTS;
      button.onclick = () => this.send("pick", { value: this.question.options[at].value });
    }
  }

  show(value, state) {
    super.show(value, state);
    const [marked, selection] = [inOrder(value), selectionIn(state, this.position)];
    const shown = JSON.stringify([marked, selection]);
    if (shown === this.shown) return;
    this.shown = shown;
    const selected = selection && rangeOf(selection, this.words);
    for (const piece of this.pieces) this.#paint(piece, marked, selected);
    this.inputs[0].disabled = marked.length > 0;
    this.cell.classList.toggle("selecting", Boolean(selection));
    this.#list(marked, selection?.span);
    this.#prompt(selection, selected);
    if (selection && !this.isPointing) this.text.querySelector(`[data-word="${selection.head}"]`)?.scrollIntoView({ block: "nearest" });
  }

  // The space after a word has that word's number too, so that a finger need not be exact.
  #layOut() {
    const characters = [...this.candidate.text];
    this.pieces = this.words.flatMap(({ start, end }, word) => {
      const next = this.words[word + 1]?.start ?? end;
      return [{ start, end, word, isWord: true }, ...(next > end ? [{ start: end, end: next, word }] : [])];
    });
    for (const piece of this.pieces) {
      piece.node = this.text.appendChild(make("span", characters.slice(piece.start, piece.end).join("")));
      piece.node.dataset.word = piece.word;
    }
  }

  #followPointer() {
    const wordOf = ({ target }) => (target.dataset.word === undefined ? null : Number(target.dataset.word));
    const send = (name, details) => {
      this.isPointing = true;
      this.send(name, details);
      this.isPointing = false;
    };
    let [anchor, isDragged] = [null, false];
    this.text.onpointerdown = (event) => ([anchor, isDragged] = [wordOf(event), false]);
    this.text.onpointermove = (event) => {
      const head = wordOf(event);
      const isHeld = event.pointerType === "mouse" && event.buttons === 1;
      if (!isHeld) anchor = null;
      if (!isHeld || head === null) return;
      anchor ??= head;
      isDragged ||= head !== anchor;
      if (isDragged) send("drag", { anchor, head });
    };
    this.text.onclick = (event) => {
      if (!isDragged && wordOf(event) !== null) send("tap", { word: wordOf(event) });
    };
  }

  // Words take the tint of their shortest span, and each span's label follows its last word.
  #paint(piece, marked, selected) {
    const over = marked.filter((span) => overlap(span, piece)).sort((a, b) => a.end - a.start - (b.end - b.start));
    const next = this.words[piece.word + 1];
    const ending = piece.isWord ? over.filter((span) => !(next && overlap(span, next))) : [];
    const { node } = piece;
    node.classList.toggle("selected", Boolean(selected) && overlap(selected, piece));
    node.classList.toggle("overlapped", over.length > 1);
    if (over.length) node.dataset.tint = this.#tintOf(over[0]);
    else delete node.dataset.tint;
    if (ending.length) node.dataset.labels = ending.map(({ label }) => label).join(", ");
    else delete node.dataset.labels;
  }

  #list(marked, chosen) {
    const list = this.cell.querySelector(".span-list");
    const hadFocus = list.contains(document.activeElement);
    setItems(list, marked.map((span) => ({ span, isChosen: isSameSpan(span, chosen) })), ({ span, isChosen }) => {
      const [item, words] = [copyOf("span"), quoted(this.candidate.text, span)];
      item.classList.toggle("chosen", isChosen);
      Object.assign(item.querySelector("b"), { textContent: span.label }).dataset.tint = this.#tintOf(span);
      item.querySelector("span").textContent = words;
      for (const button of item.querySelectorAll("button")) {
        button.setAttribute("aria-label", `${button.textContent} ${words}, ${span.label}`);
        button.onclick = () => this.send(button.value, { span });
      }
      return item;
    });
    if (hadFocus) this.cell.focus({ preventScroll: true });
  }

  #prompt(selection, selected) {
    const step = !selection ? "start" : selection.span ? "marked" : selection.awaitsEnd ? "end" : "label";
    for (const line of this.cell.querySelectorAll("[data-step]")) line.classList.toggle("shown", line.dataset.step === step);
    const words = selected && quoted(this.candidate.text, selected);
    setText(this.cell.querySelector("[aria-live]"), selection?.span ? `${words}, ${selected.label}` : (words ?? ""));
  }

  #tintOf({ label }) {
    return this.question.options.findIndex(({ value }) => value === label) % TINTS;
  }
}
