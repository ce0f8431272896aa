// The default task view of a questionnaire: a chat or other source beside its candidates.

import { start } from "../workbench/page.js";
import { copyOf, element } from "../workbench/view/dom.js";
import { turnPage } from "../workbench/view/guidelines.js";
import { Grid, questionsOnPage } from "./grid.js";
import { gridRules } from "./rules.js";

class TaskView extends Grid {
  open(task) {
    element("turns").replaceChildren(...(task.turns ?? [{ speaker: "", text: task.source }]).map(turnOf));
    element("source").scrollTop = 0;
    super.open(task);
  }

  // PageUp and PageDown scroll only the source, so the current candidate stays in view.
  handleKey(key) {
    return turnPage(element("source"), key);
  }
}

function turnOf({ speaker, text }) {
  const turn = copyOf("turn");
  turn.querySelector("b").textContent = speaker;
  turn.querySelector("span").textContent = text;
  return turn;
}

start(gridRules(questionsOnPage()), (dispatch) => new TaskView(dispatch));
