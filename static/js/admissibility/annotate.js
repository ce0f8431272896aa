// The admissibility task view: candidates first, then the source, then three answers for each.

import { Grid, questionsOnPage } from "../questionnaire/grid.js";
import { gridRules } from "../questionnaire/rules.js";
import { start } from "../workbench/page.js";
import { element } from "../workbench/view/dom.js";

class TaskView extends Grid {
  constructor(dispatch) {
    super(dispatch);
    element("reveal").onclick = () => dispatch({ type: "reveal" });
  }

  open(task) {
    super.open(task);
    // Focus lands here after the reveal, so a screen reader then reads the source.
    this.cells[0].setAttribute("aria-describedby", "source-text");
  }

  row(candidate, position) {
    const row = super.row(candidate, position);
    const allYes = row.querySelector(".all-yes");
    allYes.setAttribute("aria-label", `All yes: ${candidate.text}`);
    allYes.onclick = () => this.#withoutScrolling({ type: "input", name: "allYes", position });
    return row;
  }

  show(state, fields) {
    super.show(state, fields);
    if (state.source !== this.source) this.#showSource((this.source = state.source));
  }

  focus(state) {
    if (state.source === null) element("reveal").focus({ preventScroll: true });
    else if (this.isPointing) (this.cells[state.cursor] ?? element("submit")).focus({ preventScroll: true });
    else super.focus(state);
  }

  // The page must not move under a finger or the mouse.
  #withoutScrolling(event) {
    this.isPointing = true;
    this.dispatch(event);
    this.isPointing = false;
  }

  #showSource(source) {
    const isRevealed = source !== null;
    element("admissibility").classList.toggle("revealed", isRevealed);
    element("source-hidden").hidden = isRevealed;
    const text = Object.assign(element("source-text"), { textContent: source, hidden: !isRevealed });
    // A source too long for its box scrolls, which takes focus to do by keyboard.
    const box = text.parentElement;
    box.tabIndex = box.scrollHeight > box.clientHeight ? 0 : -1;
  }
}

start(gridRules(questionsOnPage(), { hasAllYes: true }), (dispatch) => new TaskView(dispatch));
