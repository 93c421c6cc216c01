import { cached } from "../platform/collections.js";
import type { Span } from "./span.js";

// Text is spelled as one character for each word or piece, so that a pattern over words is a regular expression,
// which V8 compiles to machine code. docs/reference/relations.md explains how patterns are written.

const ELEMENT = /<(\w+)>|"([^"]+)"|(\w+)=\(|\{[\d,]+\}|([a-z]+)|\(\?<?[=!]|\[\^?|\S|\s+/g;

/** The characters that spell a class's words. A word that a pattern names itself is a class too, in quotes. */
type SymbolsOf = (className: string) => string | undefined;

/** Above Latin-1, no character means anything in a regular expression. */
export const symbolAt = (position: number): string => String.fromCharCode(0x100 + position);

export const classOfLiteral = (word: string): string => `"${word}"`;

/** The words and marks that a pattern names itself. */
export function literalsIn(pattern: string): string[] {
  return [...pattern.matchAll(ELEMENT)].flatMap(([, , quoted, , bare]) => quoted ?? bare ?? []);
}

/** The source of a pattern's regular expression. `parts` holds those of the patterns that it may refer to by name. */
function compilePattern(pattern: string, symbolsOf: SymbolsOf, parts?: ReadonlyMap<string, string>): string {
  let inSet = false;
  return pattern.replace(ELEMENT, (element, reference?: string, quoted?: string, group?: string, bare?: string) => {
    if (group) return `(?<${group}>`;
    if (element === "(") return "(?:";
    if (element[0] === "[" || element === "]") inSet = element !== "]";
    const literal = quoted ?? bare;
    const className = literal ? classOfLiteral(literal) : reference;
    if (!className) return element.trim();
    if (!inSet && parts?.has(className)) return `(?:${parts.get(className)})`;
    const symbols = symbolsOf(className);
    if (!symbols) throw new Error(`The pattern ${pattern} refers to ${element}, which is not defined.`);
    return inSet ? symbols : `[${symbols}]`;
  });
}

export interface PatternRow {
  name: string;
  scope: string;
  pattern: string;
}

export interface Patterns {
  /** In the table's order, without the parts. `source` is a regular expression over symbols. */
  rules: { name: string; scope: string; source: string }[];
  /** The source of a row whose scope is "part", which later rows and the code use by name. */
  part(name: string): string;
}

/** Compiles a table of patterns. */
export function compilePatterns(rows: PatternRow[], symbolsOf: SymbolsOf): Patterns {
  const parts = new Map<string, string>();
  const rules: Patterns["rules"] = [];
  for (const { name, scope, pattern } of rows) {
    const source = compilePattern(pattern, symbolsOf, parts);
    if (scope === "part") parts.set(name, source);
    else if (new RegExp(source).test("")) throw new Error(`A pattern for ${name} can match no words at all.`);
    else rules.push({ name, scope, source });
  }
  const part = (name: string): string => {
    const source = parts.get(name);
    if (!source) throw new Error(`The patterns lack the part ${name}.`);
    return source;
  };
  return { rules, part };
}

export interface RowMatch {
  name: string;
  scope: string;
  /** Positions among the symbols, end exclusive. */
  from: number;
  to: number;
}

/** Finds matches that do not overlap, from left to right. At each place, the first of the rows that matches wins. */
export function createRowMatcher(rules: Patterns["rules"]): (symbols: string) => RowMatch[] {
  // One expression a row is several times faster than their union, which is too large for V8 to optimise.
  const rows = rules.map(({ name, scope, source }) => ({
    name,
    scope,
    pattern: new RegExp(source, "g"),
    from: 0,
    to: 0,
  }));
  return (symbols) => {
    const found: RowMatch[] = [];
    for (const row of rows) row.from = -1;
    for (let at = 0; ; ) {
      let first = rows[0];
      for (const row of rows) {
        if (row.from < at) {
          row.pattern.lastIndex = at;
          row.from = row.pattern.exec(symbols)?.index ?? symbols.length;
          row.to = row.pattern.lastIndex;
        }
        if (row.from < first.from) first = row;
      }
      const { name, scope, from, to } = first;
      if (from === symbols.length) return found;
      found.push({ name, scope, from, to });
      at = to;
    }
  };
}

/** A stretch of text that patterns know by its role, as in `between? amount (to|and) amount`. */
interface Piece extends Span {
  role: string;
}

const roleSymbols = new Map<string, string>();
const rolePatterns = new Map<string, RegExp>();

const symbolOf = (role: string): string => cached(roleSymbols, role, () => symbolAt(roleSymbols.size));

function regExpOf(pattern: string): RegExp {
  const symbolsOf = (quoted: string) => symbolOf(quoted.slice(1, -1));
  return cached(rolePatterns, pattern, () => new RegExp(compilePattern(pattern, symbolsOf), "g"));
}

function spell(pieces: readonly Piece[]): string {
  let spelling = "";
  for (const { role } of pieces) spelling += symbolOf(role);
  return spelling;
}

export const holds = (pieces: readonly Piece[], pattern: string): boolean =>
  spell(pieces).search(regExpOf(pattern)) >= 0;

/** Replaces each match with what `build` makes of it: one piece over its span, a list, or for undefined itself. */
export function rewrite<Item extends Piece>(
  pieces: readonly Item[],
  pattern: string,
  build: (match: Item[]) => NoInfer<Omit<Item, keyof Span> | Item[] | undefined>,
): Item[] {
  if (!holds(pieces, pattern)) return pieces.slice();
  const result: Item[] = [];
  let done = 0;
  for (const { index, 0: matched } of spell(pieces).matchAll(regExpOf(pattern))) {
    const match = pieces.slice(index, index + matched.length);
    const built = build(match) ?? match;
    const span = { start: match[0].start, end: match[match.length - 1].end };
    result.push(...pieces.slice(done, index), ...(Array.isArray(built) ? built : [{ ...built, ...span } as Item]));
    done = index + matched.length;
  }
  return [...result, ...pieces.slice(done)];
}

export const having = <Item extends Piece>(pieces: readonly Item[], ...roles: string[]): Item[] =>
  pieces.filter(({ role }) => roles.includes(role));
