// The list of questions. Each change is written to one hidden field, which kept_form.js keeps.

import { Card } from "./card.js";
import { csrfToken, Preview } from "./preview.js";

const element = (id) => document.getElementById(id);
const field = element("questions-form").elements.definitions;
const { fixed, most, fileRoute } = element("editor").dataset;
const isFixed = fixed !== undefined;
const stored = JSON.parse(field.dataset.stored);
const preview = new Preview(showProblem);
const storedAsEdited = serialised(stored.questions.map((one) => new Card(one)), stored.hide_source);
let cards = [];
let problem = null;
let undone = null; // the field's text before the last removal or replacement
let isWriting = false;

function serialised(someCards, hidesSource) {
  return JSON.stringify({ questions: someCards.map((card) => card.definition), hide_source: hidesSource });
}

function parsed(text) {
  try {
    const read = JSON.parse(text);
    return Array.isArray(read.questions) ? read : stored;
  } catch {
    return stored;
  }
}

function load({ questions, hide_source: hidesSource }) {
  cards = questions.map((one) => new Card(one, { isFixed }));
  element("cards").replaceChildren(...cards.map((card) => card.element));
  element("hide-source").checked = hidesSource;
  for (const card of cards) card.details.open = cards.length === 1;
}

function changed({ said = "", undo = null, pause } = {}) {
  const text = serialised(cards, element("hide-source").checked);
  const isChanged = text !== storedAsEdited;
  field.value = isChanged ? text : field.dataset.stored;
  isWriting = true;
  field.dispatchEvent(new Event("input"));
  isWriting = false;
  for (const [index, card] of cards.entries()) card.showPlace(index + 1, cards.length);
  undone = undo;
  problem = null;
  const state = [said, isChanged ? "Not saved yet." : ""].join(" ").trim();
  if (element("said").textContent !== state) element("said").textContent = state;
  element("undo").hidden = undo === null;
  element("discard").hidden = !isChanged;
  element("add").disabled = cards.length >= Number(most);
  preview.show(field.value, pause);
}

function replaceAll(definitions, said) {
  const undo = field.value;
  load(definitions);
  changed({ said, undo, pause: 0 });
}

function showProblem(found) {
  problem = found;
  if (element("problem").textContent !== (found?.detail ?? "")) element("problem").textContent = found?.detail ?? "";
  for (const [index, card] of cards.entries()) card.showProblem(found?.number === index + 1 ? found : {});
}

function append(card) {
  cards.push(card);
  element("cards").append(card.element);
}

function add() {
  const keys = cards.map((card) => card.field("key").value);
  let number = cards.length + 1;
  while (keys.includes(`question_${number}`)) number += 1;
  for (const card of cards) card.details.open = false;
  append(new Card({ type: element("new-type").value, key: `question_${number}` }, { isNew: true }));
  changed();
  cards.at(-1).focus("text");
}

function addPreset() {
  const [undo, keys] = [field.value, cards.map((card) => card.field("key").value)];
  const lacking = JSON.parse(element("preset").value).questions.filter(({ key }) => !keys.includes(key));
  for (const one of lacking) append(new Card(one));
  changed(lacking.length ? { said: `Questions added: ${lacking.length}.`, undo, pause: 0 } : { said: "Its keys are all here already." });
}

function act(button) {
  const index = cards.findIndex((card) => card.element.contains(button));
  const card = cards[index];
  if (button.dataset.act === "remove") {
    const undo = field.value;
    cards.splice(index, 1);
    card.element.remove();
    changed({ said: `Removed ${card.title}.`, undo });
    // Not the next Remove button, or a held key would remove them all.
    ((cards[index] ?? cards.at(-1))?.details.firstElementChild ?? element("add")).focus();
    return;
  }
  const place = index + (button.dataset.act === "up" ? -1 : 1);
  const other = cards[place];
  if (!other) return;
  // The neighbour moves, so that the button keeps the focus.
  card.element[place < index ? "after" : "before"](other.element);
  [cards[index], cards[place]] = [other, card];
  changed({ said: `${card.title} is now question ${place + 1}.` });
}

async function loadFile({ target }) {
  const [file] = target.files;
  if (!file) return;
  const body = new FormData();
  body.append("file", file);
  element("file-problem").textContent = "";
  try {
    const reply = await fetch(fileRoute, { method: "POST", body, headers: { "X-CSRFToken": csrfToken() } });
    const read = await reply.json();
    if (reply.ok) replaceAll(read, `Loaded ${file.name}.`);
    else element("file-problem").textContent = read.detail;
  } catch {
    element("file-problem").textContent = `${file.name} was not read: the server cannot be reached.`;
  }
  target.value = ""; // so that the same file can be chosen again, once it is corrected
}

// How kept_form.js shows another tab's or another lead's questions.
field.describe = (text) => {
  const { questions, hide_source: hidesSource } = parsed(text);
  const lines = questions.map((one, index) => `${index + 1}. ${one.label || one.key}: ${one.text} (${settingsOf(one)})`);
  return [...lines, ...(hidesSource ? ["The source is hidden at first."] : [])].join("\n");
};

function settingsOf({ key, type, multiple, from, to, options, labels = [], tolerance, better, required }) {
  const names = Array.isArray(labels) ? labels : Object.entries(labels).map((pair) => pair.join(" = "));
  const shape = [type === "scale" ? `${from} to ${to}` : multiple ? "several" : type, ...(options ?? names)].join(", ");
  const further = [tolerance && `tolerance ${tolerance}`, better && `better: ${better}`, required === false && "optional"];
  return [key, shape, ...further.filter(Boolean)].join("; ");
}

function start() {
  load(parsed(field.value));
  changed({ pause: 0 });
  field.addEventListener("input", () => {
    if (isWriting) return;
    load(parsed(field.value));
    // After kept_form.js has finished with this event.
    setTimeout(() => changed({ pause: 0 }));
    element("cards").querySelector("summary")?.focus();
  });
  // The field is hidden, so the browser cannot point at the choice that it waits for.
  field.addEventListener("invalid", (event) => {
    event.preventDefault();
    element("said").textContent = "Not saved: first choose between your questions and theirs.";
    element("questions-form").scrollIntoView();
    document.querySelector(".kept-choice button")?.focus();
  });
  for (const id of ["cards", "hide-source"]) element(id).addEventListener("input", () => changed());
  element("cards").onclick = ({ target }) => target.dataset.act && act(target);
  element("add").onclick = add;
  element("file").onchange = loadFile;
  if (element("preset")) {
    element("use-preset").onclick = () => replaceAll(JSON.parse(element("preset").value), "The preset is in place.");
    element("add-preset").onclick = addPreset;
  }
  element("discard").onclick = () => {
    replaceAll(stored, "Your changes are discarded.");
    element("undo").focus();
  };
  element("undo").onclick = () => {
    load(parsed(undone));
    changed({ said: "Undone.", pause: 0 });
    element("save").focus();
  };
  element("save").onclick = (event) => {
    const card = cards[problem?.number - 1];
    if (!card) return;
    event.preventDefault();
    card.focus(problem.setting);
  };
}

// By then kept_form.js has put back any unsaved work.
addEventListener("DOMContentLoaded", start);
