// Which word a translator has most likely begun. It has no DOM, so the benchmark runs it too.

// As in corpora/codemix/completion/counts.py.
const WORD = /\p{L}[\p{L}\p{M}]*(?:['’]\p{L}+)?/gu;
const BEGUN = /(?<![\p{L}\p{M}\p{N}'’])\p{L}[\p{L}\p{M}]*(?:['’]\p{L}*)?$/u;
export const CLOSES_WORD = /^[.,!?]$/;
// How much each kind of evidence counts. They were chosen on CMU Hinglish DoG's training turns.
const WEIGHTS = {
  ...{ team: 1, teamAfter: 1, teamTranslation: 0.1 },
  ...{ open: 0.033, openAfter: 0.1, openTranslation: 0.017 },
  ...{ copy: 0.1, chatEnglish: 0.0002, chat: 0.6, chatAfter: 0.9 },
};
const PASSED_OVER = 0.3; // for a word that was offered and typed past, which stays if it is far the likeliest
const ALREADY_USED = 0.1;
const IN_THE_ENGLISH_ORDER = 3;
const WORDS_TO_HALVE = 12; // an English word this far from the place counts half
const [PRIOR_COUNT, PRIOR_IN_CHAT] = [5, 50]; // they keep a word that was seen once from seeming certain

const wordsOf = (text) => text.match(WORD) ?? [];
const lower = (words) => words.map((word) => word.toLowerCase());
const rowOf = (table, word) => (Object.hasOwn(table, word) ? Object.entries(table[word]) : []);

export class Ranking {
  // `tables` are the server's, and `sources` the English of each box.
  constructor(tables, sources, speakers) {
    Object.assign(this, { tables, sources: sources.map(wordsOf), usual: new Map() });
    const add = (word, score) => this.usual.set(word, (this.usual.get(word) ?? 0) + score);
    for (const name of ["team", "open"]) addShares(add, Object.entries(tables[name].words), WEIGHTS[name]);
    const english = [...this.sources.flat(), ...speakers.flatMap(wordsOf)];
    for (const word of new Set(lower(english))) add(word, WEIGHTS.chatEnglish);
    this.spellings = new Map(english.filter((word) => /.\p{Lu}/u.test(word)).map((word) => [word.toLowerCase(), word]));
  }

  // The rest of the word that `typed` ends in, or "". `others` are the texts of the other boxes.
  rest(position, typed, others) {
    const begun = typed.slice(-50).match(BEGUN)?.[0];
    if (!begun) return "";
    const prefix = begun.toLowerCase();
    const before = lower(wordsOf(typed.slice(0, -begun.length)));
    const scores = new Map();
    const add = (word, score) => word[0] === prefix[0] && scores.set(word, (scores.get(word) ?? 0) + score);
    for (const [word, score] of this.usual) add(word, score);
    this.#addFromWordBefore(add, before.at(-1) ?? "");
    this.#addFromEnglish(add, position, before);
    this.#addFromChat(add, [...others.map((text) => lower(wordsOf(text))), before], before.at(-1) ?? "");
    let best = "";
    for (let length = 1; length <= prefix.length; length++) {
      if (best) scores.set(best, scores.get(best) * PASSED_OVER);
      best = likeliest(scores, prefix.slice(0, length));
    }
    const spelt = this.spellings.get(best);
    if (spelt?.startsWith(begun)) return spelt.slice(begun.length);
    const rest = best.slice(prefix.length);
    return begun.length > 1 && begun !== prefix && begun === begun.toUpperCase() ? rest.toUpperCase() : rest;
  }

  #addFromWordBefore(add, word) {
    for (const name of ["team", "open"]) addShares(add, rowOf(this.tables[name].after, word), WEIGHTS[`${name}After`]);
  }

  // What is in the box already is less likely to come again.
  #addFromEnglish(add, position, before) {
    const english = lower(this.sources[position]);
    const share = 1 / Math.sqrt(english.length);
    const addNew = (word, score) => add(word, score * share * (before.includes(word) ? ALREADY_USED : 1));
    english.forEach((source, at) => {
      const nearness = 1 / (1 + Math.abs(at - before.length) / WORDS_TO_HALVE);
      addNew(source, WEIGHTS.copy * nearness * (english[at - 1] === before.at(-1) ? IN_THE_ENGLISH_ORDER : 1));
      for (const name of ["team", "open"]) {
        for (const [word, gain] of rowOf(this.tables[name].translations, source)) addNew(word, gain * nearness * WEIGHTS[`${name}Translation`]);
      }
    });
  }

  #addFromChat(add, boxes, last) {
    addShares(add, boxes.flat().map((word) => [word, 1]), WEIGHTS.chat, PRIOR_IN_CHAT);
    const following = boxes.flatMap((words) => words.filter((_, at) => at > 0 && words[at - 1] === last));
    addShares(add, following.map((word) => [word, 1]), WEIGHTS.chatAfter);
  }
}

// A longer rest saves more keys.
function likeliest(scores, prefix) {
  let [best, most] = ["", 0];
  for (const [word, score] of scores) {
    const worth = word.startsWith(prefix) ? score * Math.sqrt(word.length - prefix.length) : 0;
    if (worth > most) [best, most] = [word, worth];
  }
  return best;
}

function addShares(add, counts, weight, prior = PRIOR_COUNT) {
  const total = counts.reduce((sum, [, count]) => sum + count, prior);
  for (const [word, count] of counts) add(word, (weight * count) / total);
}
