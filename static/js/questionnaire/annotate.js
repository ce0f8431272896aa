import { start } from "../workbench/page.js";
import { element } from "../workbench/view/dom.js";
import { questionsOnPage } from "./grid.js";
import { gridRules } from "./rules.js";
import { TaskView } from "./task_view.js";

const isList = element("questionnaire").matches(".as-list");
const hasAllYes = document.querySelector("[data-all-yes]") !== null;

start(gridRules(questionsOnPage(), { isList, hasAllYes }), (dispatch) => new TaskView(dispatch));
