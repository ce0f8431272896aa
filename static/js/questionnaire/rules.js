// The rules of a grid: candidates in rows, one answer to each question, and a cursor that keys move.

import { edit, fieldsOf, isBlank, valuesOf } from "../workbench/logic/draft.js";
import { ownEntries } from "../workbench/logic/queue.js";
import { isHidden, reveal, REVEAL_FIRST } from "../workbench/logic/source.js";
import { message, NO_STATUS } from "../workbench/logic/status.js";
import { moveCursor } from "../workbench/logic/task.js";
import { isComment, isMissing, typeOf, write } from "./answers.js";
import { spans } from "./spans.js";

// Longer than it takes to think about a row, so a set that is answered in one go needs no save.
const PAUSE_MS = 10000;
// Counted from the first unsaved letter, so that a comment is saved while it is being written.
const COMMENT_MS = 2000;

// `questions` are described in answers.js. With `isList`, each has a line of its own on the page.
// If the source is hidden, answering starts once the person has asked for it.
export function gridRules(questions, { hasAllYes = false, isList = false } = {}) {
  const width = questions.length;
  const questionAt = (position) => questions[position % width];
  const rowOf = (position) => questions.map((_, column) => position - (position % width) + column);
  const down = isList ? 1 : width;
  const moves = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -down, ArrowDown: down };
  const answerKeys = [...new Set(questions.flatMap(keysOf)), ...(hasAllYes ? ["a"] : [])];

  function firstGap(values) {
    const gap = values.findIndex((value, position) => isMissing(questionAt(position), value));
    return gap === -1 ? values.length : gap;
  }

  function follow(state, before) {
    const values = valuesOf(state);
    if (state.task.revealed || !values.every(isBlank)) reveal(state);
    // Another tab has filled the gap under the cursor, so the next key would overwrite that.
    const wasGap = before?.fields[state.cursor]?.[0].value === null;
    const isTheirs = state.task.draft.fields[state.cursor]?.every((one) => one.writer !== state.writer && !isBlank(one.value));
    if (wasGap && isTheirs && fieldsOf(state)[state.cursor].isChecked) moveCursor(state, firstGap(values));
  }

  function press(state, event) {
    const [values, { cursor }, { key }] = [valuesOf(state), state, event];
    const question = cursor < values.length ? questionAt(cursor) : null;
    const typed = state.typed?.position === cursor ? state.typed : null;
    state.typed = null;
    if (isHidden(state)) {
      if (key === " ") reveal(state);
      else if (answerKeys.includes(key)) state.status = REVEAL_FIRST;
    } else if (question && typeOf(question).press?.(state, event)) {
      return;
    } else if (key in moves) {
      const to = Math.min(cursor, values.length - Number(key === "ArrowUp" && !isList)) + moves[key];
      moveCursor(state, to >= 0 && to < values.length + Number(isList) ? to : cursor);
    } else if (key === "Backspace") {
      if (typed && !typed.isAnswer) return;
      moveCursor(state, isBlank(values[cursor] ?? null) ? Math.max(cursor - 1, 0) : cursor);
      typeOf(questionAt(state.cursor)).undo(state);
    } else if (!question) {
      return;
    } else if (key === " ") {
      if (waitsForSpace(question)) goOn(state);
    } else if (key === "a") {
      // An answer just given in this row stands: "n a" means no, and yes to the rest.
      answer(state, rowOf(cursor).filter((at) => at >= cursor || values[at] === null), true);
    } else if (key === "n" && question.nothing) {
      if (typeOf(question).takeNothing(state, question)) goOn(state);
    } else {
      type(state, question, typed, key);
    }
  }

  // One character of an option's key. On a scale from 0 to 10, "1" is an answer that may yet become 10.
  function type(state, question, earlier, character) {
    const [position, text] = [state.cursor, (earlier?.text ?? "") + character];
    const option = question.options.find(({ key }) => key === text);
    const mayGoOn = question.options.some(({ key }) => key !== text && key.startsWith(text));
    if (mayGoOn) state.typed = { position, text, isAnswer: Boolean(option) };
    if (!option) {
      if (mayGoOn || !earlier) return;
      // Further keys wait too, or else each would answer the question before the one that it was meant for.
      if (earlier.isAnswer) state.typed = earlier;
      state.status = message(`There is no ${text}.${earlier.isAnswer ? ` Space keeps ${earlier.text}, and Backspace clears it.` : ""}`);
    } else if (!typeOf(question).isSingle) {
      typeOf(question).take(state, question, option.value);
    } else if (mayGoOn || earlier?.isAnswer) {
      write(state, position, option.value);
      if (!mayGoOn) goOn(state);
    } else {
      answer(state, [position], option.value);
    }
  }

  // After filling a gap the cursor goes to the next gap, so that no key overwrites by accident.
  function answer(state, positions, value) {
    const before = valuesOf(state);
    for (const position of positions) write(state, position, value);
    const fillsGap = positions.some((position) => before[position] === null);
    moveCursor(state, fillsGap ? nextGap(state, positions.at(-1)) : positions.at(-1) + 1);
  }

  // An optional comment is offered on the way forward, and never gone back for.
  function nextGap(state, position) {
    const values = valuesOf(state);
    const gap = values.findIndex((value, at) => at > position && isBlank(value));
    return gap === -1 ? firstGap(values) : gap;
  }

  // Leave a question whose answer has no last key.
  function goOn(state) {
    const [values, { cursor }] = [valuesOf(state), state];
    const question = questionAt(cursor);
    if (isMissing(question, values[cursor])) {
      state.status = message(`This needs an answer.${question.nothing ? ` Press n for “${question.nothing}”.` : ""}`);
    } else {
      if (state.phase === "working") state.status = NO_STATUS;
      moveCursor(state, firstGap(values) < values.length ? nextGap(state, cursor) : cursor + 1);
    }
  }

  const pointing = (handle) => (state, event) => {
    if (isHidden(state)) return;
    Object.assign(state, { cursor: event.position, typed: null });
    handle(state, event, questionAt(event.position));
  };
  const pointerInputs = {
    ...spans.inputs,
    pick(state, { position, value, stays }, question) {
      if (!typeOf(question).isSingle) return typeOf(question).take(state, question, value);
      write(state, position, value);
      // A comment is left for a click, since the cursor without the focus would make shortcuts of its letters.
      if (!stays && !isComment(questionAt(position + 1))) state.cursor = position + 1;
    },
    pickNothing(state, { isChecked }, question) {
      if (isChecked) typeOf(question).takeNothing(state, question);
      else typeOf(question).undo(state);
    },
    comment(state, { position, value }, { limit }) {
      edit(state, position, value);
      if (value.length >= limit) state.status = message(`A comment ends at ${limit.toLocaleString()} characters.`);
    },
    allYes: (state, { position }) => answer(state, rowOf(position), true),
  };

  return {
    // Space is always taken, so that a second tap after a reveal does not scroll.
    keys: [...Object.keys(moves), ...answerKeys, "Backspace", " "],
    hasChecks: false,
    whileUnsaved: NO_STATUS,
    follow,

    saveAt(state) {
      const isWriting = ownEntries(state, "edit").some(({ position }) => isComment(questionAt(position)));
      if (!isWriting) return state.now + PAUSE_MS;
      return Math.min(state.now + COMMENT_MS, state.saveAt > state.now ? state.saveAt : Infinity);
    },

    open(state) {
      // A correction starts at the top; a draft carries on where it stopped.
      const values = valuesOf(state);
      const cursor = state.task.revision > 0 || values.every(isBlank) ? 0 : firstGap(values);
      Object.assign(state, { cursor, typed: null, selection: null });
      follow(state);
    },

    inputs: { press, ...Object.fromEntries(Object.entries(pointerInputs).map(([name, handle]) => [name, pointing(handle)])) },

    isReady: (state, fields) => firstGap(fields.map(({ value }) => value)) === fields.length,

    // Says why the task cannot be submitted yet. Returns whether there was a reason.
    pointOutGap(state, fields) {
      const missing = fields.filter(({ position, value }) => isMissing(questionAt(position), value));
      state.typed = null;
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
      return task.candidates.flatMap(({ id }) => questions.map((one) => answerTo(id)?.[one.field] ?? (isComment(one) ? "" : null)));
    },
  };
}

function keysOf(question) {
  return [...question.options.flatMap(({ key }) => [...key]), ...(typeOf(question).keys ?? []), ...(question.nothing ? ["n"] : [])];
}

function waitsForSpace(question) {
  return !typeOf(question).isSingle || question.options.some(({ key }) => key.length > 1);
}
