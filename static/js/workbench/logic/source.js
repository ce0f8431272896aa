// The task's source: a text, a chat's turns, or null while the server withholds it.

import { message } from "./status.js";

export const REVEAL_FIRST = message("Show the source first.");

// `holder` is an assignment, or the reply to a reveal.
export const sourceIn = (holder) => holder.turns ?? holder.source ?? null;
export const isHidden = (state) => state.source === null;

export function reveal(state) {
  if (state.phase === "working" && isHidden(state)) Object.assign(state, { phase: "revealing", keptInput: [], retryAt: 0 });
}
