import type { Concept } from "../../../../ontology/concept.js";
import { cached } from "../../../../platform/collections.js";
import type { Duration, TimeUnit } from "../../../../text/day.js";
import type { Span } from "../../../../text/span.js";

/** A rule as a protocol's YAML holds it. */
export type WrittenRule = Record<string, unknown>;

export type Kind = "inclusion" | "exclusion";

export interface Amount {
  value: number;
  unit?: string;
  time?: TimeUnit;
}

export type Limits = Partial<Record<"min" | "max" | "above" | "below", Amount>>;

/** A stretch of a criterion, with its role: one of ontology/rules/criteria.tsv, or one that the grammar gives. */
export interface Piece extends Span {
  role: string;
  /** Any of these. */
  concepts?: Concept[];
  except?: Concept[];
  amount?: Amount;
  limits?: Limits;
  /** The words say that the amount is an age. */
  isAge?: boolean;
  window?: Duration;
  rule?: WrittenRule;
}

const FIRST_SYMBOL = 0x4e00;
const symbols = new Map<string, string>();
const patterns = new Map<string, RegExp>();

function symbolOf(role: string): string {
  return cached(symbols, role, () => String.fromCharCode(FIRST_SYMBOL + symbols.size));
}

/** A pattern is a regular expression over roles, such as `between? amount (to|and) amount`. */
function regExpOf(pattern: string): RegExp {
  return cached(patterns, pattern, () => new RegExp(pattern.replace(/[a-z]+/g, symbolOf).replaceAll(" ", ""), "g"));
}

function spell(pieces: readonly Piece[]): string {
  let spelling = "";
  for (const { role } of pieces) spelling += symbolOf(role);
  return spelling;
}

export const holds = (pieces: readonly Piece[], pattern: string): boolean =>
  spell(pieces).search(regExpOf(pattern)) >= 0;

/** Replaces each match with what `build` makes of it: one piece over its span, a list, or for undefined itself. */
export function rewrite(
  pieces: readonly Piece[],
  pattern: string,
  build: (match: Piece[]) => Omit<Piece, keyof Span> | Piece[] | undefined,
): Piece[] {
  if (!holds(pieces, pattern)) return pieces.slice();
  const result: Piece[] = [];
  let done = 0;
  for (const { index, 0: matched } of spell(pieces).matchAll(regExpOf(pattern))) {
    const match = pieces.slice(index, index + matched.length);
    const built = build(match) ?? match;
    const span = { start: match[0].start, end: match[match.length - 1].end };
    result.push(...pieces.slice(done, index), ...(Array.isArray(built) ? built : [{ ...built, ...span }]));
    done = index + matched.length;
  }
  return [...result, ...pieces.slice(done)];
}

export const having = (pieces: readonly Piece[], ...roles: string[]): Piece[] =>
  pieces.filter(({ role }) => roles.includes(role));

export const conceptsOf = (pieces: readonly Piece[]): Concept[] => [
  ...new Set(pieces.flatMap(({ concepts = [] }) => concepts)),
];

/** Undefined if any part is, since a rule with a part missing means something else. */
export function joinRules(join: "any" | "all", parts: readonly (WrittenRule | undefined)[]): WrittenRule | undefined {
  if (parts.length === 0 || parts.includes(undefined)) return undefined;
  const flat: WrittenRule[] = parts.flatMap(
    (part) => (part?.[join] as WrittenRule[] | undefined) ?? [part as WrittenRule],
  );
  const distinct = [...new Map(flat.map((part) => [JSON.stringify(part), part])).values()];
  return distinct.length === 1 ? distinct[0] : { [join]: distinct };
}
