// The line beside the submit button. Code decides by a status's `kind`, and never by its text.

export const message = (text) => ({ kind: "message", text });
// A submit was held back, so that the person first sees something that has changed.
export const stopped = (why) => ({ kind: "stopped", text: `Not submitted yet: ${why}` });
export const unsubmitted = (text) => ({ kind: "unsubmitted", text });

export const NO_STATUS = { kind: "none", text: "" };
export const SAVING = { kind: "saving", text: "Saving…" };
export const DRAFT_SAVED = { kind: "draft-saved", text: "Draft saved." };
export const LEFT_AS_IT_WAS = { kind: "left-unchanged", text: "Left as it was." };
export const CHANGED_ELSEWHERE = stopped("this task changed elsewhere. Look it over, and submit again.");
