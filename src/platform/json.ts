import { UnreadableError } from "./errors.js";
import { LIMITS, over } from "./limits.js";

const [QUOTE, BACKSLASH, OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] = Buffer.from('"\\[]{}');

/** Most lines have too few brackets to pass any limit, and the engine counts those far faster than a loop does. */
function hasManyBrackets(text: string): boolean {
  let left = LIMITS.nesting.most;
  for (const bracket of "{[") {
    for (let at = text.indexOf(bracket); at >= 0 && left >= 0; at = text.indexOf(bracket, at + 1)) left--;
  }
  return left < 0;
}

/** The limit that a JSON text passes, found before parsing would take many times its size in memory. */
function findExcess(text: string): string | undefined {
  if (!hasManyBrackets(text)) return undefined;
  let [depth, count, isInString] = [0, 0, false];
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code === QUOTE) isInString = !isInString;
    else if (isInString) at += code === BACKSLASH ? 1 : 0;
    else if (code === CLOSE_LIST || code === CLOSE_OBJECT) depth--;
    else if (code === OPEN_LIST || code === OPEN_OBJECT) {
      if (++depth > LIMITS.nesting.most) return `the JSON is nested ${over(LIMITS.nesting)}`;
      if (++count > LIMITS.jsonContainers.most) return `the JSON is ${over(LIMITS.jsonContainers)}`;
    }
  }
  return undefined;
}

/** Parses a user's JSON within the limits. The refusal gives the line, where the parser does, and quotes nothing. */
export function parseJson(text: string, file: string, malformed = "the JSON is not well formed"): unknown {
  const excess = findExcess(text);
  if (excess) throw new UnreadableError(file, excess);
  try {
    return JSON.parse(text.startsWith("\ufeff") ? text.slice(1) : text);
  } catch (error) {
    const position = /at position (\d+)/.exec(String(error))?.[1];
    const line = position === undefined ? undefined : text.slice(0, Number(position)).split("\n").length;
    throw new UnreadableError(file, malformed, line);
  }
}

/** Undefined for any text that is not a JSON object within the limits. */
export function parseObject(text: string): Record<string, unknown> | undefined {
  try {
    return text.startsWith("{") ? (parseJson(text, "") as Record<string, unknown>) : undefined;
  } catch {
    return undefined;
  }
}

export const jsonLines = (rows: readonly object[]): string => rows.map((row) => `${JSON.stringify(row)}\n`).join("");

/** The text of a JSON file that people read too. */
export const jsonFile = (value: object): string => `${JSON.stringify(value, null, 2)}\n`;

/** The object or array that a text is, with nothing around it. */
export function wholeJson(text: string): object | undefined {
  try {
    return /^\s*[{[]/.test(text) ? JSON.parse(text) : undefined;
  } catch {
    return undefined;
  }
}
