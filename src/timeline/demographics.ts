import { englishText } from "../mapper/mention.js";
import { findAge, findSex } from "../mapper/values/find-demographics.js";
import { calendarDate, DAYS_IN, type Day, type DayRange, dayFromIso, dayOf } from "../text/day.js";
import type { Span } from "../text/span.js";
import type { Quote, Source } from "./event.js";
import type { Timeline } from "./timeline.js";

/** More notes than this add no certainty about age or sex, only time. */
const NOTES_COMPARED = 3;

/** What the newest notes that say anything say. Several rules may ask, so a timeline is searched once. */
function statedInNotes<Stated extends Span>(find: (text: string) => Stated | undefined) {
  // A timeline's rules run together. In a WeakMap, every timeline's notes would outlive the quick collections.
  let last: { notes: Source[]; found: (Stated & Source)[] } | undefined;
  return (timeline: Timeline) => {
    if (last?.notes === timeline.notes) return last.found;
    const found: (Stated & Source)[] = [];
    for (let at = timeline.notes.length - 1; at >= 0 && found.length < NOTES_COMPARED; at--) {
      const stated = timeline.notes[at].row ? undefined : find(englishText(timeline.notes[at].tagged));
      if (stated) found.unshift({ ...timeline.notes[at], ...stated });
    }
    last = { notes: timeline.notes, found };
    return found;
  };
}

const quotes = (found: readonly (Span & Source)[]) => found.map(({ note, start, end }) => ({ note, start, end }));

const statedSexes = statedInNotes(findSex);
const statedAges = statedInNotes(findAge);

/** By a table, or else by the notes. It has no value if they are silent or disagree. */
export function sexOf(timeline: Timeline): { value?: "female" | "male"; evidence: Quote[] } {
  if (timeline.sex) return { value: timeline.sex.value, evidence: [timeline.sex.evidence] };
  const stated = statedSexes(timeline);
  if (stated.length === 0 || stated.some(({ sex }) => sex !== stated[0].sex)) return { evidence: quotes(stated) };
  return { value: stated[0].sex, evidence: quotes(stated.slice(-1)) };
}

interface Age {
  evidence: Quote[];
  /** The least and the most years that the patient may have had at a time. Absent if unstated or in conflict. */
  at?(time: DayRange): number[];
}

/** The age in years on a day, with its fraction. */
function yearsFrom(birthDate: string, day: Day): number {
  if (!Number.isFinite(day)) return day;
  const { month, dayOfMonth, year } = calendarDate(dayFromIso(birthDate));
  const birthday = (age: number) => dayOf(year + age, month, dayOfMonth);
  const age = calendarDate(day).year - year;
  return age + (day - birthday(age)) / 366;
}

/** By the date of birth where a table gives it, or else by the notes. */
export function ageOf(timeline: Timeline): Age {
  const { birth } = timeline;
  if (birth) {
    const at = ({ earliest, latest }: DayRange) => [
      yearsFrom(birth.latest, earliest),
      yearsFrom(birth.earliest, latest),
    ];
    return { at, evidence: [birth.evidence] };
  }
  const ages = statedAges(timeline);
  function at(time: DayRange): number[] {
    let [low, high] = [0, Infinity];
    for (const { years, precision, written } of ages) {
      // No time passes between a note and itself, even if it is undated.
      const since = (to: Day, from: Day) => (time === written ? 0 : (to - from) / DAYS_IN.year);
      low = Math.max(low, years + since(time.earliest, written.latest));
      high = Math.min(high, years + precision + since(time.latest, written.earliest) - 1e-6);
    }
    return [low, high];
  }
  // Ages are often copied forward, so they conflict only when more than a year apart.
  const [low, high] = at({ earliest: timeline.now, latest: timeline.now });
  if (ages.length === 0 || low > high + 1) return { evidence: quotes(ages) };
  return { at: (time) => at(time).sort((a, b) => a - b), evidence: quotes(ages.slice(-1)) };
}
