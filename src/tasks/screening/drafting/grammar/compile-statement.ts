import { having, holds, rewrite } from "../../../../text/patterns.js";
import { compileList } from "./compile-list.js";
import { conceptsOf, joinRules, type Kind, type Piece, type WrittenRule } from "./piece.js";
import type { Vocabulary } from "./vocabulary.js";

const THING = "(concept|rule|years|sex)";
const ANY_SEX = { any: [{ sex: "female" }, { sex: "male" }] };

function splitBefore(pieces: readonly Piece[], starts: (piece: Piece) => boolean): Piece[][] {
  const parts: Piece[][] = [[]];
  for (const piece of pieces) {
    if (starts(piece)) parts.push([]);
    parts[parts.length - 1].push(piece);
  }
  return parts.filter((part) => part.length > 0);
}

/** Lists, each of which may be denied: "diabetes without neuropathy or retinopathy". */
function compileDenials(pieces: readonly Piece[], kind: Kind, vocabulary: Vocabulary): WrittenRule | undefined {
  const parts = splitBefore(pieces, ({ role }) => role === "not");
  const joints: Piece[] = [];
  const rules = parts.map((part) => {
    const list = rewrite(part, "(comma|and|or|with)+ $", (match) => {
      joints.push(...match);
      return [];
    });
    if (list[0]?.role !== "not")
      return parts.length > 1 && holds(list, "or|comma") ? undefined : compileList(list, kind, vocabulary);
    // What is denied is read as a list of exclusions is.
    const denied = holds(list, "(concept|rule) .* and")
      ? undefined
      : compileList(list.slice(1), "exclusion", vocabulary);
    return denied && { not: denied };
  });
  const isAny = holds(joints, "or") || (kind === "exclusion" && holds(joints, "comma"));
  // "Not pregnant or not nursing" seldom means what it says.
  return isAny ? undefined : joinRules("all", rules);
}

function compileClause(clause: readonly Piece[], kind: Kind, vocabulary: Vocabulary): WrittenRule | undefined {
  if (kind === "exclusion" && holds(clause, "no|must")) return undefined;
  // "Women must be past the menopause" asks nothing of men.
  if (holds(clause, `${THING} .* must | sex .* means`)) return undefined;
  if (kind === "inclusion" && holds(clause, "sex") && holds(clause, "no|not|rule|excluded")) return undefined;
  let pieces = rewrite(clause, "must | comma? anchor | label | following | ^ (means|to|stop)+", () => []);
  pieces = rewrite(pieces, "within $", () => ({ role: "history" }));
  pieces = rewrite(pieces, "open (window|history|current|or|and|slash|years|anysex)+ close", (match) =>
    match.slice(1, -1),
  );
  pieces = rewrite(pieces, "no", () => ({ role: "not" }));
  pieces = rewrite(
    pieces,
    "comma (?=window) | (?<=history|current|diagnosed|taking|allergy|window) (with|means) (?=concept)",
    (match) => (match[0].role === "with" && holds(pieces, "concept .* with") ? undefined : []),
  );
  // "Anemia (hemoglobin < 10 g/dL)" is what its definition says.
  pieces = rewrite(
    pieces,
    "^ with? concept (comma? means | open means?) rule ((or|and|comma)+ rule)* close? $",
    (match) => match.slice(match.findIndex(({ role }) => role === "rule")).filter(({ role }) => role !== "close"),
  );
  const isMaternal = (states: Piece[]) => conceptsOf(states).every((concept) => vocabulary.runs(concept, "maternal"));
  // Nobody means both at once by "pregnant and nursing women".
  pieces = rewrite(pieces, "concept and concept", (match) =>
    isMaternal(match) ? [match[0], { ...match[1], role: "or" }, match[2]] : undefined,
  );
  pieces = rewrite(pieces, "concept sex", ([state, sex]) =>
    isMaternal([state]) ? [state] : holds(pieces, "or|comma|and") ? undefined : [sex, state],
  );
  // "Diabetes treated with insulin".
  pieces = rewrite(pieces, "(?<=concept) current? taking (?=concept)", (match) => [
    { ...match[0], role: "with" },
    ...match,
  ]);
  const isRefusal = holds(pieces, "excluded $");
  if (isRefusal) pieces = pieces.slice(0, -1);

  const person: Piece[] = [];
  const joint = kind === "inclusion" ? "(with|comma|and|means)" : "(with|means)";
  pieces = rewrite(
    pieces,
    `^ (${joint}|comma)* ((years|sex|anysex) ${joint}*)* (?<=.) (?!or|comma|and|years|sex|anysex)`,
    (match) => {
      person.push(...match);
      return [];
    },
  );
  // A rule for pregnancy asks for the sex itself.
  const impliesSex = holds(pieces, "concept") && !holds(pieces, "rule|not") && isMaternal(pieces);
  const who = having(person, "years", "sex").flatMap(({ rule }) =>
    impliesSex && rule?.sex === "female" ? [] : [rule],
  );
  if (having(person, "sex").length > 1) return undefined;
  if (pieces.length === 0 && who.length === 0)
    return holds(person, "anysex") && kind === "inclusion" ? ANY_SEX : undefined;
  const rule = joinRules("all", pieces.length > 0 ? [...who, compileDenials(pieces, kind, vocabulary)] : who);
  return rule && isRefusal && kind === "inclusion" ? { not: rule } : rule;
}

/** The rule for a criterion whose every piece has its place in the grammar, or else undefined. */
export function compileStatement(
  pieces: readonly Piece[],
  kind: Kind,
  vocabulary: Vocabulary,
): WrittenRule | undefined {
  const trimmed = rewrite(pieces, "(stop|comma|and)+ $", () => []);
  const clauses = splitBefore(trimmed, ({ role }) => role === "stop");
  // Across a semicolon, a tense or window may or may not carry on.
  if (clauses.length > 1 && holds(trimmed, "concept") && holds(trimmed, "window|history|current|family|allergy|not|no"))
    return undefined;
  return joinRules(
    kind === "inclusion" ? "all" : "any",
    clauses.map((clause) => compileClause(clause, kind, vocabulary)),
  );
}
