import { splitCell } from "../../../../platform/tables/read-data-table.js";
import { readRules } from "../../../../text/load-phrase-table.js";
import { having, holds } from "../../../../text/patterns.js";
import { compileStatement } from "./compile-statement.js";
import type { Vocabulary } from "./create-vocabulary.js";
import { conceptsOf, type Kind, type Piece, type WrittenRule } from "./piece.js";

const QUALIFIERS = readRules<"words" | "of" | "says" | "unless" | "usual">("criteria-qualifiers.tsv");

const WORD = "(limiter|unknown|qualifier|or|to)";
const TENSE = "(history|current|taking|diagnosed)";
const ONE_THING = `^ with? ${TENSE}* (${WORD}+ ${TENSE}* concept ${TENSE}* | concept ${TENSE}* qualifier) stop? $`;

const lettersOf = (words: string) => words.toLowerCase().replace(/[\s-]/g, "");

/**
 * The rule for one thing with a qualifier: "daily aspirin", "recurrent otitis media". It is not met where the thing
 * itself is not, and met where the note has the qualifier too. Anything between is asked.
 */
export function compileQualified(
  pieces: readonly Piece[],
  kind: Kind,
  vocabulary: Vocabulary,
): WrittenRule | undefined {
  if (!holds(pieces, ONE_THING)) return undefined;
  const qualifying = pieces.filter((piece) => holds([piece], WORD));
  const letters = lettersOf(qualifying.map(({ words }) => words).join(""));
  const row = QUALIFIERS.find(({ words }) => splitCell(words).map(lettersOf).includes(letters));
  const [concept, other] = conceptsOf(pieces);
  if (!row || other || concept.group !== row.of) return undefined;
  const isDrug = row.of === "drug";
  const rest = pieces.filter((piece) => !qualifying.includes(piece));
  // "Daily aspirin" needs no word for taking it.
  const thing = compileStatement(isDrug ? [{ ...pieces[0], role: "taking" }, ...rest] : rest, kind, vocabulary);
  if (!thing?.[isDrug ? "medication" : "mention"]) return undefined;

  // In "severe COPD and asthma" the word is near the asthma, so it must stand before the very name.
  const names = new Set([concept.name, having(pieces, "concept")[0].words ?? concept.name]);
  const says = splitCell(row.says).flatMap((word) => (isDrug ? word : [...names].map((name) => `${word} ${name}`)));
  const near = row.usual && kind === "inclusion" ? {} : { near: { terms: says } };
  const stated = { ...thing, ...near, notNear: { terms: splitCell(row.unless) } };
  const [qualifier] = splitCell(row.words);
  const question = isDrug
    ? `Does the patient now take ${concept.name} ${qualifier}?`
    : `${holds(pieces, "history") ? "Has the patient ever had" : "Does the patient have"} ${qualifier} ${concept.name}?`;
  return { all: [thing, { any: [stated, { question, concepts: vocabulary.nameOf(concept) }] }] };
}
