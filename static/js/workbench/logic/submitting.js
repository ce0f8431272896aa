// A submit is sent only if the person has seen every value. Otherwise it stops and shows them.

import { areSame, fieldsOf, valuesOf } from "./draft.js";
import { enqueue, laterEdits, ownEntries } from "./queue.js";
import { CHANGED_ELSEWHERE, message, SAVING, stopped } from "./status.js";
import { isSentBack, moveCursor, takesInput } from "./task.js";

const LONGEST_CHECK_MS = 2000;

export function beginSubmit(state, { isDoubled = false }) {
  if (!takesInput(state) || state.phase === "checking") return;
  // A double press must not dismiss the warning that its first press raised.
  if (isDoubled && state.status.kind === "stopped") return;
  state.retryAt = 0;
  const isEdited = laterEdits(state).length > 0;
  if (state.phase === "submitting" && !isEdited) return;
  Object.assign(state, { inView: { values: valuesOf(state), findings: state.task.findings }, unseen: [] });
  if (state.rules.hasChecks && isEdited && state.phase === "working" && !state.trouble) {
    Object.assign(state, { phase: "checking", status: message("Checking…"), saveAt: state.now, checkUntil: state.now + LONGEST_CHECK_MS });
  } else {
    finishSubmit(state);
  }
}

export function finishSubmit(state) {
  state.phase = ownEntries(state, "submit").length ? "submitting" : "working";
  const fields = fieldsOf(state);
  if (pointOutUnseen(state) || state.rules.pointOutGap(state, fields)) return;
  const { task, rules } = state;
  const body = {
    ...rules.payload(task, valuesOf(state)),
    timing: state.timings[task.id],
    guideline_version: state.guidelineVersion,
    source_version: state.sourceVersion,
  };
  // Checked text is saved first, since the draft also records which suggestions were used.
  enqueue(state, { type: "submit", version: task.draft.version, body, includesEdits: !rules.hasChecks });
  Object.assign(state, { phase: "submitting", status: SAVING });
  // Move the cursor off the fields, so that keys meant for the next task change nothing here.
  moveCursor(state, fields.length);
}

// Shows a new review, conflict or change that the person has not seen. Returns whether there was one.
export function pointOutUnseen(state) {
  if (isSentBack(state) && state.seenFeedback !== JSON.stringify(state.task.feedback)) {
    state.seenFeedback = JSON.stringify(state.task.feedback);
    state.status = stopped("a reviewer has just sent this chat back. Read their comments, and submit again.");
    moveCursor(state, state.task.feedback.comments[0]?.position ?? 0);
    return true;
  }
  const fields = fieldsOf(state);
  const marksOf = (field) => field.conflicts.map(({ value }) => JSON.stringify([field.position, value]));
  const disputed = fields.filter((field) => marksOf(field).some((mark) => !state.pointedOut.includes(mark)));
  const typedSince = laterEdits(state).map((edit) => edit.position);
  const changed = fields.filter(
    ({ position, value }) => !typedSince.includes(position) && !areSame(value, state.inView.values[position]),
  );
  if (disputed.length + changed.length === 0) return false;
  const pointed = state.rules.stopsAtEachConflict ? disputed.slice(0, 1) : disputed;
  const further = disputed.length > 1 ? `, here and in ${disputed.length - 1} more` : "";
  state.pointedOut = [...state.pointedOut, ...pointed.flatMap(marksOf)];
  state.unseen = changed.map((field) => field.position);
  state.status = disputed.length
    ? stopped(`there are two versions${further}. Choose, or submit again to keep what is shown.`)
    : CHANGED_ELSEWHERE;
  moveCursor(state, (disputed[0] ?? changed[0]).position);
  return true;
}
