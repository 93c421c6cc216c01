// When a drug was taken or given. One that is told in a story, with no date, is not recent.
import { lastMoveOf } from "../mapper/drugs/read-places.js";
import { isGivenOnce } from "../mapper/drugs/read-route.js";
import { isOfVisit, tenseOf } from "../mapper/drugs/read-taking.js";
import { movesOnAfter, readStoryTime, settingOf } from "../mapper/time/read-story.js";
import { isTold } from "../mapper/time/read-time-signs.js";
import { covering, type DayRange } from "../text/day.js";
import type { SectionKind } from "../text/sentence.js";
import { isFirmlyTaken } from "./drug-use.js";
import type { ClinicalEvent } from "./event.js";

/** Where a story may reach back over years. The other sections tell of this visit or stay. */
const STORIES: readonly SectionKind[] = [
  "none",
  "present illness",
  "past history",
  "surgical history",
  "social history",
];

/** In sentences. */
const LONGEST_VISIT = 12;

/** The days on which a drug with no date of its own may last have been taken. */
function placeUndated(event: ClinicalEvent): DayRange {
  const { mention, source, written, use } = event;
  const { tagged } = source;
  const { section } = tagged.sentences[mention.sentence];
  if (!STORIES.includes(section)) return written;
  const isTaken = (use === "taking" || use === "listed") && isFirmlyTaken(event);
  const told = isTold(mention, tagged) && tenseOf(mention, tagged) !== "present";
  if (isTaken && !told) return written;
  const anyTime = { ...written, earliest: -Infinity };
  const story = readStoryTime(mention, tagged);
  if (story === "past") return anyTime;
  if (typeof story === "object") return covering(story, written);
  const { isOperative, isAcute } = settingOf(tagged);
  if (isOperative && use === "given") return written;
  // With no headings, as in a case report, all that follows is the same story.
  const runsOn = lastMoveOf(tagged) > mention.sentence || tagged.sentences.length - mention.sentence > LONGEST_VISIT;
  if (movesOnAfter(mention, tagged, "muchLater") || (section === "none" && runsOn)) return anyTime;
  const isOfThisVisit =
    story === "now" ||
    isGivenOnce(mention, tagged) ||
    isOfVisit(mention, tagged) ||
    (isAcute && section === "present illness");
  return isTaken || isOfThisVisit ? written : anyTime;
}

/** When a mention last has the drug taken. "Was on warfarin", with no date, may be of any time before its note. */
export function timeOfUse(event: ClinicalEvent): DayRange {
  const { use, time, period, source } = event;
  const isDated = Boolean(period.start || period.end);
  if (use === "past" && !isDated) return { ...time, earliest: -Infinity };
  const goesOn = use === "taking" || use === "listed";
  if (!isDated && !source.row && (goesOn || time === event.written)) return placeUndated(event);
  if (!goesOn) return time;
  return isFirmlyTaken(event) ? source.written : covering(time, source.written);
}
