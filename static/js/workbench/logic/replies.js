// Handle the outcome of a request. Each export handles the event of its name.

import * as actions from "./actions.js";
import { areRelated, dequeue, isEdit, ownEntries } from "./queue.js";
import { isLastStep } from "./requests.js";
import { sourceIn } from "./source.js";
import { CHANGED_ELSEWHERE, DRAFT_SAVED, LEFT_AS_IT_WAS, message, NO_STATUS, SAVING, unsubmitted } from "./status.js";
import { finishSubmit, pointOutUnseen } from "./submitting.js";
import { byId, follow, leaveFor, NEXT, open, switchTo } from "./task.js";

const FIRST_PAUSE_MS = 400;
const LONGEST_PAUSE_MS = 4000;
const LONGEST_POLL_SECONDS = 10;
const CONFLICT = 409;

export function answered(state, { request, data }) {
  Object.assign(state, { trouble: null, failures: 0 });
  dequeue(state, (entry) => request.entries?.includes(entry));
  if ((data.assignment ?? data).draft?.questions_version > state.guidelineVersion) leaveForNewQuestions(state);
  else ANSWERED[request.type](state, request, data);
}

// The request was made for questions that have been replaced. Its positions mean nothing now.
export function outdated(state, { request }) {
  Object.assign(state, { trouble: null, failures: 0 });
  dequeue(state, (entry) => request.entries.includes(entry));
  if (request.entries[0].guidelineVersion >= state.guidelineVersion) leaveForNewQuestions(state);
}

export function refused(state, { request, status, detail }) {
  Object.assign(state, { trouble: null, failures: 0 });
  if (request.type !== "save") dequeue(state, (entry) => request.entries?.includes(entry));
  REFUSED[request.type](state, request, detail, status);
}

// It may or may not have arrived. Every request is safe to repeat, so it goes again.
export function unanswered(state, { trouble }) {
  const pause = Math.min(FIRST_PAUSE_MS * 2 ** state.failures, LONGEST_PAUSE_MS);
  Object.assign(state, { trouble, failures: state.failures + 1, retryAt: state.now + pause });
  if (state.phase === "checking") finishSubmit(state);
  if (state.phase === "loading" && state.task) stay(state, "No other task can be opened just now.");
}

const ANSWERED = {
  load(state, { wanted }, reply) {
    if (wanted !== state.wanted) return;
    state.progress = reply.progress;
    state.status = wanted.status ?? state.status;
    if (wanted.as === "next") tookNext(state, reply, wanted);
    else open(state, reply.assignment, wanted);
  },

  save(state, request, reply) {
    if (!isOpen(state, request)) return;
    if (isOwn(state, request)) Object.assign(state, { renewedAt: state.now, saveAt: null });
    const isSaved = ownEntries(state, "edit").length === 0;
    if (!isSaved) state.saveAt ??= state.phase === "checking" ? state.now : state.rules.saveAt(state);
    const isAwaited = isOwn(state, request) && state.status.kind === state.rules.whileUnsaved.kind;
    if (isSaved && isAwaited && state.phase !== "submitting") state.status = DRAFT_SAVED;
    follow(state, reply);
    explainRefusal(state);
    if (isSaved && state.phase === "checking") finishSubmit(state);
  },

  refresh(state, request, { assignment, progress }) {
    if (!isOpen(state, request)) return;
    Object.assign(state, { progress, prompts: Math.max(state.prompts - request.prompts, 0) });
    follow(state, assignment);
    explainRefusal(state);
    state.isRefusalUnexplained = false;
  },

  submit(state, request, { revision, counted, next }) {
    const [submit] = request.entries;
    const saved = state.task && !isOwn(state, request) ? "Your answer from another tab was saved" : "✓ Saved";
    state.status = message(counted ? `${saved}.` : `${saved}, but not counted: that task was finished, closed or taken back while you were away.`);
    const isHere = isOpen(state, request) && isOwn(state, request);
    const goesOn = state.queue.some((one) => areRelated(one, submit) && one.type !== "flag" && one.sequence > submit.sequence);
    if (isHere && goesOn) {
      // The earlier edits stay queued, for the page shows them until the next save returns the draft.
      state.task = { ...state.task, draft: { ...state.task.draft, revision } };
      Object.assign(state, { opening: { as: "last", revision }, saveAt: state.now });
      if (ownEntries(state, "submit").length) state.status = SAVING;
      else Object.assign(state, { phase: "working", status: message(`${state.status.text} Your later changes are not submitted yet.`) });
      return;
    }
    dequeue(state, (entry) => isEdit(entry) && areRelated(entry, submit) && entry.sequence < submit.sequence);
    // Anything that was queued meanwhile could change the next task, which is then asked for again.
    const isNextCurrent = next && isLastStep(state, submit);
    if (isHere) leaveFor(state, NEXT);
    else state.prompts += 1;
    const { [request.assignment]: finished, ...timings } = state.timings;
    if (!isOpen(state, request)) state.timings = timings;
    if (isNextCurrent) answered(state, { request: { type: "load", wanted: state.wanted }, data: next });
  },

  discard(state, request) {
    const [{ isDismissal }] = request.entries;
    if (!isOwn(state, request)) state.prompts += 1;
    else if (!isDismissal) Object.assign(state, { status: LEFT_AS_IT_WAS, justDiscarded: request.assignment });
  },

  skip(state, request) {
    if (isOwn(state, request)) state.status = message("Skipped.");
    else state.prompts += 1;
  },

  flag(state) {
    state.status = message("Flagged for your lead.");
  },

  reveal(state, request, reply) {
    if (state.phase !== "revealing" || !isOpen(state, request)) return;
    if (!state.task.revealed) state.status = NO_STATUS;
    Object.assign(state, { source: sourceIn(reply), sourceVersion: reply.source_version ?? 1, phase: "working", isAnswering: true, focusMoves: state.focusMoves + 1 });
    for (const event of state.keptInput) actions[event.type](state, event);
  },

  renew(state) {
    Object.assign(state, { wantsRenewal: false, renewedAt: state.now });
  },
};

const REFUSED = {
  load(state, { wanted }, detail) {
    if (wanted !== state.wanted) return;
    if (state.task) return stay(state, detail);
    if (wanted.as !== "next") return switchTo(state, { ...NEXT, status: message(detail) });
    Object.assign(state, { phase: "idle", wanted: null, idle: { refusal: detail } });
  },

  // Refused edits stay in the browser's storage, and the next page load sends them again.
  save(state, { entries }, detail) {
    state.queue = state.queue.map((entry) => (entries.includes(entry) ? { ...entry, isRefused: true } : entry));
    if (state.phase === "checking") finishSubmit(state);
    else if (!["stopped", "unsubmitted"].includes(state.status.kind)) state.status = message(`Not saved: ${detail}`);
  },

  refresh(state) {
    state.prompts = 0;
  },

  // The submit's edits are still queued, so its answers reach the draft, beside any conflicting ones.
  submit(state, request, detail, status) {
    dequeue(state, (entry) => entry.type === "submit" && areRelated(entry, request.entries[0]));
    if (isOpen(state, request) && isOwn(state, request)) {
      Object.assign(state, { phase: "working", saveAt: state.now, prompts: state.prompts + 1 });
      state.isRefusalUnexplained = status === CONFLICT;
    } else if (state.phase !== "loading") {
      return; // the tab that submitted says so, or else the draft is offered as unfinished
    }
    const conflict = state.task ? CHANGED_ELSEWHERE : message("Your last answer was not submitted, because the task changed elsewhere.");
    state.status = status === CONFLICT ? conflict : unsubmitted(`Not submitted. ${detail}`);
  },

  discard(state, request, detail, status) {
    if (!isOwn(state, request) || state.phase !== "loading") return;
    state.status = message(status === CONFLICT ? "Nothing was discarded: this task changed elsewhere. Look it over first." : detail);
    switchTo(state, byId(request.assignment));
  },

  skip: say,
  flag: say,

  reveal(state, request, detail) {
    if (state.phase === "revealing" && isOpen(state, request)) Object.assign(state, { phase: "working", status: message(detail) });
  },

  // The refusal will come again, with its message, on submitting.
  renew: ANSWERED.renew,
};

function tookNext(state, reply, { isFirst }) {
  const { assignment: task } = reply;
  Object.assign(state, { task: null, wanted: null });
  state.unfinished = reply.unfinished.filter((one) => one.assignment !== task?.id);
  if (reply.guideline_version > state.guidelineVersion) return Object.assign(state, { phase: "leaving", exit: "guidelines" });
  if (state.isInQuiz && task && !task.quiz) return Object.assign(state, { phase: "leaving", exit: "quiz" });
  // A reloaded tab goes back to what it had open. A new one puts a begun task before a correction.
  const wasOpen = (one) => (state.lastOpen ? one.assignment === state.lastOpen : !task?.draft.has_changes);
  const correction = isFirst && state.unfinished.findLast((one) => !one.went_to_others && wasOpen(one));
  if (correction) return switchTo(state, byId(correction.assignment));
  const wentToOthers = isFirst && state.unfinished.some((one) => one.went_to_others);
  if (wentToOthers && state.status.kind === "none") state.status = message("The task that you had begun went to others, or was taken back, while you were away.");
  if (task) return open(state, task, NEXT);
  Object.assign(state, { phase: "idle", idle: reply });
  if (reply.state === "done" && !state.hasReview) return;
  state.pollAt = state.now + 1000 * Math.min(reply.retry_after ?? Infinity, LONGEST_POLL_SECONDS);
}

// Explains a refused submit once, with the first reply that shows why, so the cursor jumps only once.
function explainRefusal(state) {
  if (state.phase === "working" && state.isRefusalUnexplained && pointOutUnseen(state)) state.isRefusalUnexplained = false;
}

function leaveForNewQuestions(state) {
  Object.assign(state, { phase: "leaving", exit: "questions" });
}

function stay(state, why) {
  Object.assign(state, { phase: "working", wanted: null, status: message(why), focusMoves: state.focusMoves + 1 });
}

function say(state, request, detail) {
  state.status = message(detail);
}

function isOpen(state, request) {
  return state.task?.id === request.assignment;
}

function isOwn(state, request) {
  return request.entries[0].writer === state.writer;
}
