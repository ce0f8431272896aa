// The type of question that marks spans. See answers.js.
//
// `state.selection` runs from the word `anchor` to the word `head`, in the field at `position`.
// If it has a `span`, that one is marked already, and a label replaces its own.

import { edit, fieldsOf } from "../workbench/logic/draft.js";
import { message, NO_STATUS } from "../workbench/logic/status.js";
import { overlap, quoted, wordsOf } from "./words.js";

const STEPS = { ArrowLeft: -1, ArrowRight: 1 };

export const isSameSpan = (one, other) => ["start", "end", "label"].every((part) => one[part] === other?.[part]);
export const inOrder = (list) => (list ?? []).toSorted((a, b) => a.start - b.start || a.end - b.end || a.label.localeCompare(b.label));
export const selectionIn = ({ selection, cursor }, position) => (selection?.position === position && cursor === position ? selection : null);

export function rangeOf({ anchor, head, span }, words) {
  return span ?? { start: words[Math.min(anchor, head)].start, end: words[Math.max(anchor, head)].end };
}

export const spans = {
  keys: [".", "m"],

  press(state, { key, isShifted }) {
    const { words, marked, selection } = here(state);
    const { anchor, head = -1 } = selection ?? {};
    if (words.length === 0) return false;
    if (key in STEPS) {
      const to = selection ? Math.min(Math.max(head + STEPS[key], 0), words.length - 1) : key === "ArrowLeft" ? words.length - 1 : 0;
      select(state, { anchor: isShifted ? (anchor ?? to) : to, head: to });
    } else if (key === ".") {
      const to = Math.max(words.findIndex((word, at) => at > head && word.beginsSentence), 0);
      select(state, { anchor: to, head: to });
    } else if (key === "m" && marked.length > 0) {
      selectSpan(state, marked[(marked.findIndex((span) => isSameSpan(span, selection?.span)) + 1) % marked.length]);
    } else {
      return false;
    }
    return true;
  },

  take(state, { limit }, label) {
    const { words, marked, selection } = here(state);
    if (!selection) return say(state, "Select the words first, and then their label.");
    const span = { ...rangeOf(selection, words), label };
    const others = marked.filter((other) => !isSameSpan(other, span) && !isSameSpan(other, selection.span));
    if (others.length >= limit) return say(state, `A summary takes up to ${limit} spans.`);
    edit(state, state.cursor, inOrder([...others, span]));
    selectSpan(state, span);
  },

  takeNothing(state, { nothing }) {
    if (here(state).marked.length > 0) {
      say(state, `Remove the marked spans before answering “${nothing}”.`);
      return false;
    }
    edit(state, state.cursor, []);
    state.selection = null;
    return true;
  },

  undo(state) {
    const { marked, selection, words } = here(state);
    const selected = selection && (selection.span ?? marked.findLast((span) => overlap(span, rangeOf(selection, words))));
    remove(state, selected ?? marked.at(-1));
  },

  // Events of the mouse and of touch. The cursor is on their field already.
  inputs: {
    drag: (state, { anchor, head }) => select(state, { anchor, head }),
    // The first tap selects a word, and the second the words up to another.
    tap(state, { word }) {
      const { selection } = here(state);
      select(state, selection?.awaitsEnd ? { anchor: selection.anchor, head: word } : { anchor: word, head: word, awaitsEnd: true });
      if (selection?.awaitsEnd && selection.anchor === word) state.selection = null;
    },
    selectSpan: (state, { span }) => selectSpan(state, span),
    removeSpan: (state, { span }) => remove(state, span),
  },

  inWords: ({ nothing }, value, text) => inOrder(value).map((span) => `${span.label}: ${quoted(text, span)}`).join("; ") || nothing,
};

function say(state, text) {
  state.status = message(text);
}

function here(state) {
  const fields = fieldsOf(state);
  const { candidates } = state.task;
  const candidate = candidates[Math.floor((state.cursor * candidates.length) / fields.length)];
  return { words: wordsOf(candidate), marked: inOrder(fields[state.cursor].value), selection: selectionIn(state, state.cursor) };
}

function select(state, selection) {
  state.selection = { ...selection, position: state.cursor };
  if (state.phase === "working" && state.status.kind === "message") state.status = NO_STATUS;
}

function selectSpan(state, span) {
  const { words } = here(state);
  const [anchor, head] = ["findIndex", "findLastIndex"].map((find) => Math.max(words[find]((word) => overlap(word, span)), 0));
  select(state, { anchor, head, span });
}

// Without its last span, the question is unanswered again: "No errors" is for the person to say.
function remove(state, span) {
  const { marked, selection, words } = here(state);
  const left = marked.filter((other) => !isSameSpan(other, span));
  if (fieldsOf(state)[state.cursor].value !== null) edit(state, state.cursor, left.length ? left : null);
  if (selection?.span) state.selection = words.length ? { ...selection, span: undefined } : null;
}
