import { wholeJson } from "../../platform/json.js";

/** The fields of a reply's object, under lower-case keys. Any other value has none. */
export function fieldsOf(value: unknown): Record<string, unknown> {
  if (typeof value !== "object" || value === null) return {};
  return Object.fromEntries(Object.entries(value).map(([key, field]) => [key.toLowerCase(), field]));
}

/** The JSON Schema of an object, as strict endpoints want it: every property is required, and no other allowed. */
export const objectSchema = (properties: object) => ({
  type: "object",
  properties,
  required: Object.keys(properties),
  additionalProperties: false,
});

/** The answer that a reply gives, however often. Of two that differ one is a draft, and nothing says which. */
export function soleAnswer<Answer>(answers: readonly Answer[]): Answer | undefined {
  return new Set(answers.map((answer) => JSON.stringify(answer))).size === 1 ? answers[0] : undefined;
}

/** Where the bracket at `start` is closed, or -1. */
function closingBracket(text: string, start: number): number {
  let depth = 0;
  let inString = false;
  for (let at = start; at < text.length; at++) {
    const character = text[at];
    if (inString && character === "\\") at++;
    else if (character === '"') inString = !inString;
    else if (!inString && "{[".includes(character)) depth++;
    else if (!inString && "}]".includes(character) && --depth === 0) return at;
  }
  return -1;
}

/** The outermost bracketed parts of a text, and the text before, between and after them. Undefined if one is left open. */
export function splitAtBrackets(text: string): { bracketed: string[]; between: string[] } | undefined {
  const bracketed: string[] = [];
  const between: string[] = [];
  // An interval such as "[6.5, 9.5)" opens nothing.
  const opening = /\{|\[(?![^[\]{}()"\n]{1,40}\))/g;
  let from = 0;
  for (let match = opening.exec(text); match; match = opening.exec(text)) {
    const end = closingBracket(text, match.index);
    if (end < 0) return undefined;
    between.push(text.slice(from, match.index));
    bracketed.push(text.slice(match.index, end + 1));
    from = opening.lastIndex = end + 1;
  }
  return { bracketed, between: [...between, text.slice(from)] };
}

/**
 * The outermost JSON objects and arrays in a reply, in order, wherever they stand among fences and prose.
 * Nothing is taken from a reply with a value that is broken or cut off, since a part would pass for the whole.
 */
export function findJson(reply: string): unknown[] {
  const parts = splitAtBrackets(reply)?.bracketed ?? [];
  const values = parts.map(wholeJson);
  const isBroken = parts.some((part, at) => !values[at] && /\{\s*["']?\w+["']?\s*:/.test(part));
  return isBroken ? [] : values.filter(Boolean);
}
