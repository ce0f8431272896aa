// A pair's rules are a grid's with one row. A draft says "left", "tie" or "right", and a submit gives an id.

import { isComment } from "../questionnaire/answers.js";
import { gridRules } from "../questionnaire/rules.js";

const idsIn = ({ candidates: [left, right] }) => ({ left: left.id, tie: null, right: right.id });

export function pairRules(questions) {
  return {
    ...gridRules(questions, { isList: true }),

    payload(task, values) {
      const [choices, comments] = [{}, {}];
      for (const [at, question] of questions.entries()) {
        if (isComment(question)) comments[question.field] = values[at];
        else choices[question.field] = idsIn(task)[values[at]];
      }
      return { choices, comments };
    },

    valuesIn(task, { choices = {}, comments = {} }) {
      const placeOf = (id) => Object.entries(idsIn(task)).find(([, own]) => own === id)?.[0] ?? null;
      return questions.map((question) => (isComment(question) ? (comments[question.field] ?? "") : placeOf(choices[question.field])));
    },
  };
}
