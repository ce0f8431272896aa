// A submit goes out only with what the person had in view. Otherwise it stops and shows the rest.

import { areSame, fieldsOf, valuesOf } from "./draft.js";
import { enqueue, laterEdits, ownEntries } from "./queue.js";
import { moveCursor, takesInput } from "./task.js";

const LONGEST_CHECK_MS = 2000;
export const CHANGED_ELSEWHERE = "Not submitted yet: this task changed elsewhere. Look it over, and submit again.";

export function beginSubmit(state) {
  if (!takesInput(state) || state.phase === "checking") return;
  state.retryAt = 0;
  const isEdited = laterEdits(state).length > 0;
  if (state.phase === "submitting" && !isEdited) return;
  Object.assign(state, { inView: { values: valuesOf(state), findings: state.task.findings }, unseen: [] });
  if (state.rules.hasChecks && isEdited && state.phase === "working" && !state.trouble) {
    Object.assign(state, { phase: "checking", saveAt: state.now, checkUntil: state.now + LONGEST_CHECK_MS });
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
  };
  // Checked text is saved first, since the draft also records which suggestions were used.
  enqueue(state, { type: "submit", version: task.draft.version, body, includesEdits: !rules.hasChecks });
  Object.assign(state, { phase: "submitting", status: "Saving…" });
  // Off the fields, so that keys meant for the next task change nothing here.
  moveCursor(state, fields.length);
}

// Returns whether there was anything.
export function pointOutUnseen(state) {
  const fields = fieldsOf(state);
  const marksOf = (field) => field.rivals.map(({ value }) => JSON.stringify([field.position, value]));
  const disputed = fields.filter((field) => marksOf(field).some((mark) => !state.pointedOut.includes(mark)));
  const typedSince = laterEdits(state).map((edit) => edit.position);
  const changed = fields.filter(
    ({ position, value }) => !typedSince.includes(position) && !areSame(value, state.inView.values[position]),
  );
  if (disputed.length + changed.length === 0) return false;
  state.pointedOut = fields.flatMap(marksOf);
  state.unseen = changed.map((field) => field.position);
  state.status = disputed.length
    ? "Not submitted yet: there are two versions. Choose, or submit again to keep what is shown."
    : CHANGED_ELSEWHERE;
  moveCursor(state, (disputed[0] ?? changed[0]).position);
  return true;
}
