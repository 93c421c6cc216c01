import { expect, test } from "vitest";
import { screenPatient } from "../../src/tasks/screening/screen-patient.js";
import { readTimeline } from "../../src/tasks/timeline/read-timeline.js";
import { index } from "../mapper/tag-text.js";
import { extractText } from "../tasks/drugs/extract-text.js";
import { oneCriterion, verdictsFor } from "../tasks/screening/protocols.js";

const DATE = "2023-09-01";
const shown = (dates) => dates && `${dates.earliest} ${dates.latest}`;

test.each([
  ["Carboplatin from January to June.", "2023-01-01 2023-01-31", "2023-06-01 2023-06-30"],
  ["From January through June she received carboplatin.", "2023-01-01 2023-01-31", "2023-06-01 2023-06-30"],
  ["Carboplatin from November to February 2021.", "2020-11-01 2020-11-30", "2021-02-01 2021-02-28"],
  ["Carboplatin from November 2020 to February.", "2020-11-01 2020-11-30", "2021-02-01 2021-02-28"],
  ["Carboplatin Jan-June 2021.", "2021-01-01 2021-01-31", "2021-06-01 2021-06-30"],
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
])("%s on %j is %s", async (rule, text, expected) => {
  expect((await verdictsFor(oneCriterion(`rule: { ${rule} }`), `${DATE} ${text}`))[0].verdict).toBe(expected);
});

test.each([
  ["within", "met"],
  ["happenedWithin", "not met"],
])("%s sees an illness's row that ended last month as %s", async (window, expected) => {
  const row = {
    file: "f",
    line: 2,
    kind: "condition",
    codes: [],
    names: ["pneumonia"],
    date: "2022-01-05",
    end: "2023-08-05",
  };
  const protocol = oneCriterion(`rule: { mention: pneumonia, ${window}: 3 months }`);
  const options = { protocol, mapper: index.mapper, reader: "rules", asOf: DATE, asOfIsDefault: false };
  expect((await screenPatient({ id: "1", notes: [], facts: [row] }, options)).verdicts[0].verdict).toBe(expected);
});

test("a course that has ended is discontinued", () => {
  expect(extractText("On carboplatin from January to June.", { date: DATE }).drugs[0].atEnd.status).toBe(
    "discontinued",
  );
});
