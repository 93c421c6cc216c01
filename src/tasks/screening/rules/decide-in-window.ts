import type { Duration } from "../../../text/day.js";
import { wordSet } from "../../../text/word-set.js";
import type { Chart, Sighting } from "../chart.js";
import type { MentionRule } from "../protocol/protocol.js";
import { decideEver } from "./decide-ever.js";
import { type Statements, withoutAffirmation } from "./gather-statements.js";
import { citing, type Outcome } from "./outcome.js";
import { namesOf } from "./sightings.js";
import { describeWindow, isWithin, timeOf, writtenAt } from "./timing.js";

const REPEATS = wordSet("second third another repeat again twice multiple recently");
/** Whether an undated mention may only restate an event that the record places earlier. */
function mayRestate(sighting: Sighting, older: readonly Sighting[], rule: MentionRule): boolean {
  const { mention } = sighting;
  if (mention.date || mention.status === "active") return false;
  const isGeneral = mention.concept !== null && rule.set.roots.includes(mention.concept);
  return older.some((other) => isGeneral || other.mention.concept === mention.concept);
}

/** "A second MI" is not the one that the record dates. */
function speaksOfRepeat({ mention, source: { tagged } }: Sighting): boolean {
  const { firstToken, lastToken } = tagged.sentences[mention.sentence];
  return tagged.tokens.hashes.subarray(firstToken, lastToken + 1).some((hash) => REPEATS.has(hash));
}

export function decideInWindow(chart: Chart, statements: Statements, rule: MentionRule, window: Duration): Outcome {
  // "Diabetes since 2019" dates an onset, and a disorder may go on long after that.
  const mayGoOn = ({ mention }: Sighting) =>
    !rule.happenedWithin && mention.concept?.group !== "procedure" && mention.status !== "resolved";
  const timing = (sighting: Sighting) => {
    const isListedNow = mayGoOn(sighting) && sighting.source.isRow;
    return isWithin(isListedNow ? writtenAt(sighting) : timeOf(sighting), window, chart);
  };
  const { affirmed, doubted, denied } = statements;
  const before = affirmed.filter((sighting) => timing(sighting) === "not met");
  const inside = affirmed.filter(
    (sighting) => timing(sighting) === "met" && !(rule.happenedWithin && mayRestate(sighting, before, rule)),
  );
  const period = describeWindow(window);
  if (inside.length > 0) return decideEver({ ...statements, affirmed: inside }, rule, ` within ${period}`);
  // "S/p MI" with no date is the MI that the record dates elsewhere. A bare "MI" might be a new one.
  const isRetold = (sighting: Sighting) =>
    sighting.mention.historical &&
    rule.happenedWithin &&
    mayRestate(sighting, before, rule) &&
    !speaksOfRepeat(sighting);
  const unplaced = affirmed.filter((sighting) => timing(sighting) !== "not met" && !isRetold(sighting));
  if (unplaced.length > 0)
    return citing("unknown", `${namesOf(unplaced)} is recorded, but may be from before ${period}`, unplaced);
  const isRecent = (sighting: Sighting) => isWithin(writtenAt(sighting), window, chart) !== "not met";
  const rest = withoutAffirmation(
    { doubted: doubted.filter((doubt) => timing(doubt) !== "not met"), denied: denied.filter(isRecent) },
    rule,
  );
  if (before.length === 0 || rest.ifAbsent === "unknown") return rest;
  // An event is over, but a condition that was last written down long ago may go on.
  const isOver = !before.some(mayGoOn);
  if (!isOver && rest.answer === "not met") return rest;
  const reason = `${namesOf(before)} is recorded only before ${period}`;
  return { ...citing(isOver ? "not met" : "unknown", reason, before), restsOnSilence: true };
}
