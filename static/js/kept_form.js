// Keeps what is typed into a form through a reload or an expired login.
// The form's key changes once it has been acted on, so nothing stale comes back.

import { Shelf } from "./shelf.js";

const KEPT_FOR_MS = 7 * 24 * 3600 * 1000;
const form = document.querySelector("form[data-keep]");
const shelf = new Shelf(form.dataset.keep, "form");
const fields = [...form.querySelectorAll("textarea, input:not([type=hidden])")];

for (const key of shelf.keys()) if (Date.now() - shelf.get(key)?.at > KEPT_FOR_MS) shelf.remove(key);
const kept = shelf.get(form.dataset.key)?.values ?? {};
for (const field of fields) field.value = kept[field.name] ?? field.value;

form.addEventListener("input", () => {
  const typed = fields.filter((field) => field.value !== field.defaultValue);
  const values = Object.fromEntries(typed.map((field) => [field.name, field.value]));
  shelf.put(form.dataset.key, { values, at: Date.now() });
});
