import { having, rewrite } from "../../../../text/patterns.js";
import { anyOf } from "../../protocol/wording.js";
import type { Amount, Limits, Piece } from "./piece.js";

const COMPARISON = "(min|max|above|below)";

/** Fewer years than this, with no word for age, are more often a length of time. */
const YOUNGEST_UNSAID_AGE = 12;

/** By `unitKey`. */
const DOSE = new RegExp(`^${anyOf("dose unit")}$`);

const amountsOf = (pieces: readonly Piece[]) => pieces.flatMap(({ amount }) => amount ?? []);

function range(match: readonly Piece[], limits: Limits) {
  // "18 to 65 years" gives its unit once.
  const last = Object.values(limits).findLast(({ unit, time }) => unit ?? time);
  const filled = Object.entries(limits).map(([side, amount]): [string, Amount] => [
    side,
    (amount.unit ?? amount.time) ? amount : { ...last, value: amount.value },
  ]);
  return { role: "range", limits: Object.fromEntries(filled), isAge: match.some(({ isAge }) => isAge) };
}

function joinRanges(match: Piece[]) {
  const [first, second] = having(match, "range").map(({ limits }) => limits ?? {});
  const [low, high] = [first.min ?? first.above ?? second.min ?? second.above, second.max ?? second.below];
  const isOneSided = Object.keys(first).length + Object.keys(second).length === 2;
  return isOneSided && low && high && low !== second.min && low !== second.above
    ? range(match, { ...first, ...second })
    : undefined;
}

/** A `range` limits a value or an age. A `period` says how long, and a `count` how many or how much of something. */
function roleOfRange({ limits = {}, isAge }: Piece, before: Piece | undefined, after: Piece | undefined): string {
  const [{ value, time, unit }] = Object.values(limits);
  if (
    isAge ||
    /^(?:age|test|timed|means|adult|child|lifestage|female|male|anysex)$/.test(before?.role ?? "") ||
    /^(?:age|timed)$/.test(after?.role ?? "")
  )
    return "range";
  const endsPhrase = !after || /^(?:stop|comma|close|open|and|or|with|anchor)$/.test(after.role);
  if (time)
    return time === "year" && value >= YOUNGEST_UNSAID_AGE && before?.role !== "for" && endsPhrase ? "range" : "period";
  if (unit && DOSE.test(unit)) return "count";
  const leadsPhrase = !before || !/^(?:unknown|concept|close|open|vague|level)$/.test(before.role);
  return !unit && !endsPhrase && leadsPhrase && after.role !== "test" ? "count" : "range";
}

/** Reduces numbers, with their units and comparisons, to ranges, periods, counts and windows. */
export function readQuantities(lexed: readonly Piece[]): Piece[] {
  let pieces = rewrite(lexed, "filler+", () => []);
  pieces = rewrite(pieces, "number open number close", (match) =>
    match[0].amount?.value === match[2].amount?.value ? match[0] : undefined,
  );
  pieces = rewrite(pieces, `${COMPARISON} open ${COMPARISON} close`, ([first, , second]) =>
    first.role === second.role ? first : undefined,
  );
  pieces = rewrite(pieces, `undecided (?=means? (${COMPARISON}|between|number))`, ([test]) => ({
    ...test,
    role: "test",
  }));
  pieces = rewrite(pieces, "never", ([never]) => ["not", "history"].map((role) => ({ ...never, role })));
  pieces = rewrite(pieces, "open close", () => []);
  pieces = rewrite(pieces, "uln open uln close | lln open lln close", ([limit]) => limit);
  pieces = rewrite(pieces, "(number times?)? (uln|lln)", (match) => ({
    role: "amount",
    amount: { value: match[0].amount?.value ?? 1, unit: match[match.length - 1].role.toUpperCase() },
  }));
  pieces = rewrite(pieces, "number (unit | to? time (to? age)?)?", (match) => ({
    role: "amount",
    amount: { ...amountsOf(match).at(-1), value: amountsOf(match)[0].value },
    isAge: having(match, "age").length > 0,
  }));
  pieces = rewrite(pieces, `(?<=${COMPARISON}|between) age amount`, ([, amount]) => ({ ...amount, isAge: true }));
  pieces = rewrite(pieces, "within (amount|time) (history|before|anchor)? | (max|below) amount before", (match) => {
    const [{ value, time }] = amountsOf(match);
    return time && { role: "window", window: { amount: value, unit: time } };
  });
  // A unit that no test has, which must not pass for no unit.
  pieces = rewrite(pieces, "amount unknown (?=ormore|orless|to amount|and amount)", ([{ amount }]) =>
    amount && !amount.unit && !amount.time ? { role: "amount", amount: { ...amount, unit: "?" } } : undefined,
  );
  pieces = rewrite(pieces, "equal amount to equal? amount", (match) =>
    range(match, { min: amountsOf(match)[0], max: amountsOf(match)[1] }),
  );
  // The same amount in another unit.
  pieces = rewrite(pieces, `amount open (or|${COMPARISON})? amount close`, (match) => {
    const [first, second] = amountsOf(match);
    return first.unit && second.unit && first.unit !== second.unit ? match[0] : undefined;
  });
  pieces = rewrite(pieces, "(between min? amount and | between? min? amount to) max? amount", (match) => {
    const [min, max] = amountsOf(match);
    return range(match, { min, max });
  });
  pieces = rewrite(pieces, "between? amount to (?=below|max)", (match) => [
    { ...match[0], end: match[match.length - 1].end, ...range(match, { min: amountsOf(match)[0] }) },
  ]);
  pieces = rewrite(pieces, `${COMPARISON} amount`, (match) => range(match, { [match[0].role]: amountsOf(match)[0] }));
  pieces = rewrite(pieces, "amount (ormore|orless) (time age?)?", (match) => {
    const [{ value }, amount = match[0].amount] = amountsOf(match);
    const limits = { [match[1].role === "ormore" ? "min" : "max"]: { ...amount, value } };
    return { ...range(match, limits), isAge: match.some(({ role, isAge }) => isAge || role === "age") };
  });
  // "0, 1 or 2" on a scale.
  pieces = rewrite(pieces, "amount ((comma|or|slash)+ amount)+", (match) => {
    const amounts = amountsOf(match);
    const isRun = amounts.every(({ value, time }, position) => !time && value === amounts[0].value + position);
    return isRun ? range(match, { min: amounts[0], max: amounts.at(-1) }) : undefined;
  });
  pieces = rewrite(pieces, "equal amount | (?<=test means?) amount", (match) => {
    const [exact] = amountsOf(match);
    return range(match, { min: exact, max: exact });
  });
  pieces = rewrite(pieces, "between? range (and|to|comma)* range", joinRanges);
  // The second of "below 20 or above 35" is of the same thing as the first.
  const leadOf = (at: number): Piece | undefined =>
    pieces[at - 1]?.role === "or" && pieces[at - 2]?.limits ? pieces[at - 3] : pieces[at - 1];
  return pieces.map((piece, at) =>
    piece.limits ? { ...piece, role: roleOfRange(piece, leadOf(at), pieces[at + 1]) } : piece,
  );
}
