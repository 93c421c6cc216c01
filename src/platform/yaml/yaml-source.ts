import {
  Composer,
  type Document,
  type ErrorCode,
  isMap,
  isNode,
  isScalar,
  Lexer,
  LineCounter,
  Parser,
  type Scalar,
  visit,
} from "yaml";
import { z } from "zod";
import { addNew } from "../collections.js";
import { RefusedError } from "../errors.js";
import { linesOf } from "../files/read-text.js";
import { LIMITS, over } from "../limits.js";

type Refuse = (offset: number, problem: string) => never;

const QUOTE_IT = 'If it is one value, put "straight quotes" round it.';
const LINE_UP = 'Check that it lines up with its neighbours, and has a space after its ":" or "-".';
const ADVICE: Partial<Record<ErrorCode, string>> = {
  TAB_AS_INDENT: "this line is indented with a tab, and others with spaces. Use spaces.",
  BAD_DQ_ESCAPE: "within double quotes, \\ starts an escape. Use 'single quotes', or / in a path.",
  BAD_SCALAR_START: `a value cannot start with this character. ${QUOTE_IT}`,
  BLOCK_AS_IMPLICIT_KEY: `there is a second ": " here, or the next line is indented too far. ${QUOTE_IT}`,
  MULTILINE_IMPLICIT_KEY: `this is not "key: value". ${LINE_UP}`,
  BAD_INDENT: `the indentation is wrong, or a bracket above is not closed. ${LINE_UP}`,
};
const CURLY = `YAML does not take curly quotes for quotes. ${QUOTE_IT}`;
const BULLET = 'a word processor has changed the "-" that starts a list entry. Type a plain hyphen.';
const STARTS_WITH_BULLET = /^\s*[–—•·] /;

/** Undoes what copying from a web page, a chat or a word processor does. Every line keeps its number. */
function asTyped(text: string): string {
  const lines = linesOf(text.replace(/[\u00a0\u2007\u202f]/g, " ").replaceAll("\u200b", "")).map((line) =>
    /^```\w*\s*$/.test(line) ? "" : line,
  );
  // Beside lines that are indented with spaces, a tab may stand for any depth.
  if (lines.some((line) => /^ +\S/.test(line))) return lines.join("\n");
  return lines
    .map((line) => line.replace(/^\t+/, (tabs) => "  ".repeat(tabs.length)).replace(/^( *)-\t/, "$1- "))
    .join("\n");
}

/** The parser is driven by hand, to stop at the limit of nesting. */
function compose(text: string, lines: LineCounter, refuse: Refuse): Document.Parsed[] {
  const parser = new Parser(lines.addNewLine);
  lines.addNewLine(0);
  function* tokens() {
    for (const lexeme of new Lexer().lex(text)) {
      for (const token of parser.next(lexeme)) {
        yield token;
        // Only the first fault is reported.
        if (token.type === "error") return;
      }
      if (parser.stack.length > LIMITS.nesting.most)
        refuse(parser.offset, `the YAML is nested ${over(LIMITS.nesting)}.`);
    }
    yield* parser.end();
  }
  // Every scalar stays a string, or the code 250.00 would become 250. The library's check of keys takes quadratic time.
  return [...new Composer({ schema: "failsafe", uniqueKeys: false }).compose(tokens(), true, text.length)];
}

/** Left in a value, curly quotes or a bullet would make a phrase that matches nothing. */
function mendScalar(scalar: Scalar, refuse: Refuse): void {
  const { type, value, range } = scalar;
  if (type !== "PLAIN" || typeof value !== "string") return;
  if (STARTS_WITH_BULLET.test(value)) refuse(range?.[0] ?? 0, BULLET);
  if (/^(?:[“„][^“”]*|‘[^’]*)$/.test(value)) refuse(range?.[0] ?? 0, CURLY);
  scalar.value = value.replace(/^[“„”]([^“”]*)[“”]$|^‘([^‘]*)’$/, "$1$2");
}

/** One YAML document, whose offsets `lines` knows. */
function parseYaml(written: string, lines: LineCounter, refuse: Refuse): Document.Parsed {
  const text = asTyped(written);
  const [document, ...others] = compose(text, lines, refuse);
  for (const { pos, code, message } of document.errors) {
    const line = text.split("\n")[lines.linePos(pos[0]).line - 1];
    if (STARTS_WITH_BULLET.test(line)) refuse(pos[0], BULLET);
    if (/[:[,-]\s*[“„‘]/.test(line)) refuse(pos[0], CURLY);
    refuse(pos[0], ADVICE[code] ?? `${message}. ${code === "UNEXPECTED_TOKEN" ? QUOTE_IT : LINE_UP}`);
  }
  const second = others.find(({ contents }) => !isScalar(contents) || contents.value);
  if (second) refuse(second.range[0], 'a second document starts at this "---". Give each a file of its own.');
  let aliases = 0;
  visit(document, {
    Scalar: (_, scalar) => mendScalar(scalar, refuse),
    Alias(_, { range }) {
      if (++aliases > LIMITS.yamlAliases.most) refuse(range?.[0] ?? 0, `the YAML is ${over(LIMITS.yamlAliases)}.`);
    },
    Map(_, { items }) {
      const keys = new Set<unknown>();
      for (const { key } of items) {
        if (isScalar(key) && !addNew(keys, key.value))
          refuse(key.range?.[0] ?? 0, `the key "${key.value}" is here twice. Is a "-" missing before a new entry?`);
      }
    },
  });
  return document;
}

// Schemas for the values of a YAML file. Every scalar arrives as a string.

export const text = z.string().trim().min(1, "must not be empty");

export const choice = <const Choices extends readonly string[]>(choices: Choices) =>
  z.preprocess(
    (value) => (typeof value === "string" ? value.trim().toLowerCase() : value),
    z.enum(choices, `must be one of: ${choices.join(", ")}`),
  );

/** One value may stand for a list of one. */
export const listOf = <Item extends z.ZodType>(item: Item) =>
  z.preprocess((value) => (Array.isArray(value) ? value : [value]), z.array(item).min(1, "must not be empty"));

export const yesOrNo = choice(["true", "false", "yes", "no"]).transform((word) => word === "true" || word === "yes");

export const count = z
  .string()
  .regex(/^[1-9]\d*$/, "must be a whole number from 1")
  .transform(Number);

export type Path = readonly PropertyKey[];

/** A user's YAML, which can say on which line any part of it stands. */
export interface YamlSource {
  data: unknown;
  refuse(path: Path, problem: string): never;
  check<Schema extends z.ZodType>(schema: Schema, value: unknown, path: Path): z.output<Schema>;
}

const PAGES = { protocol: "criteria", task: "tasks", experiment: "scoring" };

function hasTooManyValues(data: unknown): boolean {
  const values = [data];
  for (const value of values) {
    if (typeof value === "object" && value) for (const inner of Object.values(value)) values.push(inner);
    if (values.length > LIMITS.yamlValues.most) return true;
  }
  return false;
}

export function parseYamlSource(text: string, file: string, kind: keyof typeof PAGES): YamlSource {
  const lineCounter = new LineCounter();
  const refuseAt = (offset: number, problem: string): never => {
    throw new RefusedError(`${file}, line ${lineCounter.linePos(offset).line}: ${problem}`);
  };
  const document = parseYaml(text, lineCounter, refuseAt);

  function offsetOf(path: Path): number {
    if (path.length === 0) return 0;
    const parent = document.getIn(path.slice(0, -1), true);
    const node = isMap(parent)
      ? parent.items.find(({ key }) => isScalar(key) && key.value === path.at(-1))?.key
      : document.getIn(path, true);
    return isNode(node) && node.range ? node.range[0] : offsetOf(path.slice(0, -1));
  }

  const refuse = (path: Path, problem: string): never => refuseAt(offsetOf(path), problem);

  function check<Schema extends z.ZodType>(schema: Schema, value: unknown, path: Path): z.output<Schema> {
    const result = schema.safeParse(value, { reportInput: true });
    if (result.success) return result.data;
    const { issues } = result.error;
    // A misspelt key also shows as a missing one; the spelling is the cause.
    const issue = issues.find(({ code }) => code === "unrecognized_keys") ?? issues[0];
    const place = [...path, ...issue.path];
    if (issue.code === "unrecognized_keys") {
      refuse(
        [...place, issue.keys[0]],
        `"${issue.keys[0]}" means nothing here. See docs/reference/${PAGES[kind]}.md for the keys.`,
      );
    }
    const key = String(place.findLast((part) => typeof part === "string") ?? `the ${kind}`);
    return refuse(place, issue.input === undefined ? `${key} is missing.` : `${key}: ${issue.message}.`);
  }

  let data: unknown;
  try {
    // An alias is the same object again, so even a bomb costs nothing until it is walked.
    data = document.toJS({ maxAliasCount: -1 });
  } catch (error) {
    refuse([], (error as Error).message);
  }
  if (hasTooManyValues(data)) refuse([], `with its aliases spelt out, the YAML is ${over(LIMITS.yamlValues)}.`);
  return { data, refuse, check };
}
