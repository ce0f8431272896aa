// Corrects language tags without leaving the page. With no script, the same forms post as usual.

const TIMEOUT_MS = 15000;
const STEPS = { ArrowLeft: -1, ArrowRight: 1 };
const NOTES = ".spread-tag, .sentence";
const chat = document.querySelector(".tagged");
const problem = document.getElementById("problem");
// One at a time, so that a second click moves on from the tag that the first one gave.
let saving = Promise.resolve();

chat.addEventListener("submit", (event) => {
  // A tag for the whole campaign changes other turns too, so the page loads again.
  if (event.submitter.name === "spread") return;
  event.preventDefault();
  const { id } = event.submitter;
  saving = saving.then(() => correct(document.getElementById(id)));
});

chat.addEventListener("keydown", (event) => {
  if (!(event.key in STEPS) || event.altKey || event.metaKey || !event.target.matches(".token")) return;
  const words = [...chat.querySelectorAll(".token")];
  const forward = event.target.closest(".tokens").dir === "rtl" ? -1 : 1;
  words[words.indexOf(event.target) + forward * STEPS[event.key]]?.focus();
  event.preventDefault();
});

chat.addEventListener("focusin", ({ target }) => target.matches(".token") && makeTabStop(target));
for (const turn of chat.children) makeTabStop(turn.querySelector(".token"));

// A turn is one stop for Tab, or a chat would have hundreds.
function makeTabStop(word) {
  for (const other of word?.form?.querySelectorAll(".token") ?? []) {
    other.tabIndex = other === word ? 0 : -1;
  }
}

async function correct(word) {
  const turn = word.closest("li");
  const page = await post(word);
  const refusal = page?.querySelector("#problem .notice")?.textContent;
  const fresh = page?.getElementById(turn.id);
  if (refusal || !fresh) {
    complain(refusal ?? "That was not saved. Check your connection, and reload the page.");
    return;
  }
  problem.replaceChildren();
  // The buttons stay, so that focus, and a click that is half made, are not lost.
  for (const now of fresh.querySelectorAll(".token")) {
    const shown = document.getElementById(now.id);
    if (!shown) continue;
    Object.assign(shown, { className: now.className, value: now.value, title: now.title });
    shown.querySelector("small").textContent = now.querySelector("small").textContent;
  }
  turn.querySelector(".about").replaceWith(fresh.querySelector(".about"));
  for (const note of turn.querySelectorAll(NOTES)) note.remove();
  word.form.append(...fresh.querySelectorAll(NOTES));
  document.getElementById("saved").textContent = `Saved: ${word.textContent}`;
}

async function post(word) {
  const body = new FormData(word.form);
  body.set(word.name, word.value);
  try {
    const signal = AbortSignal.timeout(TIMEOUT_MS);
    const response = await fetch(word.form.action, { method: "POST", body, signal });
    return new DOMParser().parseFromString(await response.text(), "text/html");
  } catch {
    return null;
  }
}

function complain(text) {
  problem.replaceChildren(Object.assign(document.createElement("p"), { className: "notice", textContent: text }));
}
