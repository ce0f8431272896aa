// The direction of a text that may mix English with a right-to-left language.

const WORD = /\p{L}[\p{L}\p{M}]*/gu;
const RIGHT_TO_LEFT = /^[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]/;

// "auto" goes by the first letter, and an Urdu sentence often begins with a name or an English word.
export function directionOf(text) {
  const words = text.match(WORD) ?? [];
  const count = words.filter((word) => RIGHT_TO_LEFT.test(word)).length;
  return count > 0 && 3 * count >= words.length ? "rtl" : "auto";
}

export const withText = (node, text) => Object.assign(node, { textContent: text, dir: directionOf(text) });
