import { expect, test } from "vitest";
import { screenPatient } from "../../src/tasks/screening/screen-patient.js";
import { readTimeline } from "../../src/tasks/timeline/read-timeline.js";
import { index } from "../mapper/tag-text.js";
import { extractText } from "../tasks/drugs/extract-text.js";
import { oneCriterion, verdictsFor } from "../tasks/screening/protocols.js";

const DATE = "2023-09-01";
const CHEMOTHERAPY = "mention: chemotherapy, happenedWithin: 3 months";
const CABG = "mention: CABG, happenedWithin: 3 months";
const shown = (dates) => dates && `${dates.earliest} ${dates.latest}`;

test.each([
  ["Carboplatin from January to June.", "2023-01-01 2023-01-31", "2023-06-01 2023-06-30"],
  ["From January through June she received carboplatin.", "2023-01-01 2023-01-31", "2023-06-01 2023-06-30"],
  ["Carboplatin from November to February 2021.", "2020-11-01 2020-11-30", "2021-02-01 2021-02-28"],
  ["Carboplatin from November 2020 to February.", "2020-11-01 2020-11-30", "2021-02-01 2021-02-28"],
  ["Carboplatin Jan-June 2021.", "2021-01-01 2021-01-31", "2021-06-01 2021-06-30"],
  ["Carboplatin from December 20, 2022, to August 1, 2023.", "2022-12-20 2022-12-20", "2023-08-01 2023-08-01"],
  ["Carboplatin 2019-2021.", "2019-01-01 2019-12-31", "2021-01-01 2021-12-31"],
  ["Carboplatin 1/15/2023 - 6/20/2023.", "2023-01-15 2023-01-15", "2023-06-20 2023-06-20"],
  ["Carboplatin from March until yesterday.", "2023-03-01 2023-03-31", "2023-08-31 2023-08-31"],
  ["Carboplatin from July to December.", "2022-07-01 2023-07-31", "2022-12-01 2023-12-31"],
  ["On warfarin until March 2020.", null, "2020-03-01 2020-03-31"],
  ["Continue warfarin until December.", null, "2022-12-01 2023-12-31"],
  ["Stopped warfarin in May.", null, "2023-05-01 2023-05-31"],
  ["MI between March 2023 and May.", "2023-03-01 2023-05-31", null],
  ["Warfarin was increased in March to 5 mg.", "2023-03-01 2023-03-31", null],
  ["Metformin was increased in March to 2000 mg.", "2023-03-01 2023-03-31", null],
  ["Takes warfarin.", null, null],
  [
    "She received six cycles of carboplatin and paclitaxel from January to June.",
    "2023-01-01 2023-01-31",
    "2023-06-01 2023-06-30",
  ],
  ["Warfarin 5 mg daily for a DVT from January to June.", "2023-01-01 2023-01-31", "2023-06-01 2023-06-30"],
  ["CABG 3/2010 - 8/2023 stress test negative", "2010-03-01 2010-03-31", null],
  ["CABG was moved from January to June.", "2023-01-01 2023-01-31", null],
])("%j starts in %s and ends in %s", async (text, start, end) => {
  const { events } = await readTimeline({ id: "1", notes: [{ id: "n", date: DATE, text }] }, { index });
  expect([shown(events[0].start), shown(events[0].end)]).toEqual([start, end]);
});

test.each([
  ["medication: carboplatin, within: 4 months", "Carboplatin from January to June.", "met"],
  ["medication: carboplatin, within: 1 month", "Carboplatin from January to June.", "unknown"],
  ["medication: carboplatin, within: 1 month", "Carboplatin from January 2023 to December 2023.", "met"],
  ["medication: warfarin", "On warfarin from January to June.", "unknown"],
  ["medication: warfarin", "Continue warfarin until December.", "met"],
  ["mention: chemotherapy, happenedWithin: 4 months", "Chemotherapy from January to June.", "met"],
  ["mention: chemotherapy, happenedWithin: 1 month", "Chemotherapy from January to June.", "not met"],
  ["mention: pneumonia, within: 4 months", "Pneumonia from January to June.", "met"],
  ["mention: pneumonia, happenedWithin: 4 months", "Pneumonia from January to June.", "unknown"],
  // Time without it.
  ["medication: warfarin, within: 3 months", "Off warfarin from March 2020 through August 2023.", "unknown"],
  ["medication: warfarin, within: 3 months", "Warfarin was held from January 2023 to August 2023.", "unknown"],
  ["medication: warfarin, within: 3 months", "He has been off warfarin from 2019 to today.", "unknown"],
  ["medication: warfarin, within: 3 months", "Off warfarin from March 2020 to May 2021.", "not met"],
  [CHEMOTHERAPY, "Off chemotherapy from January 2022 to August 2023.", "unknown"],
  [CHEMOTHERAPY, "Chemotherapy holiday from January 2023 to August 2023.", "unknown"],
  [CHEMOTHERAPY, "Chemotherapy was unaffordable from January 2023 to August 2023.", "unknown"],
  [CHEMOTHERAPY, "Completed chemotherapy from January 2023 to August 2023.", "met"],
  [CHEMOTHERAPY, "Passed on chemotherapy from January 2023 to August 2023.", "unknown"],
  [CHEMOTHERAPY, "Post chemotherapy from January 2022 to August 2023 she did well.", "unknown"],
  ["medication: warfarin, within: 3 months", "Held medications:\nWarfarin from January to August.", "unknown"],
  // Dates that are not linked.
  [CHEMOTHERAPY, "Completed chemotherapy in March 2020 - today no evidence of disease.", "not met"],
  [CHEMOTHERAPY, "Chemotherapy 1/2023 - 8/2023 with good response.", "unknown"],
  [CABG, "CABG 2010 - 8/2023 stress test negative", "not met"],
  [CABG, "CABG 10 years ago - 3 days ago had a fall.", "not met"],
  [CABG, "CABG was rescheduled from January 2023 to August 2023.", "unknown"],
  ["medication: warfarin", "Started warfarin March 2023 - yesterday INR 2.5.", "met"],
  // An end that is none, or is not firm.
  ["medication: warfarin", "Warfarin was stopped in May. He did not restart warfarin until July 2023.", "unknown"],
  ["medication: warfarin", "Warfarin was stopped in 2019. On warfarin from March 2023 until July 2023.", "unknown"],
  ["medication: warfarin", "On warfarin until July 2023. Warfarin was stopped.", "not met"],
])("%s on %j is %s", async (rule, text, expected) => {
  expect((await verdictsFor(oneCriterion(`rule: { ${rule} }`), `${DATE} ${text}`))[0].verdict).toBe(expected);
});

test.each([
  ["within", "pneumonia", { date: "2022-01-05", end: "2023-08-05" }, "met"],
  ["happenedWithin", "pneumonia", { date: "2022-01-05", end: "2023-08-05" }, "not met"],
  ["happenedWithin", "pneumonia", { status: "past", end: "2023-08-01" }, "unknown"],
  ["happenedWithin", "pneumonia", { end: "2020-08-01" }, "not met"],
  ["happenedWithin", "CABG", { kind: "procedure", date: "2010-01-01", end: "2099-12-31" }, "not met"],
  ["happenedWithin", "CABG", { kind: "procedure", end: "2099-12-31" }, "unknown"],
  ["happenedWithin", "CABG", { kind: "procedure", date: "2010-01-01", end: "2023-08-01" }, "unknown"],
  ["happenedWithin", "chemotherapy", { kind: "procedure", date: "2023-01-01", end: "2023-08-01" }, "met"],
])("%s sees a row of %s with %j as %s", async (window, name, fields, expected) => {
  const row = { file: "f", line: 2, kind: "condition", codes: [], names: [name], ...fields };
  const protocol = oneCriterion(`rule: { mention: ${name}, ${window}: 3 months }`);
  const options = { protocol, mapper: index.mapper, reader: "rules", asOf: DATE, asOfIsDefault: false };
  expect((await screenPatient({ id: "1", notes: [], facts: [row] }, options)).verdicts[0].verdict).toBe(expected);
});

test("a course that has ended is discontinued", () => {
  expect(extractText("On carboplatin from January to June.", { date: DATE }).drugs[0].atEnd.status).toBe(
    "discontinued",
  );
});
