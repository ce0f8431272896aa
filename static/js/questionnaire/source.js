// The pane of templates/questionnaire/source.html: a source, and where a summary's words occur in it.

import { element, make, setText } from "../workbench/view/dom.js";
import { turnPage } from "../workbench/view/guidelines.js";
import { directionOf } from "./direction.js";
import { SourceIndex } from "./overlap.js";

const BUTTONS = { h: "highlight", j: "next-match", k: "previous-match" };

export class SourcePane {
  isHighlighting = false;
  matches = [];

  constructor(dispatch) {
    const actions = {
      reveal: () => dispatch({ type: "reveal" }),
      highlight: () => this.#toggle(),
      "next-match": () => this.#step(1),
      "previous-match": () => this.#step(-1),
      enlarge: () => element("enlarge").setAttribute("aria-pressed", element("source-pane").classList.toggle("enlarged")),
    };
    for (const [id, act] of Object.entries(actions)) {
      element(id).onclick = act;
      // The focus stays on the answers, or else Enter would press this button again.
      element(id).onmousedown = (event) => event.preventDefault();
    }
    element("highlight").hidden = !CSS.highlights;
  }

  // `source` is the state's: a text, turns, or null while it is hidden. `summary` is the text to look for.
  show(source, summary) {
    if (source === this.source && summary === this.summary) return;
    if (source !== this.source) this.#layOut(source);
    Object.assign(this, { source, summary });
    this.#find();
  }

  // Returns whether the key was the pane's. Pages turn only the source, so the summary stays in view.
  handleKey(key) {
    if (!(key in BUTTONS && CSS.highlights && this.source)) return turnPage(element("source"), key);
    element(this.isHighlighting ? BUTTONS[key] : "highlight").click();
    return true;
  }

  #layOut(source) {
    const turns = Array.isArray(source) ? source.map(turnOf) : [];
    const paragraphs = typeof source === "string" ? paragraphsOf(source) : [];
    fill(element("turns"), turns);
    fill(element("paragraphs"), paragraphs);
    this.blocks = [...turns.flatMap((turn) => [...turn.children]), ...paragraphs];
    this.index = null;
    element("source-hidden").hidden = source !== null;
    element("source").hidden = element("source-tools").hidden = source === null;
    element("source").scrollTop = 0;
  }

  #toggle() {
    this.isHighlighting = !this.isHighlighting;
    element("highlight").setAttribute("aria-pressed", this.isHighlighting);
    this.#find();
  }

  #find() {
    if (!CSS.highlights) return;
    if (this.isHighlighting) this.index ??= new SourceIndex(this.blocks.map((block) => block.textContent));
    this.matches = this.isHighlighting ? this.index.matches(this.summary) : [];
    const ranges = (isWanted) => this.matches.filter(isWanted).map((match) => this.#rangeOf(match));
    CSS.highlights.set("word", new Highlight(...ranges(({ length }) => length === 1)));
    CSS.highlights.set("run", new Highlight(...ranges(({ length }) => length > 1)));
    element("next-match").hidden = element("previous-match").hidden = this.matches.length === 0;
    const lengths = this.matches.map(({ length }) => length);
    this.#goTo(lengths.indexOf(Math.max(...lengths)));
  }

  #step(by) {
    this.#goTo((this.current + by + this.matches.length) % this.matches.length);
  }

  #goTo(current) {
    this.current = current;
    const range = this.matches[current] && this.#rangeOf(this.matches[current]);
    CSS.highlights.set("match", Object.assign(new Highlight(...(range ? [range] : [])), { priority: 1 }));
    const none = this.isHighlighting ? "No match" : "";
    setText(element("match-count"), range ? `${current + 1} of ${this.matches.length}` : none);
    setText(element("match-text"), String(range ?? ""));
    if (!range) return;
    const [pane, match] = [element("source"), range].map((one) => one.getBoundingClientRect());
    if (match.top < pane.top || match.bottom > pane.bottom) element("source").scrollBy(0, match.top - pane.top - pane.height / 3);
  }

  #rangeOf({ block, start, end }) {
    const range = new Range();
    range.setStart(this.blocks[block].firstChild, start);
    range.setEnd(this.blocks[block].firstChild, end);
    return range;
  }
}

function turnOf({ speaker, text }) {
  const turn = make("li", "");
  turn.append(inItsDirection("b", speaker), " ", inItsDirection("span", text));
  return turn;
}

// A text without blank lines has a paragraph on each line.
function paragraphsOf(text) {
  const blankLine = /\n\s*\n/;
  return text.split(blankLine.test(text) ? blankLine : "\n").map((paragraph) => inItsDirection("p", paragraph));
}

function inItsDirection(tag, text) {
  return Object.assign(make(tag, text), { dir: directionOf(text) });
}

// One at a time, since a source may have more lines than a call takes arguments.
function fill(parent, children) {
  parent.replaceChildren();
  for (const child of children) parent.append(child);
  parent.hidden = children.length === 0;
}
