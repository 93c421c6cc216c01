import type { Mention } from "../../../mapper/mention.js";
import { firstWhere } from "../../../text/first-where.js";
import { LINE_START } from "../../../text/tokenize.js";
import { isClass, type Piece, type Signatures } from "./create-signature-finder.js";
import type { Grammar } from "./load-grammar.js";

export interface SignatureLink {
  value: Piece;
  drug: Piece;
}

/** How many words may part a value of the scope "far" from the rest of its drug's signature. */
const FARTHEST = 22;
const MOST_FILLERS = 10;
/** "Two units of IV ...": more values than this before a name are the previous drug's. */
const MOST_LEADING = 4;

/** Gives each signature value to the drug that it stands before ("IV Lasix") or, more often, after. */
export function createSignatureLinker({ words, signatures }: Grammar) {
  const only = (part: string, most: number) => new RegExp(`^(?:${signatures.part(part)}){0,${most}}$`);
  const fillers = only("Filler", MOST_FILLERS);
  const leaders = only("Leading", 4);
  const separators = only("Separator", 2);
  const aside = new RegExp(signatures.part("Aside"), "y");
  const barrier = new RegExp(signatures.part("Barrier"));
  const stop = words.builtIn.stop.symbol;
  const withWord = words.symbolsOf('"with"');
  const of = words.symbolsOf('"of"') ?? "";

  return ({ lexemes, pieces }: Signatures, mentions: readonly Mention[]): SignatureLink[] => {
    const between = (a: Piece, b: Piece) => lexemes.symbols.slice(a.to, b.from);

    const drugLedBy = (at: number): { drug: Piece; isFirm: boolean } | undefined => {
      let isFirm = false;
      for (let next = at + 1; next < pieces.length && next <= at + MOST_LEADING; next++) {
        const gap = between(pieces[next - 1], pieces[next]);
        // "Treated for six weeks with vancomycin".
        if (!leaders.test(gap) && !(gap === withWord && pieces[at].name === "Duration")) return undefined;
        isFirm ||= gap.includes(of);
        if (pieces[next].name !== "Drug") continue;
        const opensLine = !isFirm && lexemes.tokens.flags[pieces[next].firstToken] & LINE_START && next > at + 1;
        return opensLine ? undefined : { drug: pieces[next], isFirm };
      }
      return undefined;
    };

    /** Whether the values that run on from `at` include one that only a drug can have. */
    const opensSignature = (at: number): boolean => {
      for (let next = at; pieces[next] && pieces[next].name !== "Drug" && next < at + 5; next++) {
        if (next > at && !fillers.test(between(pieces[next - 1], pieces[next]))) break;
        if (pieces[next].scope === "far" || (next > at && pieces[next].name !== pieces[at].name)) return true;
      }
      return false;
    };

    const follows = (last: Piece, at: number): boolean => {
      const gap = between(last, pieces[at]);
      if (fillers.test(gap)) return last.sentence === pieces[at].sentence;
      if (gap.length > FARTHEST || barrier.test(gap) || !opensSignature(at)) return false;
      const [own, following, ...beyond] = gap.split(stop);
      if (following === undefined) return !namesTest(mentions, last, pieces[at]);
      // "Continue Keppra. We will increase it to 750 mg b.i.d."
      return beyond.length === 0 && fillers.test(following) && own.length <= MOST_FILLERS;
    };

    const links: SignatureLink[] = [];
    let drug: Piece | undefined;
    let last: Piece | undefined;
    for (const [at, value] of pieces.entries()) {
      if (value.name === "Drug") {
        aside.lastIndex = last?.to ?? 0;
        const isAside = last !== undefined && last === drug && !isClass(last) && aside.test(lexemes.symbols);
        if (!isAside || aside.lastIndex < value.to) drug = value;
        last = value;
        continue;
      }
      const led = drugLedBy(at);
      const runsOn = last !== undefined && separators.test(between(last, value));
      if (led && (led.isFirm || !runsOn)) links.push({ value, drug: led.drug });
      else if (drug && last && follows(last, at)) {
        links.push({ value, drug });
        last = value;
      }
    }
    // "High dose" says little beside an amount.
    const measured = new Set(links.filter(({ value }) => value.name === "Strength").map((link) => link.drug));
    return links.filter((link) => link.value.scope !== "vague" || !measured.has(link.drug));
  };
}

/** A lab or a procedure between two pieces has the better claim on the second: "check glucose q.i.d." */
function namesTest(mentions: readonly Mention[], a: Piece, b: Piece): boolean {
  const first = firstWhere(mentions.length, (at) => mentions[at].start >= a.end);
  for (let at = first; at < mentions.length && mentions[at].start < b.start; at++) {
    const group = mentions[at].concept?.group;
    if (group === "lab" || group === "procedure") return true;
  }
  return false;
}
