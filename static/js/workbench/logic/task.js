// Open a task, follow the server's draft of it, and leave it.

import { edit, fieldsOf, hasChanges } from "./draft.js";
import { ownEntries } from "./queue.js";
import { sourceIn } from "./source.js";
import { message } from "./status.js";

const NO_TIME = { reading_seconds: 0, answering_seconds: 0 };
const TIMED = ["working", "revealing", "checking"];
// A translator's lease lasts a day, and a page that is left open overnight is no work.
const LONGEST_PAUSE_MS = 20 * 60_000;

// What to load, and `as` what it is opened.
export const NEXT = { as: "next" };
export const LAST = { as: "last" };
export const byId = (assignment) => ({ as: "unfinished", assignment });

export const takesInput = (state) => ["working", "checking", "submitting"].includes(state.phase);
export const isSentBack = (state) => Boolean(state.task.feedback?.sent_back);

// The open task stays in the state, to come back to if the other cannot be fetched.
export function switchTo(state, wanted) {
  Object.assign(state, { phase: "loading", wanted: { ...wanted }, pollAt: null, retryAt: 0 });
}

export function leaveFor(state, wanted) {
  state.task = null;
  switchTo(state, wanted);
}

export function open(state, task, wanted) {
  const counted = [state.timings[task.id], task.draft.timing];
  const longest = (phase) => Math.max(...counted.map((timing) => timing?.[phase] ?? 0));
  const timing = Object.fromEntries(Object.keys(NO_TIME).map((phase) => [phase, longest(phase)]));
  Object.assign(state, {
    ...{ task, phase: "working", wanted: null, pollAt: null, prompts: 0 },
    source: sourceIn(task),
    sourceVersion: task.draft.source_version, // of the text on the page, which no later reply redraws
    opening: { as: wanted.as, revision: task.revision },
    openings: state.openings + 1,
    timings: { ...state.timings, [task.id]: timing },
    isAnswering: timing.answering_seconds > 0,
    isInQuiz: Boolean(task.quiz),
    renewedAt: state.now,
    activeAt: state.now,
    wantsRenewal: false,
    inView: null, // what the page showed when the person last submitted
    isRefusalUnexplained: false,
    unseen: [], // the fields that changed elsewhere after that
    pointedOut: [], // the conflicts that a submit has stopped for
    seenFeedback: JSON.stringify(task.feedback),
    replaced: {}, // typed text that a button replaced, by field
  });
  if (wanted.restores) restoreDiscarded(state);
  state.rules.open(state);
  state.focusMoves += 1;
}

export function restoreDiscarded(state) {
  if (hasChanges(state)) return;
  for (const { position, value, suggestion } of state.task.draft.discarded) edit(state, position, value, { suggestion });
}

// `latest` is the assignment, or the part of it that a save returns.
export function follow(state, latest) {
  const before = state.task.draft;
  state.task = { ...state.task, ...latest };
  if (state.phase === "loading" || ownEntries(state, "submit").length) return;
  const { draft } = state.task;
  const hasOwn = draft.fields.flat().some((one) => one.writer === state.writer) || ownEntries(state, "edit").length;
  if (draft.is_skipped && !before.is_skipped && !hasOwn) {
    state.status = message("You skipped that task in another tab or device.");
    leaveFor(state, NEXT);
  } else if (draft.revision > state.opening.revision && (state.task.quiz || !(hasChanges(state) || hasConflicts(state)))) {
    state.status = message("You finished that task in another tab or device.");
    leaveFor(state, NEXT);
  } else {
    state.rules.follow(state, before);
  }
}

export function moveCursor(state, position) {
  Object.assign(state, { cursor: position, focusMoves: state.focusMoves + 1 });
}

// Counts the seconds for which the task was in view. Only the start of a long pause counts.
export function runStopwatch(state, now) {
  if (state.isVisible && TIMED.includes(state.phase)) {
    const phase = state.isAnswering ? "answering_seconds" : "reading_seconds";
    const timing = state.timings[state.task.id] ?? NO_TIME;
    const idleFrom = state.activeAt + Math.min(state.leaseMs, LONGEST_PAUSE_MS);
    const seconds = timing[phase] + Math.max(Math.min(now, idleFrom) - state.now, 0) / 1000;
    state.timings = { ...state.timings, [state.task.id]: { ...timing, [phase]: seconds } };
  }
  state.now = now;
}

function hasConflicts(state) {
  return fieldsOf(state).some((field) => field.conflicts.length > 0);
}
