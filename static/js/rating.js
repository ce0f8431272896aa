// The rating sheet: a chat beside its summaries, and four ratings for each.

import { ratingRules } from "./workbench/logic/grid.js";
import { start } from "./workbench/page.js";
import { copyOf, element } from "./workbench/view/dom.js";
import { Grid, questionsOnPage } from "./workbench/view/grid.js";
import { turnPage } from "./workbench/view/guidelines.js";

class Sheet extends Grid {
  open(task) {
    element("turns").replaceChildren(...task.turns.map(turnOf));
    element("chat").scrollTop = 0;
    super.open(task);
  }

  // The chat scrolls by itself, so that the summary in hand stays in view.
  handleKey(key) {
    return turnPage(element("chat"), key);
  }
}

function turnOf({ speaker, text }) {
  const turn = copyOf("turn");
  turn.querySelector("b").textContent = speaker;
  turn.querySelector("span").textContent = text;
  return turn;
}

start(ratingRules(questionsOnPage()), (dispatch) => new Sheet(dispatch));
