import { start } from "../workbench/page.js";
import { element } from "../workbench/view/dom.js";
import { questionsOnPage } from "./grid.js";
import { gridRules } from "./rules.js";
import { TaskView } from "./task_view.js";

const isList = element("questionnaire").matches(".as-list");

start(gridRules(questionsOnPage(), { isList }), (dispatch) => new TaskView(dispatch));
