import type { Fact, FactKind, FactStatus, RowPlace } from "../input/note.js";
import { type Mention, sensesOf } from "../mapper/mention.js";
import { type FactMeaning, tagRow } from "../mapper/read-fact.js";
import { type Day, type DayRange, dayFromIso } from "../text/day.js";
import type { Source } from "./event.js";

const LABELS: Record<FactKind, string> = {
  result: "Result",
  condition: "Diagnosis",
  medication: "Medication",
  allergy: "Allergy",
  procedure: "Procedure",
};

const EFFECTS: Partial<Record<FactStatus, Partial<Mention>>> = {
  past: { historical: true },
  planned: { status: "planned" },
  unconfirmed: { uncertain: true },
  refuted: { negated: true },
};

const during = (earliest: Day, latest = earliest) => ({ start: 0, end: 0, earliest, latest });

export const daysOf = (first: string | undefined, last = first): DayRange | undefined =>
  first === undefined ? undefined : { earliest: dayFromIso(first), latest: dayFromIso(last ?? first) };

export const rowId = ({ file, line }: RowPlace): string => `${file}:${line}`;

/** The line that people and models are shown. Nothing parses it. */
function describeFact(
  { kind, names, codes, value, unit, range, onset, end }: Fact,
  status: FactStatus | undefined,
): string {
  const since = onset && (onset.earliest === onset.latest ? onset.earliest : `${onset.earliest} to ${onset.latest}`);
  const name = names[0] ?? codes[0] ?? "unnamed";
  const code = codes[0]?.replace(/^.*\|/, "");
  const remarks = [
    range && `range ${range}`,
    status,
    since && `on ${since}`,
    end && `until ${end}`,
    code && code !== name && `code ${code}`,
  ].filter(Boolean);
  const line = [
    `${kind ? LABELS[kind] : "Listed"}:`,
    name,
    value && `= ${value}`,
    value && unit,
    remarks.length > 0 && `(${remarks.join("; ")})`,
  ];
  return line.filter(Boolean).join(" ").replace(/\s+/g, " ");
}

/** A drug whose supply has run out may have been renewed elsewhere, so only a status says that it was stopped. */
function asDrug(status: FactStatus | undefined, written: DayRange, end: Day | undefined, now: Day): Partial<Mention> {
  const stopped = end === undefined && Number.isFinite(written.earliest) ? during(written.earliest, now) : undefined;
  if (status === "ended") return { status: "stopped", date: end === undefined ? stopped : during(end) };
  if (end !== undefined && end < now) return { status: undefined, historical: true, date: during(end) };
  return { status: status === "past" ? undefined : "active" };
}

/** A fact as it stood on the day `now`. */
export function factSource(fact: Fact, { mentions, unread }: FactMeaning, patient: string, now: Day): Source {
  const { kind, date, onset } = fact;
  const [day, end] = [date, fact.end].map((iso) => (iso === undefined ? undefined : dayFromIso(iso)));
  const runsOn = end !== undefined && end > now && (fact.status === "ended" || fact.status === "past");
  const status = runsOn ? "active" : fact.status;
  const isDrug = kind === "medication" || (!kind && mentions[0]?.concept?.group === "drug");
  const hasEnded = status === "ended" || (!isDrug && end !== undefined && end <= now);
  // A row with an end counts as written on that day, or today if the end is still to come.
  const vouched = end !== undefined && (hasEnded || end >= now) && kind !== "result" ? Math.min(end, now) : day;
  const written = vouched === undefined ? { earliest: -Infinity, latest: now } : { earliest: vouched, latest: vouched };
  const started = day !== undefined && vouched !== day && !isDrug ? during(day) : undefined;
  const began = onset ? during(dayFromIso(onset.earliest), dayFromIso(onset.latest)) : started;

  function effectOn(mention: Mention): Partial<Mention> {
    if (isDrug) return asDrug(status, written, end, now);
    if (kind === "allergy" && sensesOf(mention)[0]?.group === "drug")
      return { status: "allergy", uncertain: mention.uncertain || hasEnded || status === "past" };
    return hasEnded && kind !== "procedure" ? { status: "resolved" } : {};
  }

  const isTimed = isDrug || kind === "result" || end === undefined;
  // What has an end and no start may have begun at any time before.
  const before = isTimed ? undefined : { earliest: -Infinity, latest: Math.min(end, now) };

  const id = fact.resource ? `${rowId(fact)} ${fact.resource}` : rowId(fact);
  const placed = mentions.map((mention) => ({
    ...mention,
    date: began,
    ...effectOn(mention),
    ...(status && EFFECTS[status]),
  }));
  const note = { id, patient, date, text: describeFact(fact, status) };
  const row = {
    start: began ?? daysOf(date) ?? before,
    // An end that is still to come may be a placeholder, such as 2099-12-31.
    end: isTimed || end <= now ? daysOf(fact.end) : undefined,
    isOpenOrder: isDrug && fact.resource !== undefined && status === "active" && end === undefined,
    unread: unread && status !== "refuted" ? { ...unread, of: kind } : undefined,
  };
  return { note, written, row, tagged: tagRow(note, placed) };
}
