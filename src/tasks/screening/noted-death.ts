import type { Patient } from "../../input/note.js";
import { signsOfLife } from "../../mapper/find-death.js";
import { dayFromIso, isoFromDay } from "../../text/day.js";
import { codePointOffsets } from "../../text/span.js";
import type { Source } from "../../timeline/event.js";
import type { Chart } from "./chart.js";
import { countsAgainst, leftOpen } from "./decision.js";
import type { Criterion } from "./protocol/protocol.js";
import type { Evidence, Verdict } from "./verdict.js";
import { type Deceased, lastContact } from "./vital-status.js";

export interface NotedDeath {
  isFirm: boolean;
  /** As YYYY-MM-DD, the latest that the note allows. */
  died?: string;
  evidence: Evidence;
}

/** Summaries are signed, and results come back, for some days after a death. */
const PAPERWORK_DAYS = 14;

const isFirmIn = ({ note, tagged }: Source): boolean => Boolean(tagged.death?.isFirm && !note.superseded);

/** What the chart's notes say of the patient's death. What follows an `asOf` can still show that the patient lived. */
export function notedDeath(patient: Patient, chart: Chart, asOf: string | undefined): NotedDeath | undefined {
  const telling = chart.notes.filter(({ tagged }) => tagged.death);
  const source = telling.findLast(isFirmIn) ?? telling.at(-1);
  if (!source?.tagged.death) return undefined;
  const { note } = source;
  const { start, end, latest } = source.tagged.death;
  const isFirm = isFirmIn(source);
  const evidence = { note, start, end };
  const [died] = [note.date, latest === undefined ? undefined : isoFromDay(latest)].filter(Boolean).sort();
  // As in a table, an undated death follows the last note.
  if (asOf !== undefined && (died ?? lastContact(patient) ?? asOf) > asOf) return undefined;

  // Without both dates, any note may be the later.
  const later = patient.notes
    .filter((other) => other !== note && (!other.date || !died || other.date > died))
    .map((other) => {
      const signs = signsOfLife(other.text);
      return { ...signs, date: other.date, isOfDeath: signs.isMourning || telling.some((told) => told.note === other) };
    });
  const goesOn = later.some(({ mayLive, isOfDeath }) => !isOfDeath || mayLive);
  if (died === undefined) return { isFirm: isFirm && !goesOn, evidence };

  const paperworkEnds = isoFromDay(dayFromIso(died) + PAPERWORK_DAYS);
  const wasSeen = later.some(
    ({ isAlive, isOfDeath, date = "" }) => isAlive && !isOfDeath && date > paperworkEnds && date > (note.date ?? ""),
  );
  if (wasSeen) return undefined;
  const rowsGoOn = (lastContact({ ...patient, notes: [] }) ?? "") > paperworkEnds;
  return { isFirm: isFirm && !goesOn && !rowsGoOn, died, evidence };
}

export function placeOfDeath({ died, evidence: { note, start, end } }: NotedDeath): Omit<Deceased, "patient"> {
  const { toCodePoints } = codePointOffsets(note.text);
  return { died, note: note.id, start: toCodePoints(start), end: toCodePoints(end) };
}

/** Nothing passes for a patient who may be dead. */
export function untilKnownAlive(
  verdicts: readonly Verdict[],
  criteria: readonly Criterion[],
  death: NotedDeath,
): Verdict[] {
  return verdicts.map((verdict, at) =>
    criteria[at].atVisit || countsAgainst(criteria[at], verdict)
      ? verdict
      : { ...verdict, ...leftOpen(verdict, "the patient may have died", [death.evidence]) },
  );
}
