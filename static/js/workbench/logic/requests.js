// Which request a state calls for next, and when it may call for another. One goes at a time,
// so replies come in order. A request that `canWait` gives way to any that cannot.

import { areRelated, isEdit } from "./queue.js";
import { takesInput } from "./task.js";

export function nextRequest(state) {
  if (state.now < state.retryAt || state.phase === "leaving") return null;
  const { task, prompts } = state;
  if (state.phase === "revealing") return post("reveal", task.id);
  const waiting = state.queue.filter((entry) => !entry.isRefused);
  for (const entry of waiting.filter(({ type }) => type !== "flag")) {
    const request = requestFor(state, waiting.filter((other) => other.type !== "flag" && areRelated(entry, other)));
    if (request) return request;
  }
  if (state.wanted) return load(state);
  const flag = waiting.find(({ type }) => type === "flag");
  if (flag) return { ...post("flag", flag.assignment, flag.body), entries: [flag], canWait: true };
  if (!takesInput(state)) return null;
  if (prompts) return { type: "refresh", assignment: task.id, path: `assignments/${task.id}/`, prompts, canWait: true };
  return state.wantsRenewal ? { ...post("renew", task.id), canWait: true } : null;
}

export function nextWake({ now, phase, saveAt, pollAt, retryAt, checkUntil }) {
  const due = [pollAt, phase === "checking" ? checkUntil : null].filter((time) => time !== null);
  return Math.min(...due, ...[saveAt, retryAt].filter((time) => time > now));
}

// Whether this submit of the open task is all that must reach the server before the next task is taken.
export function isLastStep({ queue, writer, task }, step) {
  if (step.type !== "submit" || !areRelated(step, { writer, assignment: task?.id })) return false;
  const isPartOfIt = (entry) => areRelated(entry, step) && entry.sequence <= step.sequence;
  return queue.every((entry) => entry.isRefused || entry.type === "flag" || isPartOfIt(entry));
}

// `entries` are those of one writer for one assignment, oldest first.
function requestFor(state, entries) {
  const step = entries.find((entry) => !isEdit(entry));
  const edits = step ? entries.slice(0, entries.indexOf(step)) : entries;
  const [{ writer, assignment }] = entries;
  if (step && (edits.length === 0 || step.includesEdits)) {
    const seen = "version" in step && { draft: { version: step.version, writer, sequence: step.sequence } };
    const next = isLastStep(state, step) && { next: true };
    return { ...post(step.type, assignment, { ...step.body, ...seen, ...next }), entries: [step] };
  }
  const isOpenHere = writer === state.writer && assignment === state.task?.id && !state.wanted;
  if (!step && isOpenHere && state.isQueueKept && state.isVisible && state.saveAt > state.now) return null;
  const { sequence, timing, guidelineVersion } = edits.at(-1);
  const sent = edits.map(({ position, value, stamp, sequence, suggestion, settled }) => {
    return { position, value, stamp, sequence, suggestion, settled };
  });
  return { ...post("save", assignment, { writer, sequence, timing, edits: sent, guideline_version: guidelineVersion }), entries: edits };
}

function load({ wanted, campaign }) {
  const request = { type: "load", wanted };
  if (wanted.as === "next") return { ...request, path: `campaigns/${campaign}/next/`, body: {} };
  return { ...request, path: wanted.as === "last" ? `campaigns/${campaign}/last/` : `assignments/${wanted.assignment}/` };
}

function post(type, assignment, body = {}) {
  const route = { save: "draft", discard: "draft/discard" }[type] ?? type;
  return { type, assignment, path: `assignments/${assignment}/${route}/`, body };
}
