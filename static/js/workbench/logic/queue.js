// What the server has not yet acknowledged: edits, submits, discards, skips and flags.
// An entry never changes. Its writer and sequence number make it safe for any tab to send again.

export const keyOf = (entry) => `${entry.writer}:${entry.sequence}`;
export const isEdit = (entry) => entry.type === "edit";
export const areRelated = (one, other) => one.writer === other.writer && one.assignment === other.assignment;

export function enqueue(state, entry) {
  const { writer, now, guidelineVersion } = state;
  state.sequence += 1;
  state.queue = [...state.queue, { assignment: state.task?.id, ...entry, writer, sequence: state.sequence, at: now, guidelineVersion }];
}

export function dequeue(state, isGone) {
  state.queue = state.queue.filter((entry) => !isGone(entry));
}

// This tab's entries for the open task.
export function ownEntries({ queue, writer, task }, type) {
  return queue.filter((entry) => entry.type === type && areRelated(entry, { writer, assignment: task?.id }));
}

// This tab's edits that were made after its last queued submit.
export function laterEdits(state) {
  const submitted = ownEntries(state, "submit").at(-1)?.sequence ?? 0;
  return ownEntries(state, "edit").filter((edit) => edit.sequence > submitted);
}
