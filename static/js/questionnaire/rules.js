// The rules of a grid: candidates in rows, one answer to each question, and a cursor that keys move.

import { edit, fieldsOf, valuesOf } from "../workbench/logic/draft.js";
import { isHidden, reveal, REVEAL_FIRST } from "../workbench/logic/source.js";
import { message, NO_STATUS } from "../workbench/logic/status.js";
import { moveCursor } from "../workbench/logic/task.js";

// Longer than it takes to think about a row, so a set that is answered in one go needs no save.
const PAUSE_MS = 10000;
const keyFor = (value) => ({ true: "y", false: "n" })[value] ?? String(value);

// Each of `questions` has its `field` and its possible `values`: true and false, or a scale's numbers.
// If the source is hidden, answering starts once the person has asked for it.
export function gridRules(questions, { hasAllYes = false } = {}) {
  const width = questions.length;
  const answerKeys = questions.flatMap(({ values }) => values.map(keyFor));
  const rowOf = (position) => questions.map((_, column) => position - (position % width) + column);
  const moves = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -width, ArrowDown: width };

  function follow(state, before) {
    const values = valuesOf(state);
    if (state.task.revealed || values.some(isGiven)) reveal(state);
    // Another tab has filled the gap under the cursor, so the next key would overwrite that.
    const wasGap = before?.fields[state.cursor]?.[0].value === null;
    const isTheirs = state.task.draft.fields[state.cursor]?.every((one) => one.writer !== state.writer && isGiven(one.value));
    if (wasGap && isTheirs && fieldsOf(state)[state.cursor].isChecked) moveCursor(state, firstGap(values));
  }

  function press(state, { key }) {
    const [values, { cursor }] = [valuesOf(state), state];
    if (isHidden(state)) {
      if (key === " ") reveal(state);
      else if (key === "a" || answerKeys.includes(key)) state.status = REVEAL_FIRST;
    } else if (key in moves) {
      const to = Math.min(cursor, values.length - Number(key === "ArrowUp")) + moves[key];
      moveCursor(state, to >= 0 && to < values.length ? to : cursor);
    } else if (key === "Backspace") {
      moveCursor(state, isGiven(values[cursor] ?? null) ? cursor : Math.max(cursor - 1, 0));
      write(state, state.cursor, null);
    } else if (key === "a" && cursor < values.length) {
      // An answer just given in this row stands: "n a" means no, and yes to the rest.
      answer(state, rowOf(cursor).filter((at) => at >= cursor || !isGiven(values[at])), true);
    } else if (cursor < values.length) {
      const value = questions[cursor % width].values.find((one) => keyFor(one) === key);
      if (value !== undefined) answer(state, [cursor], value);
    }
  }

  return {
    // Space is taken after the reveal too, so that a second tap does not scroll.
    keys: [...Object.keys(moves), ...answerKeys, "Backspace", " ", ...(hasAllYes ? ["a"] : [])],
    hasChecks: false,
    whileUnsaved: NO_STATUS,
    saveAt: ({ now }) => now + PAUSE_MS,
    follow,

    open(state) {
      // A correction starts at the top; a draft carries on where it stopped.
      state.cursor = state.task.revision > 0 ? 0 : firstGap(valuesOf(state));
      follow(state);
    },

    inputs: {
      press,
      pick(state, { position, value }) {
        write(state, position, value);
        state.cursor = position + 1;
      },
      allYes: (state, { position }) => answer(state, rowOf(position), true),
    },

    isReady: (state, fields) => fields.every(({ value }) => isGiven(value)),

    // Says why the task cannot be submitted yet. Returns whether there was a reason.
    pointOutGap(state, fields) {
      const missing = fields.filter(({ value }) => !isGiven(value));
      if (isHidden(state)) state.status = REVEAL_FIRST;
      else if (missing.length === 0) return false;
      else state.status = message(missing.length === 1 ? "One answer is missing." : `${missing.length} answers are missing.`);
      moveCursor(state, missing[0]?.position ?? 0);
      return true;
    },

    payload(task, values) {
      const given = (row) => Object.fromEntries(questions.map(({ field }, column) => [field, values[row * width + column]]));
      return { answers: task.candidates.map(({ id }, row) => ({ candidate: id, ...given(row) })) };
    },

    valuesIn(task, { answers = [] }) {
      const answerTo = (id) => answers.find(({ candidate }) => candidate === id);
      return task.candidates.flatMap(({ id }) => questions.map(({ field }) => answerTo(id)?.[field] ?? null));
    },
  };
}

// After filling a gap the cursor goes to the next gap, so that no key overwrites by accident.
function answer(state, positions, value) {
  const before = valuesOf(state);
  for (const position of positions) write(state, position, value);
  const [values, after] = [valuesOf(state), positions.at(-1) + 1];
  const gap = values.indexOf(null, after);
  const fillsGap = positions.some((position) => !isGiven(before[position]));
  moveCursor(state, !fillsGap ? after : gap === -1 ? firstGap(values) : gap);
}

// Answering a question that has conflicting answers settles them.
function write(state, position, value) {
  const field = fieldsOf(state)[position];
  const settled = value === null ? [] : field.conflicts.map((conflict) => conflict.value);
  if (value !== field.value || settled.length) edit(state, position, value, { settled });
}

function firstGap(values) {
  return values.includes(null) ? values.indexOf(null) : values.length;
}

function isGiven(value) {
  return value !== null;
}
