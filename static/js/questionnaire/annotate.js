// The default task view of a questionnaire: a chat or other source beside its candidates.

import { start } from "../workbench/page.js";
import { Grid, questionsOnPage } from "./grid.js";
import { gridRules } from "./rules.js";
import { SourcePane } from "./source.js";

class TaskView extends Grid {
  constructor(dispatch) {
    super(dispatch);
    this.pane = new SourcePane(dispatch);
  }

  show(state, fields) {
    super.show(state, fields);
    const row = Math.floor((Math.min(state.cursor, fields.length - 1) * this.rows.length) / fields.length);
    this.pane.show(state.source, state.task.candidates[row].text);
  }

  handleKey(key) {
    return this.pane.handleKey(key);
  }
}

start(gridRules(questionsOnPage()), (dispatch) => new TaskView(dispatch));
