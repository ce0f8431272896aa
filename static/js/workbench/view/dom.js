export const element = (id) => document.getElementById(id);

export function make(tag, textContent) {
  return Object.assign(document.createElement(tag), { textContent });
}

export function button(text, onclick) {
  return Object.assign(make("button", text), { onclick });
}

export function copyOf(templateId) {
  return element(templateId).content.firstElementChild.cloneNode(true);
}

// Rewriting the same words would make a screen reader repeat them.
export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

// Leaves the list alone while `items` are the same, so that a button in it keeps the focus.
export function setItems(list, items, makeItem) {
  const shown = JSON.stringify(items);
  if ((lists.get(list) ?? "[]") !== shown) list.replaceChildren(...items.map(makeItem));
  lists.set(list, shown);
}

const lists = new WeakMap();
