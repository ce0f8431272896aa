// The fields of one question: templates/setup/question_card.html. The server checks their values.

// A longer scale offers a name only for its ends, its middle, and the points that have one.
const MOST_LISTED_POINTS = 11;
let cardsMade = 0;

const copyOf = (template) => document.getElementById(template).content.firstElementChild.cloneNode(true);
const linesOf = (text) => text.split("\n").filter((line) => line.trim());

export class Card {
  // `definition` is a question as a file has it. A new one has only its `type` and a spare `key`.
  constructor(definition, { isFixed = false, isNew = false } = {}) {
    this.element = copyOf("card");
    this.details = this.element.querySelector("details");
    this.names = { ...(definition.type === "scale" && definition.labels) };
    this.spareKey = isNew ? definition.key : null;
    this.#part("problem").id = `problem-${(cardsMade += 1)}`;
    this.field("type").value = definition.multiple ? "several" : definition.type;
    this.#showType();
    for (const [name, value] of Object.entries(definition)) this.#set(name, value);
    this.#showPoints();
    // Left empty, the tolerance follows a change of the scale.
    const tolerance = this.element.querySelector("[name=tolerance]");
    if (tolerance.value === tolerance.placeholder) tolerance.value = "";
    for (const field of this.element.querySelectorAll("[data-fixes]")) field.disabled = isFixed;
    this.element.addEventListener("input", ({ target }) => this.#follow(target));
  }

  get definition() {
    const definition = {};
    for (const { name, type, value, checked } of this.#fields()) {
      if (type === "fieldset") definition[name] = Object.fromEntries(this.#named());
      else if (name === "options" || name === "labels") definition[name] = linesOf(value);
      else definition[name] = type === "checkbox" ? checked : value;
    }
    return definition.type === "several" ? { ...definition, type: "choice", multiple: true } : definition;
  }

  get title() {
    return this.field("label").value.trim() || this.field("key").value.trim() || "Unnamed";
  }

  field(name) {
    return this.#fields().find((field) => field.name === name);
  }

  button(act) {
    return this.element.querySelector(`[data-act=${act}]`);
  }

  showPlace(number, count) {
    this.#part("title").textContent = `${number}. ${this.title}`;
    this.#part("type").textContent = this.field("type").selectedOptions[0]?.text ?? "";
    for (const button of this.element.querySelectorAll("[data-act]")) {
      button.title = button.ariaLabel = `${button.dataset.name}: ${this.title}`;
    }
    // Not `disabled`, which would drop the focus when a question reaches an end.
    this.button("up").ariaDisabled = number === 1;
    this.button("down").ariaDisabled = number === count;
  }

  showProblem({ cause, setting } = {}) {
    const shown = this.#part("problem");
    shown.textContent = cause ?? "";
    this.element.classList.toggle("has-problem", Boolean(cause));
    for (const field of this.#fields()) {
      if (field.name === setting) field.setAttribute("aria-describedby", shown.id);
      else field.removeAttribute("aria-describedby");
      if (field.type !== "fieldset") field.ariaInvalid = field.name === setting ? "true" : null;
    }
  }

  focus(name) {
    this.details.open = true;
    const field = this.field(name) ?? this.field("text");
    (field.querySelector("input") ?? field).focus();
  }

  #fields() {
    return [...this.details.querySelectorAll("[name]")].filter((field) => !field.closest("[data-types][hidden]"));
  }

  #part(name) {
    return this.element.querySelector(`[data-part=${name}]`);
  }

  #set(name, value) {
    const field = this.field(name);
    if (!field || name === "type" || field.type === "fieldset") return;
    if (field.type === "checkbox") field.checked = value;
    else field.value = Array.isArray(value) ? value.join("\n") : value;
  }

  #follow(field) {
    if (field.dataset.point) this.names[field.dataset.point] = field.value;
    if (field.name === "type") this.#showType();
    if (["from", "to"].includes(field.name)) this.#showPoints();
    if (field.name === "key") this.spareKey = null;
    if (field.name === "label" && this.spareKey) this.field("key").value = keyFor(field.value) || this.spareKey;
  }

  #showType() {
    const type = this.field("type").value;
    for (const part of this.element.querySelectorAll("[data-types]")) part.hidden = !part.dataset.types.split(" ").includes(type);
  }

  #range() {
    return ["from", "to"].map((name) => this.element.querySelector(`[name=${name}]`).valueAsNumber);
  }

  // Names beyond the range are kept, since typing "10" passes through "1".
  #named() {
    const [from, to] = this.#range();
    return Object.entries(this.names).filter(([point, name]) => name.trim() && from <= point && point <= to);
  }

  #showPoints() {
    const [from, to] = this.#range();
    const count = Number.isInteger(from) && Number.isInteger(to) ? Math.max(to - from + 1, 0) : 0;
    const points =
      count <= MOST_LISTED_POINTS
        ? Array.from({ length: count }, (_, index) => from + index)
        : new Set([from, Math.floor((from + to) / 2), to, ...this.#named().map(([point]) => Number(point))]);
    this.#part("points").replaceChildren(...[...points].sort((a, b) => a - b).map((point) => this.#pointField(point)));
    this.element.querySelector("[name=tolerance]").placeholder = Math.floor(count / 5);
  }

  #pointField(point) {
    const label = copyOf("point");
    const [number, input] = label.children;
    number.textContent = input.dataset.point = point;
    Object.assign(input, { value: this.names[point] ?? "", ariaLabel: `Name of point ${point}` });
    return label;
  }
}

function keyFor(label) {
  const plain = label.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
  return plain.replace(/[^a-z0-9]+/g, "_").replace(/^[^a-z]+|_$/g, "").slice(0, 40);
}
