// What to say above a task that is not simply the next one to answer.

import { hasChanges } from "../logic/draft.js";
import { isSentBack } from "../logic/task.js";

const RETIRED = {
  withdrawn: "The lead has withdrawn this source. What you submit is kept as work done, and is not used.",
  replaced: "The lead has corrected this source, and is giving it out again. What you submit here is kept as work done, and is not used.",
};
const CORRECTED = "The lead has just corrected this source. Reload the page to read the new text. Your work is kept.";
export const REDONE = "You have had this source before. The lead has corrected it since, so read it again and answer anew.";

export function noticeFor(state, fields) {
  const { retired, source_version: version } = state.task.draft;
  return RETIRED[retired] ?? (version > state.sourceVersion && state.source !== null ? CORRECTED : aboutTheAnswer(state, fields));
}

function aboutTheAnswer(state, fields) {
  const { opening, task } = state;
  const { revision, is_skipped: isSkipped } = task.draft;
  const isNext = opening.as === "next";
  if (revision === 0) {
    if (isSkipped) return "You have skipped this task. You can submit it, but it counts only if a place is free.";
    if (isNext && task.is_redone) return REDONE;
    return isNext ? "" : "This task went to others. You can submit it, but it counts only if a place has come free.";
  }
  if (isSentBack(state)) return isNext ? "" : "You are reworking a chat that was sent back.";
  const differsFromStored = (field) => field.conflicts.some((conflict) => conflict.origin === "stored");
  if (fields.some(differsFromStored)) return "You answered this differently elsewhere. Submit to replace that with these answers.";
  if (revision > opening.revision) return "You submitted this in another tab or device. Changes here are a correction.";
  if (isNext) return "A reviewer has accepted this chat meanwhile. Changes here are a correction.";
  if (opening.as === "last") return "You are correcting your last answer.";
  return `You are correcting an earlier answer.${hasChanges(state) ? " Your changes are kept, but not submitted yet." : ""}`;
}
