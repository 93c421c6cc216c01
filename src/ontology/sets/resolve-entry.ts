import { RefusedError } from "../../platform/errors.js";
import type { ConceptGraph } from "../ontology.js";
import { hasCheckDigit, parseCode, prefixOf } from "../parse-code.js";
import { similarRows } from "../search-concepts.js";
import type { Root } from "./expand.js";

const SUGGESTIONS = 3;

/** The id that an entry gives, if it is not a name. A bare number is SNOMED CT's, as in ECL, and may have a `|label|`. */
export function codeOf(entry: string): string | undefined {
  const written = entry.replace(/\|[^|]*\|\s*$/, "").trim();
  if (!/^\d+$/.test(written)) return parseCode(written);
  if (hasCheckDigit(written)) return `SNOMED:${written}`;
  throw new RefusedError(
    `${written} fails the check digit of a SNOMED CT id: it is mistyped, was rounded by a spreadsheet, or needs its source, as in RXNORM:${written}.`,
  );
}

/** Whether the index has this code, or else all of its vocabulary and so can tell that the code is wrong. */
export function isLoaded(graph: ConceptGraph, code: string): boolean {
  return graph.holdsWhole(prefixOf(code)) || rowsWithCode(graph, code).length > 0;
}

/** What a name or code stands for. Never nothing: an entry that names no concept is refused, with what comes nearest. */
export function resolveEntry(graph: ConceptGraph, entry: string): Root[] {
  const code = codeOf(entry);
  const rows = code ? rowsWithCode(graph, code) : [];
  if (code && rows.length > 0) return rows.map((row) => ({ row, vocabulary: prefixOf(code) }));
  const named = graph.rowsNamed(entry);
  if (named.length === 1) return [{ row: named[0] }];
  if (named.length > 1) throw new RefusedError(`"${entry}" could mean ${list(graph, named)}. Give one name or code.`);
  if (code && prefixOf(code) !== "STARTER") throw new RefusedError(explainCode(graph, code));
  const nearest = similarRows(graph, code?.replace("STARTER:", "") ?? entry, SUGGESTIONS);
  const advice = nearest.length > 0 ? `Did you mean ${list(graph, nearest)}?` : 'Try "chartsift ontology search".';
  throw new RefusedError(`No concept is named "${entry}". ${advice}`);
}

/** Refuses a code that is also what a spreadsheet makes of another: 0389 (sepsis) becomes 389 (hearing loss). */
export function checkZeros(graph: ConceptGraph, code: string, place: string): void {
  const prefix = prefixOf(code);
  const number = code.slice(prefix.length + 1);
  const point = number.includes(".") ? "" : ".";
  const twins = ["", "0", "00", "000", "0000"]
    .flatMap((zeros) => ["", `${point}0`, `${point}00`].map((decimals) => `${prefix}:${zeros}${number}${decimals}`))
    .filter((twin) => twin !== code && rowsWithCode(graph, twin).length > 0);
  if (twins.length === 0) return;
  throw new RefusedError(
    `${place}: ${number} may be ${twins.join(" or ")}, with zeros that a spreadsheet dropped. Export that column again as text or, if it is right, write it as ${code}.`,
  );
}

// Code lists often leave out the dot of an ICD code.
function rowsWithCode(graph: ConceptGraph, code: string): number[] {
  const rows = graph.rowsWithCode(code);
  return rows.length > 0
    ? rows
    : graph.rowsWithCode(code.replace(/^(ICD10CM:\w{3}|ICD9CM:(?:E\d{3}|[\dV]\d\d))(?=\w)/, "$1."));
}

function explainCode(graph: ConceptGraph, code: string): string {
  const prefix = prefixOf(code);
  if (!isLoaded(graph, code)) {
    return `${code} cannot be looked up, because ${prefix} is not loaded, or only in part. Load it with "chartsift ontology load", or put the entry under ifLoaded.`;
  }
  const successors = graph.successorsOf(code);
  if (successors) {
    const advice = successors.length > 0 ? `Use ${list(graph, successors)}.` : "The release gives it no successor.";
    return `${code} has been retired. ${advice}`;
  }
  const isMistyped = prefix === "SNOMED" && !hasCheckDigit(code.slice(prefix.length + 1));
  const near = typosOf(code).filter((typo) => graph.rowsWithCode(typo).length > 0);
  const offers = near
    .slice(0, SUGGESTIONS)
    .map((typo) => `${typo} (${graph.conceptAt(graph.rowsWithCode(typo)[0]).name})`);
  const advice = offers.length > 0 ? ` The nearest: ${offers.join(", ")}.` : "";
  return `${code} is not in the index${isMistyped ? ", and fails its check digit" : ""}.${advice}`;
}

/** The codes that are one digit changed, dropped, added or swapped away, last place first. */
function typosOf(code: string): string[] {
  const typos = new Set<string>();
  for (let at = Math.min(code.length, 40); at > code.indexOf(":"); at--) {
    const [before, after] = [code.slice(0, at), code.slice(at)];
    typos.add(before + after.slice(1)).add(before + after.slice(1, 2) + after.slice(0, 1) + after.slice(2));
    for (const digit of "0123456789") typos.add(before + digit + after.slice(1)).add(before + digit + after);
  }
  return [...typos];
}

function list(graph: ConceptGraph, rows: readonly number[]): string {
  const concepts = [...new Set(rows)].slice(0, 8).map((row) => graph.conceptAt(row));
  return concepts.map(({ id, name, group }) => `"${name}" (${group}, ${id})`).join(" or ");
}
