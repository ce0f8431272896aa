// Runs after the page's completion_ranking.js, as one module.

const [EPOCHS, RATE, SHORTEST] = [6, 0.25, 3]; // a shorter word has hardly a key to save
const names = new Map();
const examples = [];

// Keeps the clues at the first letter of each of a chat's words, packed as numbers.
globalThis.collect = ({ tables, sources, speakers, texts }) => {
  const ranking = new Ranking(tables, sources, speakers);
  const indexOf = (name) => names.get(name) ?? names.set(name, names.size).size - 1;
  texts.forEach((text, position) => {
    for (const { 0: typed, index } of text.matchAll(WORD)) {
      if (typed.length < SHORTEST) continue;
      const clues = ranking.clues(position, text.slice(0, index), typed[0], texts.slice(0, position)).filter(([word]) => word.length >= SHORTEST);
      const isRight = Uint8Array.from(clues, ([word]) => word === typed.toLowerCase());
      if (!isRight.includes(1)) continue;
      const [rows, columns, values] = [[], [], []];
      clues.forEach(([, features], row) => {
        for (const name in features) {
          if (!features[name]) continue;
          rows.push(row);
          columns.push(indexOf(name));
          values.push(features[name]);
        }
      });
      examples.push({ isRight, rows: new Uint16Array(rows), columns: new Uint8Array(columns), values: new Float32Array(values) });
    }
  });
};

// The weights that make the typed words likeliest, by AdaGrad from zero. It returns the last epoch's mean.
globalThis.fit = () => {
  const zeros = () => new Float64Array(names.size);
  const [weights, squares, mean] = [zeros(), zeros().fill(1), zeros()];
  const order = examples.map((example, at) => [(at * 0.618034) % 1, example]).sort(([a], [b]) => a - b);
  for (let epoch = 1; epoch <= EPOCHS; epoch++) {
    for (const [, example] of order) {
      gradientOf(example, weights).forEach((slope, at) => {
        squares[at] += slope ** 2;
        weights[at] += (RATE * slope) / Math.sqrt(squares[at]);
        if (epoch === EPOCHS) mean[at] += weights[at] / order.length;
      });
    }
  }
  return Object.fromEntries([...names].map(([name, at]) => [name, Number(mean[at].toFixed(2))]));
};

function gradientOf({ isRight, rows, columns, values }, weights) {
  const scores = new Float64Array(isRight.length);
  for (let at = 0; at < rows.length; at++) scores[rows[at]] += weights[columns[at]] * values[at];
  let [all, right] = [0, 0];
  for (let row = 0; row < scores.length; row++) {
    scores[row] = Math.exp(scores[row]);
    all += scores[row];
    right += scores[row] * isRight[row];
  }
  for (let row = 0; row < scores.length; row++) scores[row] *= isRight[row] / right - 1 / all;
  const gradient = new Float64Array(weights.length);
  for (let at = 0; at < rows.length; at++) gradient[columns[at]] += scores[rows[at]] * values[at];
  return gradient;
}
