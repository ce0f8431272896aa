// Finds where a summary's words occur in a source. Runs are matched greedily, longest first from
// each word, and a run of only function words is left out unless it is long.

const WORD = /[\p{L}\p{N}][\p{L}\p{N}\p{M}\u200c\u200d]*(?:['’]\p{L}+)?|\p{RGI_Emoji}/gv;
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u;
// Three letters or more, two Han characters, a digit or an emoji.
const SUBSTANTIAL = /.{3}|\p{sc=Han}.|\p{N}|\p{Emoji}/u;
// In other languages they are told by their frequency, which a short source does not show.
const FUNCTION_WORDS = new Set(
  `the and for are was were has had have his her him she they them their its that this these those with from but not
  you your who which what when will would can could been into than then there also about
  hai hain aur mein nahi tha thi kya में हैं नहीं लिए`.split(/\s+/),
);
const LONG_RUN = 3;
const PLACES_PER_RUN = 5;
const NEARBY_WORDS = 25;

const segmenter = new Intl.Segmenter(undefined, { granularity: "word" });

export class SourceIndex {
  // `blocks` are the source's paragraphs or turns.
  constructor(blocks) {
    this.words = blocks.flatMap((text, block) => wordsIn(text, block));
    this.places = Map.groupBy(this.words.keys(), (place) => this.words[place].key);
  }

  // In the source's order. Each has its `block`, UTF-16 offsets `start` and `end`, and a `length` in words.
  matches(summary) {
    const keys = wordsIn(summary).map((word) => word.key);
    const telling = new Set(keys.filter((key) => this.#isTelling(key)));
    const runs = [];
    for (let at = 0; at < keys.length; ) {
      const { length, places } = this.#longestRun(keys, at);
      const isShown = length >= LONG_RUN || keys.slice(at, at + length).some((key) => telling.has(key));
      if (isShown) runs.push(...this.#likeliest(places, telling).map((first) => ({ first, last: first + length - 1 })));
      at += isShown ? length : 1;
    }
    return merged(runs).map(({ first, last }) => {
      const { block, start } = this.words[first];
      return { block, start, end: this.words[last].end, length: last - first + 1 };
    });
  }

  #isTelling(key) {
    const isFrequent = this.places.get(key)?.length > 5 + this.words.length / 250;
    return SUBSTANTIAL.test(key) && !FUNCTION_WORDS.has(key) && !isFrequent;
  }

  #longestRun(keys, at) {
    let [length, places] = [0, []];
    for (let going = this.places.get(keys[at]) ?? []; going.length > 0; ) {
      [length, places] = [length + 1, going];
      going = places.filter((place) => {
        const next = this.words[place + length];
        return next?.block === this.words[place].block && next.key === keys[at + length];
      });
    }
    return { length, places };
  }

  // The places with most of the summary's other words around them.
  #likeliest(places, telling) {
    if (places.length <= PLACES_PER_RUN) return places;
    const around = (place) => this.words.slice(Math.max(place - NEARBY_WORDS, 0), place + NEARBY_WORDS);
    const scored = places.slice(0, 500).map((place) => [around(place).filter(({ key }) => telling.has(key)).length, place]);
    return scored.sort((one, other) => other[0] - one[0]).slice(0, PLACES_PER_RUN).map(([, place]) => place);
  }
}

// The segmenter is several times slower than a pattern, so it gets only scripts without spaces.
function wordsIn(text, block) {
  const words = [];
  function add(word, start) {
    words.push({ key: word.normalize("NFKC").toLowerCase().replace(/['’]s$/, "").replace("’", "'"), block, start, end: start + word.length });
  }
  for (const { 0: run, index } of text.matchAll(WORD)) {
    if (!UNSPACED.test(run)) add(run, index);
    else for (const part of segmenter.segment(run)) add(part.segment, index + part.index);
  }
  return words;
}

function merged(runs) {
  const kept = [];
  for (const run of runs.sort((one, other) => one.first - other.first)) {
    const previous = kept.at(-1);
    if (previous?.last >= run.first) previous.last = Math.max(previous.last, run.last);
    else kept.push(run);
  }
  return kept;
}
