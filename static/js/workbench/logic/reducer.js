// All that an annotator's page knows, and the one function that changes it. Nothing in this
// folder touches the DOM, the network or a clock, so tests can run several tabs in one page.
//
// The phases are:
//   loading      a task is being fetched
//   idle         there is no task now
//   working      a task is open
//   revealing    its source is being fetched, and keys wait for it
//   checking     a submit waits briefly for the checks on the latest text
//   submitting   a submit is in the queue; the task still takes input
//   leaving      the page is about to be reloaded or left
//
// `rules` is the part that differs by kind of task: see questionnaire/rules.js and translation/rules.js.

import * as actions from "./actions.js";
import * as replies from "./replies.js";
import { NO_STATUS } from "./status.js";
import { NEXT, runStopwatch } from "./task.js";

// `timings`, by assignment, and the assignment `lastOpen` are what the tab had before a reload.
export function initialState({ rules, campaign, writer, now, guidelineVersion, hasReview, leaseMs = Infinity, timings = {}, lastOpen }) {
  return {
    ...{ rules, campaign, writer, now, guidelineVersion, hasReview, leaseMs, timings, lastOpen },
    phase: "loading",
    wanted: { ...NEXT, isFirst: true },
    task: null,
    queue: [],
    sequence: 0,
    isQueueKept: true, // whether the browser's storage holds all of it
    saveAt: null,
    pollAt: null,
    retryAt: 0,
    failures: 0,
    trouble: null,
    isVisible: true,
    prompts: 0, // reasons to fetch the task again that have not been acted on
    openings: 0, // rises when the view should lay out a task afresh
    focusMoves: 0, // rises when the view should take the focus to the cursor
    status: NO_STATUS,
    progress: null,
    unfinished: [],
    justDiscarded: null,
  };
}

// A handler changes its copy of the state, and replaces anything nested rather than change it.
export function reduce(previous, event) {
  const state = { ...previous };
  runStopwatch(state, event.now);
  (actions[event.type] ?? replies[event.type])(state, event);
  return state;
}
