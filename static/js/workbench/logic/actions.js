// What the person and the browser do. Each export handles the event of its name.

import { edit, fieldsOf, hasChanges } from "./draft.js";
import { enqueue, keyOf, ownEntries } from "./queue.js";
import { LEFT_AS_IT_WAS, message, NO_STATUS } from "./status.js";
import { beginSubmit, finishSubmit } from "./submitting.js";
import { byId, isSentBack, LAST, leaveFor, moveCursor, NEXT, restoreDiscarded, switchTo, takesInput } from "./task.js";

export { reveal } from "./source.js";

const RENEW_AFTER_MS = 30000;

// An event that only this kind of task has, such as an answer key or typing.
export function input(state, event) {
  if (state.phase === "revealing") state.keptInput = [...state.keptInput, event];
  else if (takesInput(state)) state.rules.inputs[event.name](state, event);
}

export function submit(state, event) {
  if (state.phase === "revealing") state.keptInput = [...state.keptInput, event];
  else beginSubmit(state, event);
}

// The browser has moved the focus to this field, after a click or Tab.
export function point(state, { position }) {
  if (takesInput(state)) state.cursor = position;
}

export function refocus(state) {
  state.focusMoves += 1;
}

// Take a conflicting text, or dismiss it.
export function choose(state, { position, conflict, isTaken }) {
  if (!takesInput(state)) return;
  const field = fieldsOf(state)[position];
  const { value, suggestion } = isTaken ? conflict : field;
  if (isTaken) state.rules.beforeReplacing?.(state, field);
  edit(state, position, value, { suggestion, settled: [conflict.value] });
  // Once someone settles one conflict, a submit stops at each of the others again.
  state.pointedOut = [];
  moveCursor(state, fieldsOf(state).find((other) => other.conflicts.length > 0)?.position ?? position);
}

export function correctLast(state) {
  if (canLeave(state)) switchTo(Object.assign(state, { status: NO_STATUS }), LAST);
}

export function openUnfinished(state, { assignment, restores = false }) {
  if (!canLeave(state)) return;
  state.status = NO_STATUS;
  switchTo(state, { ...byId(assignment), restores });
}

export function dismissUnfinished(state, { assignment, version }) {
  enqueue(state, { type: "discard", assignment, version, isDismissal: true });
  Object.assign(state, { status: NO_STATUS, unfinished: state.unfinished.filter((one) => one.assignment !== assignment) });
  refocus(state);
}

export function finishLater(state) {
  if (!state.task || !canLeave(state)) return;
  state.justDiscarded = null;
  const isUntouched = !hasChanges(state) && state.task.draft.revision === state.opening.revision;
  switchTo(state, { ...NEXT, status: isUntouched && !isSentBack(state) ? LEFT_AS_IT_WAS : NO_STATUS });
}

export function discard(state) {
  if (!state.task || !canLeave(state)) return;
  if (!hasChanges(state) || isSentBack(state)) return finishLater(state);
  enqueue(state, { type: "discard", version: state.task.draft.version });
  state.status = NO_STATUS;
  leaveFor(state, NEXT);
}

export function restore(state) {
  if (!takesInput(state)) return;
  restoreDiscarded(state);
  refocus(state);
}

// The task may have changed while the dialog was open, so these two name theirs.
export function skip(state, { assignment, reason }) {
  if (state.task?.id !== assignment || !canLeave(state)) return;
  enqueue(state, { type: "skip", body: { reason } });
  leaveFor(state, NEXT);
}

export function flag(state, { assignment, reason }) {
  enqueue(state, { type: "flag", assignment, body: { reason } });
}

export function activity(state) {
  state.activeAt = state.now;
  if (state.phase !== "working" || state.now - state.renewedAt < RENEW_AFTER_MS) return;
  // A save extends the lease too.
  if (ownEntries(state, "edit").length) state.saveAt = state.now;
  else state.wantsRenewal = true;
}

// The page has lost the focus. Save now, since the person may go on from another device.
export function away(state, { isVisible }) {
  Object.assign(state, { isVisible, saveAt: state.now });
  // The tab may be closing, and only a submit in the queue outlives it.
  if (!isVisible && state.phase === "checking") finishSubmit(state);
}

// The person is back, or another tab has been busy. `entries` are all tabs' stored queues.
export function resync(state, { entries, isVisible = true }) {
  const known = new Set(state.queue.map(keyOf));
  const adopted = entries.filter((entry) => entry.writer !== state.writer && !known.has(keyOf(entry)));
  state.queue = [...state.queue, ...adopted].sort((a, b) => a.at - b.at || a.sequence - b.sequence);
  Object.assign(state, { isVisible, saveAt: state.now, retryAt: 0, prompts: state.prompts + 1 });
  if (state.pollAt !== null) state.pollAt = state.now;
}

export function kept(state, { isQueueKept }) {
  state.isQueueKept = isQueueKept;
}

export function tick(state) {
  if (state.phase === "checking" && state.checkUntil <= state.now) finishSubmit(state);
  if (state.pollAt !== null && state.pollAt <= state.now) Object.assign(state, { pollAt: null, wanted: { ...NEXT } });
}

function canLeave(state) {
  if (state.phase === "submitting") state.status = message("Your answer is still on its way. Wait until it is saved.");
  return ["working", "revealing", "checking", "idle"].includes(state.phase);
}
