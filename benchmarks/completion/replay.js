// Runs after the page's completion_ranking.js, as one module.

// Returns the keys pressed, the keys if each space were typed too, and the milliseconds taken.
globalThis.replay = ({ tables, sources, speakers, texts }) => {
  const ranking = new Ranking(tables, sources, speakers);
  let [keys, spaces] = [0, 0];
  const began = performance.now();
  texts.forEach((text, position) => {
    for (let at = 0; at < text.length; keys++) {
      const rest = ranking.rest(position, text.slice(0, at), texts.slice(0, position));
      const [next, afterNext = ""] = text.slice(at + rest.length);
      const isRight = rest !== "" && text.startsWith(rest, at) && (!next || next === " " || CLOSES_WORD.test(next));
      // A space that stands before punctuation has to be typed, or the mark would replace it.
      const bringsSpace = isRight && next === " " && !CLOSES_WORD.test(afterNext);
      at += isRight ? rest.length + Number(bringsSpace) : 1;
      spaces += Number(bringsSpace);
    }
  });
  return [keys, keys + spaces, performance.now() - began];
};
