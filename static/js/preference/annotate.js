// Two summaries side by side, over one row of the questionnaire's grid.

import { withText } from "../questionnaire/direction.js";
import { questionsOnPage } from "../questionnaire/grid.js";
import { TaskView } from "../questionnaire/task_view.js";
import { start } from "../workbench/page.js";
import { element } from "../workbench/view/dom.js";
import { pairRules } from "./rules.js";

const sides = [...element("sides").children];

class PairView extends TaskView {
  constructor(dispatch) {
    super(dispatch);
    for (const [at, side] of sides.entries()) {
      const button = side.querySelector("button");
      button.onclick = () => this.#match(at);
      // The focus stays on the answers, or else Enter would press this button again.
      button.onmousedown = (event) => event.preventDefault();
    }
  }

  open(task) {
    this.texts = task.candidates.map(({ text }) => text);
    for (const [at, side] of sides.entries()) withText(side.querySelector(".candidate-text"), this.texts[at]);
    this.matched = 0;
    super.open({ ...task, candidates: [{ id: task.id, text: "" }] });
  }

  show(state, fields) {
    this.shown = [state, fields];
    super.show(state, fields);
    for (const [at, side] of sides.entries()) side.classList.toggle("is-matched", at === this.matched);
  }

  // A new pair is read from its top, however far below that the first question lies.
  focus(state) {
    super.focus(state);
    if (state.openings !== this.openings) scrollTo(0, 0);
    this.openings = state.openings;
  }

  summaryAt() {
    return this.texts[this.matched];
  }

  handleKey(key) {
    if (key !== "x" || !this.pane.isHighlighting) return super.handleKey(key);
    this.#match(1 - this.matched);
    return true;
  }

  #match(side) {
    this.matched = side;
    this.show(...this.shown);
  }
}

start(pairRules(questionsOnPage()), (dispatch) => new PairView(dispatch));
