// The rules of the translation editor: one box for each turn, and one for the summary.

import { areSame, edit, fieldsOf, isBlank } from "../workbench/logic/draft.js";
import { message, SAVING } from "../workbench/logic/status.js";
import { isSentBack, moveCursor } from "../workbench/logic/task.js";

const PAUSE_MS = 300;

export const sourcesOf = (task) => [...task.turns.map((turn) => turn.text), task.summary];
export const machineText = (task, position) => task.machine_draft?.[position] ?? "";
export const isMachineText = (task, { position, value }) => value.trim() === machineText(task, position);

// Empty boxes are reported only after the person has tried to submit.
export function dueFindings(state) {
  return state.task.findings.filter((finding) => state.showsGaps || finding.check !== "empty");
}

export const editorRules = {
  keys: [],
  hasChecks: true,
  stopsAtEachConflict: true, // a chat may be many screens long
  whileUnsaved: SAVING,
  // A keystroke does not postpone the save, so that checks also appear during a long run of typing.
  saveAt: ({ now, saveAt }) => (saveAt > now ? saveAt : now + PAUSE_MS),
  follow() {},

  open(state) {
    const { task } = state;
    const commented = isSentBack(state) ? task.feedback.comments[0] : null;
    const first = fieldsOf(state).find((field) => field.conflicts.length > 0) ?? commented ?? gaps(task, fieldsOf(state))[0];
    // A machine translation can be sent as it is, so a doubled Ctrl+Enter would send the next chat unread.
    const asksIfUntouched = Boolean(task.machine_draft) && task.revision === 0;
    Object.assign(state, { cursor: first?.position ?? 0, showsGaps: false, asksIfUntouched });
  },

  inputs: {
    type(state, { position, text }) {
      // The server refuses NUL and half of a surrogate pair.
      const value = text.replaceAll("\0", "").replace(/\p{Surrogate}/gu, "\uFFFD");
      edit(state, position, value, { suggestion: isBlank(value) ? "" : fieldsOf(state)[position].suggestion });
    },
    useEnglish: (state, { position }) => replace(state, position, sourcesOf(state.task)[position]),
    takeSuggestion: (state, { position, text }) => replace(state, position, text, text),
    clearOrRestore(state, { position }) {
      const isClearing = isMachineText(state.task, fieldsOf(state)[position]);
      replace(state, position, isClearing ? "" : machineText(state.task, position));
    },
    bringBack(state, { position }) {
      const { [position]: earlier, ...others } = state.replaced;
      state.replaced = others;
      if (earlier) replace(state, position, earlier.value, earlier.suggestion);
    },
  },

  beforeReplacing,

  isReady: (state, fields) => blocked(state.task, fields).length === 0 && !isUnconfirmed(state, fields),

  // Says why the chat cannot be submitted yet. Returns whether there was a reason.
  pointOutGap(state, fields) {
    const boxes = blocked(state.task, fields);
    const seen = reminders(state.inView.findings);
    if (boxes.length > 0) {
      state.showsGaps = true;
      state.status = message(boxes.length === 1 ? "One box needs mending first." : `${boxes.length} boxes need mending first.`);
      moveCursor(state, boxes[0].position);
    } else if (isUnconfirmed(state, fields)) {
      state.asksIfUntouched = false;
      state.status = message("You have changed nothing in the machine draft. Submit again if it is all right.");
    } else if (reminders(state.task.findings).some((reminder) => !seen.includes(reminder))) {
      state.status = message("There is a new reminder. Submit again if the text is right.");
    } else {
      return false;
    }
    return true;
  },

  payload: (task, values) => ({ turns: values.slice(0, -1), summary: values.at(-1) }),
  valuesIn: (task, { turns, summary }) => [...turns, summary],
};

function replace(state, position, value, suggestion = "") {
  const field = fieldsOf(state)[position];
  if (!areSame(value, field.value)) beforeReplacing(state, field);
  edit(state, position, value, { suggestion });
  moveCursor(state, position);
}

// A phone has no Ctrl+Z, so text that no button would bring again is offered back.
function beforeReplacing(state, { position, value, suggestion }) {
  const { task } = state;
  const onOffer = ["", sourcesOf(task)[position], machineText(task, position), ...task.suggestions[position]];
  if (!onOffer.some((text) => areSame(text, value))) state.replaced = { ...state.replaced, [position]: { value, suggestion } };
}

function gaps(task, fields) {
  const sources = sourcesOf(task);
  return fields.filter(({ position, value }) => !isBlank(sources[position]) && isBlank(value));
}

// The boxes that block a submit. Findings about text that has since changed are ignored.
function blocked(task, fields) {
  const empty = gaps(task, fields);
  const fails = ({ position }) => task.findings.some((finding) => finding.blocks && finding.position === position);
  return fields.filter((field) => empty.includes(field) || (field.isChecked && fails(field)));
}

function isUnconfirmed(state, fields) {
  return state.asksIfUntouched && fields.every((field) => isMachineText(state.task, field));
}

function reminders(findings) {
  return findings.filter((finding) => !finding.blocks).map((finding) => `${finding.position} ${finding.message}`);
}
