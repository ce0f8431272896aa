// What each type of question does with a key, and how its answers read in words.
//
// A question comes from annotation/questions/layout.py. Its `options` are its answers or labels,
// each with a `value`, a `text` and the `key` to type, which may have several characters.
// A type's functions change the field at the cursor:
//   take(state, question, value)   an option is chosen; a type that `isSingle` needs none
//   takeNothing(state, question)   optional: answer with an empty list, and say whether it did
//   press(state, event)            optional: say whether a key was one of its own `keys`
//   undo(state)                    Backspace

import { edit, fieldsOf, isBlank } from "../workbench/logic/draft.js";
import { spans } from "./spans.js";

const single = {
  isSingle: true,
  undo: (state) => write(state, state.cursor, null),
  inWords: ({ options }, value) => options.find((option) => option.value === value).text,
};

// An empty list is the answer "None of these", so unticking the last option leaves no answer.
const several = {
  take(state, { options }, value) {
    const before = fieldsOf(state)[state.cursor].value ?? [];
    const after = options.map((option) => option.value).filter((one) => before.includes(one) !== (one === value));
    edit(state, state.cursor, after.length ? after : null);
  },
  takeNothing(state) {
    edit(state, state.cursor, []);
    return true;
  },
  undo: single.undo,
  inWords: ({ nothing }, value) => value.join(", ") || nothing,
};

// Backspace only goes back to a comment, since one key must not wipe what took a while to write.
const comment = { undo() {}, inWords: (question, value) => value };

export const typeOf = ({ type }) => ({ several, spans, comment })[type] ?? single;
export const isComment = ({ type }) => type === "comment";
export const isMissing = (question, value) => isBlank(value) && !question.isOptional;

// Giving one answer from a list settles any conflicting ones.
export function write(state, position, value) {
  const field = fieldsOf(state)[position];
  const settled = value === null ? [] : field.conflicts.map((conflict) => conflict.value);
  if (value !== field.value || settled.length) edit(state, position, value, { settled });
}
