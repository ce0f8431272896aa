// Which word a translator has most likely begun. It has no DOM, so the benchmarks run it too.
//
// Each reason to expect a word is a clue, with a few named features. A clue scores the exponential of
// their weighted sum, and a word scores the sum of its clues.

// As in corpora/codemix/completion/counts.py.
const WORD = /\p{L}[\p{L}\p{M}]*(?:['’]\p{L}+)?/gu;
const BEGUN = /(?<![\p{L}\p{M}\p{N}'’])\p{L}[\p{L}\p{M}]*(?:['’]\p{L}*)?$/u;
export const CLOSES_WORD = /^[\p{Sentence_Terminal},،]$/u;
// From `python -m benchmarks.completion.fit_weights`, on Hinglish-TOP. Fit again after changing a feature.
// Its queries form no chats, so chat, chatCount, chatAfter, teamCount and used are from a fit to CMU Hinglish DoG.
const WEIGHTS = {
  ...{ team: -0.91, teamCount: 0.93, teamTotal: -0.64, teamAfter: 1.24, teamAfterCount: 1.25, teamAfterTotal: -0.89 },
  ...{ open: -0.43, openCount: 0.46, openTotal: -0.65, openAfter: 0.85, openAfterCount: 0.88, openAfterTotal: -1 },
  ...{ afterRare: -0.61, afterRareCount: 1.76, afterRareTotal: -0.75 },
  ...{ ahead: 0.03, behind: -0.12, done: -1.57 },
  ...{ copy: -0.03, copyTurns: -0.21, copyKept: 2.11, copyLength: 0.84, copiedShare: 0.75, copyInOpen: -1.75, copyOpenKept: 2.55 },
  ...{ spent: -5.05, bothCapital: 4.11, inOrder: 2.8, inOrderTurns: -0.34, inOrderKept: 1.05, stem: -0.88, stemIsKnown: 0.95 },
  ...{ teamTranslation: 0.12, teamTurns: 0.46, openTranslation: 1.57, gain: 1.91, used: -0.38, pairs: 0.85 },
  ...{ chatEnglish: -8.38, chat: 0.35, chatCount: 1.54, chatTotal: -0.63, chatCopied: -4.21 },
  ...{ chatAfter: 1.03, chatAfterCount: 1.62, chatAfterTotal: -0.34 },
};
const PASSED_OVER = 0.3; // for a word that was offered and typed past, which stays if it is far the likeliest
const LENGTH_POWER = 0.25; // a longer rest saves more keys
const [PRIOR_COUNT, PRIOR_IN_CHAT] = [5, 50]; // they keep a word that was seen once from seeming certain
const RARE_USES = 3;
const TABLES = ["team", "open"];

const { log, log1p, max } = Math;
const wordsOf = (text) => text.match(WORD) ?? [];
const lower = (words) => words.map((word) => word.toLowerCase());
const cell = (table, word, otherwise) => (table && Object.hasOwn(table, word) ? table[word] : otherwise);

export class Ranking {
  // `tables` are the server's, and `sources` the English of each box.
  constructor(tables, sources, speakers) {
    Object.assign(this, { tables, sources: sources.map(wordsOf), usual: new Map() });
    const english = [...this.sources.flat(), ...speakers.flatMap(wordsOf)];
    this.english = new Set(lower(english));
    this.spellings = new Map(english.filter((word) => /.\p{Lu}/u.test(word)).map((word) => [word.toLowerCase(), word]));
    // A rare word has few pairs of its own, so it borrows those of all rare words. Most are nouns and names.
    const rare = Object.entries(tables.team.after).filter(([word]) => this.#isRare(word));
    this.afterRare = tally(rare.flatMap(([, row]) => Object.keys(row)));
  }

  // The rest of the word that `typed` ends in, or "". `others` are the texts of the other boxes.
  rest(position, typed, others) {
    const begun = typed.slice(-50).match(BEGUN)?.[0];
    if (!begun) return "";
    const prefix = begun.toLowerCase();
    const scores = new Map();
    for (const [word, features] of this.clues(position, typed.slice(0, -begun.length), begun, others)) {
      scores.set(word, (scores.get(word) ?? 0) + scoreOf(features));
    }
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

  // [word, features] for the words with the same first letter as `begun`. `text` is what stands before it.
  clues(position, text, begun, others) {
    const before = lower(wordsOf(text));
    const isCapital = before.length > 0 && /^\p{Lu}/u.test(begun) && text !== text.toUpperCase();
    const place = { letter: begun.toLowerCase()[0], before, last: before.at(-1) ?? "", isCapital };
    return [...this.#fromCounts(place), ...this.#fromEnglish(this.sources[position], place), ...this.#fromChat(others, place)];
  }

  *#fromCounts({ letter, last }) {
    if (!this.usual.has(letter)) this.usual.set(letter, TABLES.flatMap((name) => shares(name, this.tables[name].words, letter)));
    yield* this.usual.get(letter);
    for (const name of TABLES) yield* shares(`${name}After`, cell(this.tables[name].after, last, {}), letter);
    if (this.#isRare(last)) yield* shares("afterRare", this.afterRare, letter);
  }

  // Each English word of the turn may be copied, lose its ending, or be translated.
  *#fromEnglish(written, { letter, before, last, isCapital }) {
    const english = lower(written);
    const [inEnglish, inBox] = [tally(english), tally(before)];
    const copiedShare = (before.filter((word) => word in inEnglish).length + 0.3) / (before.length + 1);
    const afterLast = cell(this.tables.team.after, last, {});
    for (const [at, source] of english.entries()) {
      const [team, open] = TABLES.map((name) => cell(this.tables[name].translations, source, {}));
      const turns = log1p(cell(this.tables.team.turns, source, 0));
      const shared = {
        ahead: log1p(max(0, at - before.length)),
        behind: log1p(max(0, before.length - at)),
        // How surely the box has a word for it already.
        done: source in inBox ? 1 : max(0, ...[team, open].flatMap(Object.entries).map(([word, gain]) => (word in inBox ? gain : 0))),
      };
      if (source[0] === letter) {
        const kept = cell(team, source, 0);
        yield [source, {
          ...{ ...shared, copy: 1, copyTurns: turns, copyKept: kept, copyLength: log(source.length), copiedShare },
          ...{ copyInOpen: Object.keys(open).length > 0, copyOpenKept: cell(open, source, 0) },
          ...{ spent: inBox[source] >= inEnglish[source], bothCapital: isCapital && written[at] !== source },
        }];
        if ((english[at - 1] ?? "") === last) yield [source, { inOrder: 1, inOrderTurns: turns, inOrderKept: kept, copiedShare }];
        const isKnown = (word) => TABLES.some((name) => Object.hasOwn(this.tables[name].words, word));
        for (const stem of stemsOf(source, isKnown)) yield [stem, { ...shared, stem: 1, copyTurns: turns, stemIsKnown: isKnown(stem) }];
      }
      for (const [row, features] of [[team, { teamTranslation: 1, teamTurns: turns }], [open, { openTranslation: 1 }]]) {
        for (const [word, gain] of Object.entries(row)) {
          if (word[0] !== letter || word === source) continue;
          yield [word, { ...shared, ...features, gain: log(gain), used: word in inBox, pairs: log1p(cell(afterLast, word, 0)) }];
        }
      }
    }
  }

  *#fromChat(others, { letter, before, last }) {
    for (const word of this.english) if (word[0] === letter) yield [word, { chatEnglish: 1 }];
    const boxes = [...others.map((text) => lower(wordsOf(text))), before];
    for (const [word, features] of shares("chat", tally(boxes.flat()), letter, PRIOR_IN_CHAT)) {
      yield [word, { ...features, chatCopied: this.english.has(word) }];
    }
    const following = boxes.flatMap((words) => words.filter((_, at) => (words[at - 1] ?? "") === last));
    yield* shares("chatAfter", tally(following), letter);
  }

  #isRare(word) {
    return word !== "" && cell(this.tables.team.words, word, 0) <= RARE_USES;
  }
}

function scoreOf(features) {
  let total = 0;
  for (const name in features) total += WEIGHTS[name] * features[name];
  return Math.exp(total);
}

function likeliest(scores, prefix) {
  let [best, most] = ["", 0];
  for (const [word, score] of scores) {
    const worth = word.startsWith(prefix) ? score * (word.length - prefix.length) ** LENGTH_POWER : 0;
    if (worth > most) [best, most] = [word, worth];
  }
  return best;
}

// A clue for each word of a table of counts that starts with `letter`.
function shares(name, counts, letter, prior = PRIOR_COUNT) {
  const total = log(Object.values(counts).reduce((sum, count) => sum + count, prior));
  const words = Object.keys(counts).filter((word) => word[0] === letter);
  return words.map((word) => [word, { [name]: 1, [`${name}Count`]: log(counts[word]), [`${name}Total`]: total }]);
}

// Hinglish takes an English verb or noun without its ending, as in "watch kiya".
function stemsOf(word, isKnown) {
  const [, stem, ending] = word.match(/^(.{3,}?)(ing|ed|['’]s|(?<!s)s)$/u) ?? [];
  if (!stem) return [];
  if (ending.endsWith("s")) return [stem];
  if (/([^lsf])\1$/u.test(stem)) return [stem.slice(0, -1)];
  return [isKnown(`${stem}e`) ? `${stem}e` : stem];
}

function tally(words) {
  const counts = Object.create(null);
  for (const word of words) counts[word] = (counts[word] ?? 0) + 1;
  return counts;
}
