// The rating sheet: a chat beside its summaries, and four ratings for each.

import { AnswerGrid } from "./answer_grid.js";
import { element } from "./frame.js";
import { Workbench } from "./workbench.js";

const PAGES = { PageUp: -1, PageDown: 1 };

class Sheet extends AnswerGrid {
  async open(assignment, given) {
    element("turns").replaceChildren(...assignment.turns.map(turnOf));
    element("chat").scrollTop = 0;
    await super.open(assignment, given);
    this.#time();
  }

  // The chat scrolls by itself, so that the summary in hand stays in view.
  handleKey(key) {
    if (!(key in PAGES)) return super.handleKey(key);
    element("chat").scrollBy(0, 0.8 * PAGES[key] * element("chat").clientHeight);
    return true;
  }

  answerByKey(key) {
    const isRating = /^[1-5]$/.test(key);
    if (isRating) this.answer(Number(key));
    return isRating;
  }

  changed(cursor) {
    super.changed(cursor);
    this.#time();
  }

  // Reading lasts until the first rating.
  #time() {
    if (this.isBegun()) this.workbench.stopwatch.switchTo("answering_seconds");
  }
}

function turnOf({ speaker, text }) {
  const turn = element("turn").content.firstElementChild.cloneNode(true);
  turn.querySelector("b").textContent = speaker;
  turn.querySelector("span").textContent = text;
  return turn;
}

new Workbench((workbench) => new Sheet(workbench)).start();
