// The open task's fields as the person sees them: the server's draft, with this tab's edits applied.

import { dequeue, enqueue, laterEdits, ownEntries } from "./queue.js";
import { unsubmitted } from "./status.js";

// Spacing in a text makes no difference, and nor does the order of a list or of its items' keys.
function plain(value) {
  if (typeof value === "string") return value.trim().replace(/\s+/g, " ");
  if (!Array.isArray(value)) return value;
  return `[${value.map((one) => JSON.stringify(one, Object.keys(one).sort())).sort()}]`;
}

export const isBlank = (value) => value === null || plain(value) === "";
export const areSame = (one, other) => plain(one) === plain(other);

// A field's `conflicts` are its conflicting texts or answers, kept until the person chooses.
// It `isChecked` if the server's findings are about the value that it shows, and `isOvertaken` if
// they are about a conflicting text.
export function fieldsOf(state) {
  const edits = new Map(ownEntries(state, "edit").map((edit) => [edit.position, edit]));
  return state.task.draft.fields.map((saved, position) => {
    const edit = edits.get(position);
    // What was typed here stays in its place, even if another tab wrote later.
    const own = saved.find((one) => one.writer === state.writer) ?? saved[0];
    const shown = edit ?? own;
    const others = saved.filter((one) => !isBlank(one.value) && !areSame(one.value, shown.value));
    return {
      position,
      value: shown.value,
      suggestion: shown.suggestion,
      stamp: edit ? edit.stamp : shown.version,
      origin: shown.origin ?? "typed",
      conflicts: others.filter((one) => !(edit && replaces(edit, one))),
      isChecked: shown === saved[0],
      isOvertaken: own !== saved[0],
    };
  });
}

export const valuesOf = (state) => fieldsOf(state).map((field) => field.value);

export function hasChanges(state) {
  return state.task.draft.has_changes || ownEntries(state, "edit").length > 0;
}

// `settled` lists the conflicting values that the person has taken or dismissed.
export function edit(state, position, value, { suggestion = "", settled = [] } = {}) {
  // A submitted quiz answer cannot be corrected.
  if (state.task.quiz && state.phase === "submitting") return;
  const { stamp } = fieldsOf(state)[position];
  const earlier = ownEntries(state, "edit").findLast((one) => one.position === position);
  if (laterEdits(state).includes(earlier)) dequeue(state, (entry) => entry === earlier);
  settled = [...new Set([...(earlier?.settled ?? []), ...settled])];
  enqueue(state, { type: "edit", position, value, stamp, suggestion, settled, timing: state.timings[state.task.id] });
  state.saveAt = state.rules.saveAt(state);
  state.unseen = state.unseen.filter((other) => other !== position);
  state.isAnswering = true;
  if (state.phase === "working") state.status = state.rules.whileUnsaved;
  if (state.phase === "checking") Object.assign(state, { phase: "working", status: unsubmitted("Not submitted, since you typed on.") });
}

// Whether the edit replaces a saved value. This mirrors `_Field.write` in annotation/engine/edits.py.
function replaces(edit, saved) {
  const isOwnEarlier = saved.writer === edit.writer && saved.version > edit.stamp;
  return saved.version === edit.stamp || isOwnEarlier || edit.settled.some((value) => areSame(value, saved.value));
}
