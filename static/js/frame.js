// The page around a task: messages, progress, guidelines and the dialog that asks for a reason.

export const element = (id) => document.getElementById(id);

export function say(message) {
  element("status").textContent = message;
}

export function showTrouble(trouble) {
  for (const id of ["offline", "signed-out"]) element(id).hidden = id !== trouble;
}

export function showProgress({ answered, tasks }) {
  Object.assign(element("progress"), { max: tasks || 1, value: answered });
  const text = `${answered.toLocaleString()} of ${tasks.toLocaleString()} answered`;
  element("progress-text").textContent = text;
  element("back").hidden = answered === 0;
}

// `exit` is a paid participant's completion code, and where to hand it in.
export function showIdle(title, text, exit = null) {
  // Rewriting the same words would make a screen reader repeat them at every poll.
  if (element("idle-title").textContent !== title) element("idle-title").textContent = title;
  if (element("idle-text").textContent !== text) element("idle-text").textContent = text;
  element("exit").hidden = !exit;
  if (exit && element("exit-code").textContent !== exit.code) element("exit-code").textContent = exit.code;
  if (exit) element("exit-link").href = exit.url;
  element("idle").hidden = false;
  for (const id of ["task", "submit", "flag", "skip", "correcting", "quiz"]) element(id).hidden = true;
}

// `correction` is what to say about an answered task that is open again.
export function showTask(correction, { revision, quiz }) {
  element("idle").hidden = true;
  for (const id of ["task", "submit", "flag"]) element(id).hidden = false;
  element("skip").hidden = revision > 0 || Boolean(quiz);
  element("quiz").hidden = !quiz;
  if (quiz) element("quiz-place").textContent = `Quiz, ${quiz.number} of ${quiz.of}.`;
  element("correcting").hidden = !correction;
  element("correcting-text").textContent = correction ?? "";
  if (correction) element("back").hidden = true;
  scrollTo(0, 0);
}

export function showNewGuidelines() {
  element("new-guidelines").hidden = false;
  toggleGuidelines();
}

export function toggleGuidelines() {
  const panel = element("guidelines");
  panel.hidden = !panel.hidden;
  element("toggle-guidelines").setAttribute("aria-expanded", String(!panel.hidden));
}

// Resolves to the text, or to null if the person cancels.
export function askReason({ title, label, confirm, required }) {
  const [dialog, input] = [element("reason"), element("reason-text")];
  element("reason-title").textContent = title;
  element("reason-label").textContent = label;
  element("reason-confirm").textContent = confirm;
  Object.assign(input, { value: "", required, pattern: required ? ".*\\S.*" : ".*" });
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => resolve(dialog.returnValue === "confirm" ? input.value : null);
  });
}

// The key as a shortcut, or null if it is meant for a text box, the browser or an input method.
export function shortcut(event) {
  if (event.altKey || event.isComposing || event.target.closest("dialog")) return null;
  if (event.ctrlKey || event.metaKey) return event.key === "Enter" ? "Ctrl+Enter" : null;
  if (event.key === "F1" || event.key === "Escape") return event.key;
  if (event.target.closest("textarea, input:not([type=radio])")) return null;
  const presses = event.key === "Enter" || event.key === " ";
  if (presses && event.target.closest("button, a, summary")) return null;
  if (event.key === " " && event.target.matches("input")) return null;
  const scrolls = event.key === " " || event.key.startsWith("Arrow");
  if (scrolls && event.target.closest("#guidelines")) return null;
  return event.key.length === 1 ? event.key.toLowerCase() : event.key;
}
