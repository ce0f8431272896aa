// Keeps what is typed into a form until the server has acted on it.
//
// Each page load stores its own entry for each box that it changed, so tabs never share one. An
// entry holds the typed `value`, the stored text that it was typed over (`base`), and a `state`:
//   open       its page may still be open, so other pages only offer the text
//   closed     its page is gone, so the next page takes the text over
//   dismissed  another page used or dropped it; its own page, if still open, stores it again
//   done       another page sent the same text, and the server acted on it

import { LocalStore } from "./local_store.js";

const KEPT_FOR_MS = 30 * 24 * 3600 * 1000;
const form = document.querySelector("form[data-keep]");
const store = new LocalStore(form.dataset.keep, "form");
const page = crypto.getRandomValues(new Uint32Array(2)).join("");
const element = (id) => document.getElementById(id);
const same = (a, b) => a.trim() === b.trim();
const cookie = (name) => document.cookie.match(`(?:^|; )${name}=([^;]*)`)?.[1];
const isAtRisk = () => boxes.some((box) => box.isAtRisk);
const csrfAtLoad = cookie("panch_csrf"); // each sign-in changes it
let loginCheck = null; // "running", then "passed" while the form is submitted again
let sent = null; // the values of the last submit
let isSubmitting = false;

class Box {
  constructor(field) {
    this.field = field;
    // After a refused POST the field holds typed text, so the server names the other two.
    this.stored = field.dataset.stored ?? "";
    this.base = field.dataset.base ?? this.stored;
    this.offers = [];
    this.choices = document.createElement("div");
    field.after(this.choices);
    field.addEventListener("input", () => this.update());
  }

  get isTyped() {
    return !same(this.field.value, this.stored);
  }

  receive(entry) {
    const isClosed = entry.state === "closed";
    if (same(entry.value, this.stored) || same(entry.value, this.field.value)) {
      if (isClosed) store.remove(entry.key);
      return;
    }
    if (isClosed && !this.isTyped) {
      store.remove(entry.key);
      [this.field.value, this.base] = [entry.value, entry.base];
    } else this.offers.push(entry);
    element("kept-back").hidden = false;
  }

  keep(state) {
    const { name, value } = this.field;
    const key = `${form.dataset.key}:${page}:${name}`;
    const old = store.get(key);
    this.isAtRisk = false;
    if (!this.isTyped) return store.remove(key);
    if (old?.state === "done" && old.value === value) return;
    const isLate = sent !== null && sent.get(this) !== value;
    const entry = { form: form.dataset.key, page, name, value, base: this.base, state, isLate, at: Date.now() };
    this.isAtRisk = !store.put(key, entry);
  }

  update() {
    if (!this.isTyped) this.base = this.stored;
    this.keep("open");
    element("kept-at-risk").hidden = !isAtRisk();
    const isClash = !same(this.base, this.stored);
    this.field.setCustomValidity(isClash ? "Choose between your text and the one below it." : "");
    const choices = this.offers.map((entry) =>
      this.choice("kept-offer", entry.value, () => {
        retire(entry, "dismissed");
        this.offers = this.offers.filter((other) => other !== entry);
      }),
    );
    if (isClash) choices.unshift(this.choice("kept-clash", this.stored, () => (this.base = this.stored)));
    this.choices.replaceChildren(...choices);
  }

  // Shows `text` under the box, in the field's own words if it has `describe`. Either button calls `settle`.
  choice(template, text, settle) {
    const shown = element(template).content.cloneNode(true);
    Object.assign(shown.querySelector("textarea"), { value: this.field.describe?.(text) ?? text, lang: this.field.lang });
    for (const button of shown.querySelectorAll("button")) {
      button.onclick = () => {
        settle();
        this.set(button.value === "use" ? text : this.field.value);
        this.field.focus();
      };
    }
    return shown;
  }

  set(value) {
    this.field.value = value;
    this.field.dispatchEvent(new Event("input", { bubbles: true })); // a preview listens too
  }
}

function entries() {
  return store.keys().map((key) => ({ ...store.get(key), key }));
}

function retire({ key, value }, state) {
  const entry = store.get(key);
  if (entry?.value !== value) return; // its own page has typed on
  if (entry.state === "closed") store.remove(key);
  else store.put(key, { ...entry, state });
}

function tidy() {
  for (const { key, values, at } of entries()) {
    // An older format, which does not say whether it was sent. So its text is only offered.
    const convert = ([name, value]) =>
      store.put(`${key}:${name}`, { form: key.replace(/(:\d+:\d+|-\d+)$/, ""), name, value, state: "open", at });
    if (Date.now() - at > KEPT_FOR_MS || (values && Object.entries(values).every(convert))) store.remove(key);
  }
  // annotation/views/kept_forms.py lists the pages whose submit succeeded.
  const succeeded = cookie("panch_sent")?.split("-") ?? [];
  const all = entries();
  for (const done of all.filter((entry) => succeeded.includes(entry.page) && !entry.isLate)) {
    const twins = all.filter((entry) => ["form", "name", "value"].every((part) => entry[part] === done[part]));
    for (const twin of twins) retire(twin, "done");
    store.remove(done.key);
  }
}

// A current CSRF token, if the server answers and the same person is still signed in.
async function freshToken() {
  const html = await fetch(location.href, { signal: AbortSignal.timeout(15_000) })
    .then((reply) => reply.text())
    .catch(() => "");
  const fresh = new DOMParser().parseFromString(html, "text/html").querySelector("form[data-keep]");
  return fresh?.dataset.keep === form.dataset.keep ? fresh.elements.csrfmiddlewaretoken.value : null;
}

async function submitIfSignedIn(button) {
  loginCheck = "running";
  const token = await freshToken();
  element("kept-unsent").hidden = Boolean(token);
  if (token) {
    form.elements.csrfmiddlewaretoken.value = token;
    loginCheck = "passed";
    form.requestSubmit(button);
  } else element("kept-unsent").focus();
  loginCheck = null;
}

const boxes = [...form.querySelectorAll("textarea, input:not([type=hidden])")].map((field) => new Box(field));
form.elements.page.value = page;
tidy();
// Newest first, so that a reloaded tab gets its own text back.
for (const entry of entries().sort((a, b) => b.at - a.at)) {
  if (entry.form !== form.dataset.key || !["open", "closed"].includes(entry.state)) continue;
  boxes.find((box) => box.field.name === entry.name)?.receive(entry);
}
for (const box of boxes) box.update();
// Makes a reload after a refused POST a GET, so that it does not send older text again.
history.replaceState(null, "", location.href);

element("kept-drop").onclick = () => {
  if (!confirm(form.dataset.dropQuestion ?? "Drop all the typed text on this page?")) return;
  for (const box of boxes) {
    for (const entry of box.offers.splice(0)) retire(entry, "dismissed");
    box.set(box.stored);
  }
  element("kept-back").hidden = true;
  boxes[0].field.focus();
};
form.addEventListener("submit", (event) => {
  // A failed submit would lose text that is not stored, and a later sign-in outdates the form's token.
  if (loginCheck !== "passed" && (isAtRisk() || cookie("panch_csrf") !== csrfAtLoad)) {
    event.preventDefault();
    if (!loginCheck) submitIfSignedIn(event.submitter);
    return;
  }
  sent = new Map(boxes.map((box) => [box, box.field.value]));
  isSubmitting = true;
});
addEventListener("beforeunload", (event) => {
  for (const box of boxes) box.keep("open");
  if (!isSubmitting && isAtRisk()) event.preventDefault();
  isSubmitting = false;
});
addEventListener("pagehide", () => boxes.forEach((box) => box.keep("closed")));
// Back from the browser's page cache: meanwhile the text may have been sent or taken over.
addEventListener("pageshow", ({ persisted }) => {
  if (persisted && !isAtRisk()) location.reload();
});
