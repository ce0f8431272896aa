// One row of the editor: a turn or the summary, its box, and what is said about it.

import { showConflicts } from "../workbench/view/conflicts.js";
import { button, copyOf, make, setItems, setText } from "../workbench/view/dom.js";
import { isMachineText, machineText, sourcesOf } from "./rules.js";

export class Box {
  constructor(task, position, dispatch) {
    const speaker = task.turns[position]?.speaker;
    const label = speaker === undefined ? "Summary" : `Turn ${position + 1}, ${speaker}`;
    const source = sourcesOf(task)[position];
    Object.assign(this, { position, dispatch, row: copyOf("box"), suggestions: task.suggestions[position] });
    this.hasMachineText = machineText(task, position) !== "";
    const part = (this.part = (name) => this.row.querySelector(`.${name}`));
    this.row.hidden = speaker === undefined && source === "";
    part("speaker").textContent = speaker ?? label;
    part("english").append(...withMarks(source, task.keep[position]));
    for (const name of ["english", "origin", "findings"]) part(name).id = `${name}-${position}`;
    part("use-english").setAttribute("aria-label", `Use English: ${label}`);
    part("use-english").onclick = () => this.act("useEnglish");
    const inLanguage = (node) => Object.assign(node, { lang: task.language, dir: task.direction });
    for (const text of this.suggestions) {
      const offer = part("suggestions").appendChild(button("", () => this.act("takeSuggestion", text)));
      offer.append(inLanguage(make("span", text)));
    }
    part("machine").hidden = !this.hasMachineText;
    part("machine button").onclick = () => this.act("clearOrRestore");
    part("replaced button").onclick = () => this.act("bringBack");

    this.input = inLanguage(this.row.querySelector("textarea"));
    for (const name of ["completion", "replaced q"]) inLanguage(part(name));
    this.input.setAttribute("aria-label", label);
    this.input.setAttribute("aria-describedby", `english-${position} origin-${position} findings-${position}`);
    this.input.addEventListener("input", () => this.isWriting || this.act("type", this.input.value));
    this.row.addEventListener("focusin", () => dispatch({ type: "point", position }));
  }

  // Focusing alone would leave it under the bar at the bottom of the screen.
  focus() {
    this.input.focus({ preventScroll: true });
    this.input.scrollIntoView({ block: "nearest" });
  }

  act(name, text) {
    // With the focus here first, Ctrl+Z can undo what a button writes.
    this.input.focus();
    this.dispatch({ type: "input", name, position: this.position, text });
  }

  show({ task, replaced, unseen }, field, findings) {
    const { position, part } = this;
    if (field.value !== this.text) this.#write(field.value);
    const isUnchanged = this.hasMachineText && isMachineText(task, field);
    this.row.classList.toggle("machine-text", isUnchanged);
    setText(part("origin"), isUnchanged ? "Machine draft, unchanged" : "");
    setText(part("machine button"), isUnchanged ? "Clear" : "Restore the machine draft");
    part("replaced").hidden = !replaced[position];
    setText(part("replaced q"), replaced[position]?.value ?? "");

    const comments = (task.feedback?.comments ?? []).filter((comment) => comment.position === position);
    const notes = comments.map(({ text }) => `Reviewer: ${text}`);
    if (field.origin === "reviewer") notes.push("Your reviewer edited this text.");
    else if (unseen.includes(position)) notes.push("This was changed in another tab or device.");
    setItems(part("comments"), notes, (text) => make("li", text));
    showConflicts(part("conflicts"), field.conflicts.map((conflict) => ({ ...conflict, position, text: conflict.value })), this.dispatch);
    setItems(part("findings"), findings, ({ check, blocks, message }) => {
      const item = Object.assign(make("li", `${blocks ? "✗" : "!"} ${message}`), { className: blocks ? "blocks" : "warns" });
      item.dataset.check = check;
      return item;
    });
    this.input.setAttribute("aria-invalid", String(findings.some((finding) => finding.blocks)));
  }

  resize() {
    this.input.style.height = "auto";
    this.input.style.height = `${this.input.scrollHeight + 2}px`;
  }

  // In the focused box it is as if typed, so that Ctrl+Z brings back what it replaced.
  #write(text) {
    this.text = text;
    if (this.input.value !== text && document.activeElement === this.input) {
      this.isWriting = true;
      this.input.select();
      document.execCommand(text ? "insertText" : "delete", false, text);
      this.isWriting = false;
    }
    if (this.input.value !== text) {
      this.input.value = text;
      this.part("completion").hidden = true;
    }
    this.row.classList.toggle("filled", text.trim() !== "");
    this.resize();
  }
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
