// One row of the editor: a turn or the summary, its box, and what is said about it.

import { element } from "./frame.js";

export class Box {
  // `onEdit` is called after every change that the translator makes, by any means.
  constructor({ position, label, speaker, source, keep, suggestions, comments, machineDraft }, onEdit) {
    Object.assign(this, { position, source, suggestions, machineDraft, onEdit, settled: [], rivals: [] });
    this.row = element("box").content.firstElementChild.cloneNode(true);
    const part = (name) => this.row.querySelector(`.${name}`);
    part("speaker").textContent = speaker;
    part("english").append(...withMarks(source, keep));
    part("english").id = `english-${position}`;
    part("findings").id = `findings-${position}`;
    part("comments").append(...comments.map((text) => make("li", `Reviewer: ${text}`)));
    part("copy").setAttribute("aria-label", `Copy English: ${label}`);
    part("copy").onclick = () => this.copySource();
    part("suggestions").append(...suggestions.map((text) => button(text, () => this.take(text))));
    part("machine").hidden = !machineDraft;
    part("origin").id = `origin-${position}`;
    part("machine button").onclick = () => this.clearOrRestore();
    this.part = part;

    this.input = this.row.querySelector("textarea");
    this.input.setAttribute("aria-label", label);
    this.input.setAttribute("aria-describedby", `english-${position} origin-${position} findings-${position}`);
    this.input.addEventListener("input", () => this.#edited());
  }

  get text() {
    return this.input.value;
  }

  get isAsDrafted() {
    return this.text.trim() === this.machineDraft;
  }

  // What the server holds. Never called while this box has edits that it has not seen.
  show({ text, stamp, suggestion, rivals }) {
    Object.assign(this, { stamp, suggestion, settled: [] });
    if (this.input.value !== text) this.input.value = text;
    this.#showRivals(rivals);
    this.#showOrigin();
    this.resize();
  }

  showFindings(findings) {
    const items = findings.map(({ check, blocks, message }) => {
      const item = make("li", `${blocks ? "✗" : "!"} ${message}`);
      item.className = blocks ? "blocks" : "warns";
      item.dataset.check = check;
      return item;
    });
    const list = this.part("findings");
    // Left alone if unchanged, or a screen reader would repeat it after every save.
    if (list.textContent !== items.map((item) => item.textContent).join("")) list.replaceChildren(...items);
    this.input.setAttribute("aria-invalid", String(findings.some((finding) => finding.blocks)));
  }

  copySource() {
    this.suggestion = "";
    this.write(this.source);
  }

  clearOrRestore() {
    this.suggestion = "";
    this.write(this.isAsDrafted ? "" : this.machineDraft);
  }

  take(suggestion) {
    this.suggestion = suggestion;
    this.write(suggestion);
  }

  // As if typed, so that Ctrl+Z brings back what it replaced.
  write(text) {
    this.input.focus();
    this.input.select();
    const command = text ? "insertText" : "delete";
    if (document.activeElement === this.input && document.execCommand(command, false, text)) return;
    this.input.value = text;
    this.#edited();
  }

  edit() {
    const { position, text, stamp, suggestion, settled } = this;
    return { position, text, stamp, suggestion, settled };
  }

  resize() {
    this.input.style.height = "auto";
    this.input.style.height = `${this.input.scrollHeight + 2}px`;
    this.row.classList.toggle("filled", this.text.trim() !== "");
  }

  #edited() {
    if (!this.text.trim()) this.suggestion = "";
    this.#showOrigin();
    this.resize();
    this.onEdit(this);
  }

  #showOrigin() {
    if (!this.machineDraft) return;
    this.row.classList.toggle("as-drafted", this.isAsDrafted);
    this.part("origin").textContent = this.isAsDrafted ? "Machine draft, unchanged" : "";
    this.part("machine button").textContent = this.isAsDrafted ? "Clear" : "Restore the machine draft";
  }

  #showRivals(rivals) {
    if (JSON.stringify(rivals) === JSON.stringify(this.rivals)) return;
    this.rivals = rivals;
    const settle = (text) => {
      this.settled.push(text);
      this.#showRivals(this.rivals.filter((other) => other !== text));
      this.#edited();
    };
    const items = rivals.map((text) => {
      const item = make("li", "Your other text: ");
      const use = () => (this.write(text), settle(text));
      item.append(make("q", text), button("Use that", use), button("Keep this", () => settle(text)));
      return item;
    });
    this.part("rivals").replaceChildren(...items);
  }
}

function make(tag, textContent) {
  return Object.assign(document.createElement(tag), { textContent });
}

function button(text, onclick) {
  return Object.assign(make("button", text), { onclick });
}

// Marks are found by their text, since Python and JavaScript count an emoji's length differently.
function withMarks(source, keep) {
  if (keep.length === 0) return [source];
  const texts = keep.map(({ text }) => text).sort((a, b) => b.length - a.length);
  const escaped = texts.map((text) => {
    const plain = text.replace(/[.*+?^${}()|[\]\\]/g, "\\$&");
    return /^[\p{L}\p{N}]+$/u.test(text) ? `(?<![\\p{L}])${plain}(?!\\p{Ll}{3})` : plain;
  });
  const pieces = source.split(new RegExp(`(${escaped.join("|")})`, "u"));
  return pieces.map((piece, index) => (index % 2 ? make("mark", piece) : piece));
}
