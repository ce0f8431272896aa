// A field's other values, each with the choice to take it or dismiss it.

import { button, make, setItems } from "./dom.js";

const SOURCES = { typed: "In another tab or device", reviewer: "Your reviewer wrote", stored: "As submitted" };

// Each rival also has its field's `position`, its value as `text`, and any `label` for the field.
export function showRivals(list, rivals, dispatch) {
  setItems(list, rivals, ({ position, label = "", text, ...rival }) => {
    const choose = (isTaken) => () => dispatch({ type: "choose", position, rival, isTaken });
    const item = make("li", `${label} ${SOURCES[rival.origin]}: `.trimStart());
    const choices = make("span", "");
    choices.append(button("Use that", choose(true)), button("Keep this", choose(false)));
    item.append(make("q", text), " ", choices);
    return item;
  });
}
