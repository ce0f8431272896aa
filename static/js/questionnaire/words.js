// A summary as the words that a span may begin and end with. Punctuation and emoji count as words.

const segmenters = Object.fromEntries(
  ["grapheme", "word", "sentence"].map((granularity) => [granularity, new Intl.Segmenter(undefined, { granularity })]),
);
const startsOf = (granularity, text) => Array.from(segmenters[granularity].segment(text), ({ index }) => index);
const known = new WeakMap();

// Each has `start` and `end` in code points, as the server counts them, and says if it `beginsSentence`.
export function wordsOf(candidate) {
  if (!known.has(candidate)) known.set(candidate, split(candidate.text));
  return known.get(candidate);
}

export const quoted = (text, { start, end }) => `“${[...text].slice(start, end).join("")}”`;
export const overlap = (one, other) => one.start < other.end && other.start < one.end;

function split(text) {
  const [clusters, sentences] = ["grapheme", "sentence"].map((granularity) => new Set(startsOf(granularity, text)));
  // A dictionary may end a word inside a cluster, and no span may.
  const starts = startsOf("word", text).filter((start) => clusters.has(start));
  const words = [];
  let end = 0;
  for (const [at, index] of starts.entries()) {
    const [word, start] = [text.slice(index, starts[at + 1]), end];
    end += [...word].length;
    if (word.trim()) words.push({ start, end, beginsSentence: sentences.has(index) });
  }
  return words;
}
