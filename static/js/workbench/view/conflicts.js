// A field's conflicting texts or answers, each with the choice to take it or dismiss it.

import { button, make, setItems } from "./dom.js";

const SOURCES = { typed: "In another tab or device", reviewer: "Your reviewer wrote", stored: "As submitted" };

// Each conflict also has its field's `position`, its value as `text`, and any `label` for the field.
export function showConflicts(list, conflicts, dispatch) {
  setItems(list, conflicts, ({ position, label = "", text, ...conflict }) => {
    const choose = (isTaken) => () => dispatch({ type: "choose", position, conflict, isTaken });
    const item = make("li", `${label} ${SOURCES[conflict.origin]}: `.trimStart());
    const choices = make("span", "");
    choices.append(button("Use that", choose(true)), button("Keep this", choose(false)));
    item.append(Object.assign(make("q", text), { dir: "auto" }), " ", choices);
    return item;
  });
}
