// The page around a task: its buttons, notices, progress, and the dialog that asks for a reason.

import { hasChanges } from "../logic/draft.js";
import { isSentBack } from "../logic/task.js";
import { element, setText } from "./dom.js";
import { idleMessage } from "./idle.js";
import { noticeFor, REDONE } from "./notices.js";

const REASONS = {
  skip: {
    title: "Skip this task",
    label: "It goes to someone else, without your work so far, and you will not see it again. Why? (optional)",
    confirm: "Skip",
    required: false,
  },
  flag: { title: "Flag this task", label: "Tell the lead what is wrong with it.", confirm: "Flag", required: true },
};

const DOUBLE_PRESS_MS = 400;
// Statuses of these kinds appear all the time, and on a phone would cover the text being typed.
const ROUTINE = ["saving", "draft-saved"];

export function connectButtons(tab) {
  let submittedAt = -Infinity;
  function submit({ detail: clicks, timeStamp }) {
    const isDoubled = clicks > 1 || (clicks === 0 && timeStamp - submittedAt < DOUBLE_PRESS_MS);
    submittedAt = timeStamp;
    tab.dispatch({ type: "submit", isDoubled });
  }
  element("submit").onclick = submit;
  addEventListener("keydown", ({ key }) => {
    if (!["Enter", "Control", "Meta"].includes(key)) submittedAt = -Infinity;
  });
  const events = {
    back: () => ({ type: "correctLast" }),
    "finish-later": () => ({ type: "finishLater" }),
    "stop-correcting": () => ({ type: "discard" }),
    restore: () => ({ type: "restore" }),
    "undo-discard": (state) => ({ type: "openUnfinished", assignment: state.justDiscarded, restores: true }),
    "open-unfinished": (state) => ({ type: "openUnfinished", ...offered(state) }),
    "dismiss-unfinished": (state) => ({ type: "dismissUnfinished", ...offered(state) }),
  };
  for (const [id, eventFor] of Object.entries(events)) element(id).onclick = () => tab.dispatch(eventFor(tab.state));
  for (const [type, wording] of Object.entries(REASONS)) {
    element(type).onclick = async () => {
      const { task, phase } = tab.state;
      if (!task || phase === "loading") return;
      const reason = await askReason(wording);
      if (reason !== null) tab.dispatch({ type, assignment: task.id, reason });
      tab.dispatch({ type: "refocus" });
    };
  }
}

// `fields` is null while no task is open.
export function showFrame(state, fields) {
  const { phase, trouble, progress, isQueueKept } = state;
  setText(element("status"), state.status.text);
  element("status").parentElement.classList.toggle("routine", ROUTINE.includes(state.status.kind));
  for (const id of ["offline", "signed-out", "consent"]) element(id).hidden = id !== trouble;
  for (const note of document.querySelectorAll(".kept")) note.hidden = !isQueueKept;
  for (const note of document.querySelectorAll(".unkept")) note.hidden = isQueueKept;
  element("task").inert = phase === "loading";
  if (phase === "loading" && !trouble) return;
  if (progress) showProgress(progress);
  element("back").hidden = !progress?.answered || (Boolean(fields) && state.opening.as !== "next");
  element("undo-discard").hidden = state.justDiscarded === null || state.status.kind !== "left-unchanged";
  showUnfinished(offered(state));
  if (fields) showTask(state, fields);
  else showIdle(state);
}

function showProgress({ answered, tasks }) {
  Object.assign(element("progress"), { max: tasks || 1, value: answered });
  setText(element("progress-text"), `${answered.toLocaleString()} of ${tasks.toLocaleString()} answered`);
}

function showIdle({ phase, idle, hasReview }) {
  const [title, text] = phase === "idle" ? idleMessage(idle, hasReview) : ["Finding your next task…", ""];
  setText(element("idle-title"), title);
  setText(element("idle-text"), text);
  // A paid participant's completion code, and where to hand it in.
  const exit = phase === "idle" && idle.exit;
  element("exit").hidden = !exit;
  if (exit) setText(element("exit-code"), exit.code);
  if (exit) element("exit-link").href = exit.url;
  element("idle").hidden = false;
  for (const id of ["task", "submit", "flag", "skip", "correcting", "quiz"]) element(id).hidden = true;
}

function showTask(state, fields) {
  const { draft, quiz } = state.task;
  element("idle").hidden = true;
  for (const id of ["task", "submit", "flag"]) element(id).hidden = false;
  element("submit").classList.toggle("incomplete", !state.rules.isReady(state, fields));
  element("skip").hidden = draft.revision > 0 || Boolean(quiz) || state.opening.as !== "next";
  element("quiz").hidden = !quiz;
  if (quiz) setText(element("quiz-place"), `Quiz, ${quiz.number} of ${quiz.of}.`);

  const notice = noticeFor(state, fields);
  const isChanged = hasChanges(state);
  const canDiscard = draft.revision > 0 && !isSentBack(state);
  element("correcting").hidden = !notice;
  setText(element("correcting-text"), notice);
  // Esc is printed on one of these two, and never discards anything.
  element("finish-later").hidden = (canDiscard && !isChanged) || notice === REDONE;
  element("stop-correcting").hidden = !canDiscard;
  element("stop-correcting").querySelector("kbd").hidden = isChanged;
  element("restore").hidden = isChanged || draft.discarded.length === 0;
}

function showUnfinished(one) {
  element("unfinished").hidden = !one;
  if (!one) return;
  const text = one.went_to_others
    ? "Your work on a task that you no longer hold is kept."
    : "You have changes to an earlier answer that are not submitted.";
  setText(element("unfinished-text"), text);
  element("dismiss-unfinished").hidden = !one.went_to_others;
}

// The unfinished draft to offer: one at a time, and none while another is open.
function offered({ unfinished, task, opening, phase }) {
  return phase === "idle" || (task && opening.as === "next") ? unfinished.at(-1) : undefined;
}

// Resolves to the text, or to null if the person cancels.
function askReason({ title, label, confirm, required }) {
  const [dialog, input] = [element("reason"), element("reason-text")];
  element("reason-title").textContent = title;
  element("reason-label").textContent = label;
  element("reason-confirm").textContent = confirm;
  Object.assign(input, { value: "", required, pattern: required ? ".*\\S.*" : ".*" });
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => {
    // The event comes late, so one for an earlier closing may find the dialog open again.
    dialog.onclose = () => dialog.open || resolve(dialog.returnValue === "confirm" ? input.value : null);
  });
}
