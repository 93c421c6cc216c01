import type { Concept } from "../../../../ontology/concept.js";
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
  /** As written, where the lexer made the piece. */
  words?: string;
  /** Any of these. */
  concepts?: Concept[];
  except?: Concept[];
  /** Words that a note must have beside the concept. */
  near?: string[];
  /** It is written "acute bronchitis", where the concept is bronchitis of any age. */
  isAcute?: boolean;
  amount?: Amount;
  limits?: Limits;
  /** The words say that the amount is an age. */
  isAge?: boolean;
  window?: Duration;
  rule?: WrittenRule;
}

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
