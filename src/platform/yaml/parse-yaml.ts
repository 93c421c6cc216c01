import {
  Composer,
  type Document,
  type ErrorCode,
  isScalar,
  Lexer,
  type LineCounter,
  Parser,
  type Scalar,
  visit,
} from "yaml";
import { addNew } from "../collections.js";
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
export function parseYaml(written: string, lines: LineCounter, refuse: Refuse): Document.Parsed {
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
