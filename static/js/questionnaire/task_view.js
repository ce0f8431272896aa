// The default task view of a questionnaire: a chat or other source beside its candidates.

import { isHidden } from "../workbench/logic/source.js";
import { element } from "../workbench/view/dom.js";
import { Comment, Slider } from "./controls.js";
import { Grid } from "./grid.js";
import { SourcePane } from "./source.js";
import { SpanControl } from "./span_control.js";

const page = element("questionnaire");

export class TaskView extends Grid {
  constructor(dispatch) {
    super(dispatch, { slider: Slider, comment: Comment, spans: SpanControl });
    this.pane = new SourcePane(dispatch);
  }

  open(task) {
    super.open(task);
    // A summary stays in view over its questions, unless it would leave them no room.
    const heights = this.rows.map((row) => row.querySelector(".candidate-text").offsetHeight);
    for (const [at, row] of this.rows.entries()) {
      const isPinned = heights[at] < innerHeight / 3;
      row.classList.toggle("pinned", isPinned);
      row.style.setProperty("--pinned", `${isPinned ? heights[at] : 0}px`);
      row.dataset.place = `Summary ${at + 1} of ${this.rows.length}`;
    }
  }

  row(candidate, position) {
    const row = super.row(candidate, position);
    // So that someone with a mouse can have a summary's matches highlighted before answering.
    row.querySelector(".candidate-text").onclick = () => {
      if (!row.querySelector(".current") && getSelection().isCollapsed) this.controls[position].cell.focus({ preventScroll: true });
    };
    return row;
  }

  show(state, fields) {
    page.classList.toggle("revealed", !isHidden(state));
    super.show(state, fields);
    const position = Math.min(state.cursor, fields.length - 1);
    this.pane.show(state.source, this.summaryAt(position));
    const { hint } = this.cells[state.cursor]?.dataset ?? {};
    for (const line of page.querySelectorAll(".hints p")) line.classList.toggle("shown", line.dataset.hint === hint);
  }

  // The text whose matches are highlighted.
  summaryAt(position) {
    return this.controls[position].candidate.text;
  }

  focus(state) {
    if (isHidden(state)) element("reveal").focus({ preventScroll: true });
    else super.focus(state);
  }

  handleKey(key) {
    if (key !== "Ctrl+Enter") return this.pane.handleKey(key);
    element("submit").click();
    return true;
  }
}
