import { describe, expect, it } from "vitest";
import { findAge, findSex } from "../../../src/mapper/values/find-demographics.js";
import { valuePhrases } from "../../../src/mapper/values/value-words.js";
import { starterId } from "../../../src/ontology/concept.js";
import { allLabs } from "../../../src/ontology/labs.js";
import { isoFromDay } from "../../../src/text/day.js";
import { compareMarks, tagText } from "../tag-text.js";

const days = ({ earliest, latest }) =>
  earliest === latest ? isoFromDay(earliest) : `${isoFromDay(earliest)}..${isoFromDay(latest)}`;

const result = ({ low, high, unit, flag, reference, goal, date }) =>
  [
    goal && "goal",
    low === high ? low : `${low ?? ""}~${high ?? ""}`,
    (low ?? high) !== undefined && unit === undefined && "no unit",
    flag,
    reference && `(${reference.low}-${reference.high})`,
    date && days(date),
  ]
    .filter((part) => part === 0 || part)
    .join(" ");

describe("results", () => {
  it.each([
    "[HbA1c|7.2] 7.2%",
    "[HbA1c|7.2] 7,2 %",
    "[A1c|7.2] was seven point two.",
    "[HbA1c|7] of 53 mmol/mol",
    "[A1c|9.8; 7.4] has come down nicely from 9.8 to 7.4.",
    "[A1c|8.5; 7.6] 7.6, down from 8.5",
    "[A1c|10.2; goal ~7] 10.2, goal <7.",
    "Goal [A1c|goal 7.5] 7.5",
    "Transfuse for [hemoglobin|goal ~7] < 7.",
    "[Hemoglobin|] dropped 2 g/dL.",
    "[Hemoglobin|8.1] dropped about 2 g/dL to 8.1.",
    "[Calcium|8.4] decreased 8.4, [creatinine|] increased 0.3 mg/dL",
    "[Cr|1.2; 1.8] rose 1.2 -> 1.8",
    "[Creatinine|2.8; 1.2] 1.2 (peak 2.8).",
    "[Creatinine|1.2; 2.8] rose from 1.2 to a peak of 2.8.",
    "[A1c|8.3] is still above goal at 8.3.",
    "[A1c|7~7.9] has been in the 7s.",
    "[A1c|7.2] on metformin was 7.2.",
    "Check [A1c|] and increase lisinopril to 20.",
    "[A1c|7.9 2090-06-01..2090-06-30; 8.4 2090-12-01..2090-12-31] 6/90 7.9, 12/90 8.4",
    "[BUN|32]/[Cr|1.9] 32/1.9",
    "[BUN|40] and [creatinine|2.1] were 40 and 2.1, respectively.",
    "Na 138 [K|3.7] 3.7 [Cr|1.9]1.9",
    "[Creatinine|1.9] 168 umol/L",
    "[Creatinine|1.9] 1.9 milligrams per deciliter",
    "[Creatinine clearance|45] 45 cc per minute",
    "[Creatinine|1.9] 168 µmol/L",
    "[Platelets|150] 150 x10^3/µL",
    "[Glucose|] 50 milligrams",
    "[Cr|1.7] (mg/dL) 1.7",
    "[Cr|1.2; 1.9; 1.4] 1.2-->1.9-->1.4",
    "[Creatinine|1.6~1.9] has been running between 1.6 and 1.9.",
    "[Creatinine|normal] normal, output was 20.",
    "Elevated [creatinine|1.3 high] of 1.3",
    "24 hr urine: calcium 142 mg, [creatinine|] 1.7 g/day",
    "Hold metformin if [Cr|goal 1.5~] >1.5.",
    "[eGFR|60~] > 60",
    "[ECOG|2~] 2 or higher, [platelets|~100] 100 or lower",
    "[ECOG|2~] at least 2",
    "[eGFR|60~] 60 mL/min and above.",
    "[Creatinine|~1.5] no greater than 1.5",
    "[Weight|90.72~] 200 or more pounds",
    "[MMSE|24~] 24/30 or higher",
    "[MMSE|~24] below 24/30",
    "[T-score|~-2.5] -2.5 or lower",
    "[T-score|~-2.5] below -2.5",
    "[ECOG|2~] 2 or worse, [Karnofsky|~60] 60 or worse, [EF|35~] 35% or better",
    "[Sodium|] 140 or better",
    "[Hemoglobin|9] 9 and lower back pain",
    "[Creatinine|2.1] went up to 2.1",
    "[ALT|100 (undefined-33)] 100 U/L, normal up to 33",
    "[ALT|100 (undefined-33)] 100, reference range at or below 33",
    "[ALT|30] 30, normal over 2 years.",
    "[ALT|30] 30, normal > 2 years.",
    "[ALT|30] 30 normal over 3 visits.",
    "[ALT|200] 200, range up to 250.",
    "[INR|] not to exceed 3.0.",
    "No episodes of [creatinine|] exceeding 2.0.",
    "Stop sotalol for [QTc|] longer than 500.",
    "[Platelets|] at or below 50 require transfusion.",
    "[Hb|12.5] 12.5 gms%",
    "[Hemoglobin|9.5] 9.5 gms",
    "[Creatinine|1.2] 1.2 mgs%",
    "[Blood sugar|250] 250 milligrams percent",
    "[Platelets|150] 150,000 uL, [WBC|7] 7000 cumm",
    "[PSA|4.5] 4.5 ng, [ferritin|200] 200 ug, [ALT|40] 40 international units",
    "[CrCl|45] 45 mls",
    "[CrCl|] 45 mL/hr",
    "[Respiratory rate|18] 18 minute",
    "[Heart rate|] 30 minutes later",
    "[Sodium|140] 140 millimoles",
    "[Vitamin D level|25] 25 ng",
    "IV [IgG|] 12.0 g",
    "[BUN|100~]/[Cr|1.5] >100/1.5",
    "[PT|14]/[INR|1.1]/[PTT|150~] 14/1.1/>150",
    "[AST|45]/[ALT|500~] 45/>500",
    "[Glucose|100~120] 100-120,3 times a day.",
    "[HbA1c|7.2~7.8] 7,2-7,8 %",
    "[EF|55~] 55% or better, [eGFR|60~] 60 or better, [ANC|1.5~] 1500 or better",
    "[Creatinine clearance|150~] 150 or better, [creatinine|~0.5] 0.5 or better",
    "[Weight|80] 80 kg and up 2 kg",
    "[Weight|180 no unit] 180",
    "[Creatinine|1.8 high (0.6-1.3)]    1.8   H    0.6-1.3 mg/dL",
    "         03/06    03/10    Ref\nBUN      48 H     11       7-22\n[Creat|2.3 high (0.6-1.2) 2091-03-06; 0.9 (0.6-1.2) 2091-03-10]    2.3 H    0.9      0.6-1.2",
  ])("%j", (marked) => {
    const [found, expected] = compareMarks(marked, ({ measurements = [] }) => measurements.map(result).join("; "));
    expect(found).toEqual(expected);
  });

  it.each(["Elevated LDL - 20 mg Lipitor daily.", "Hemoglobin drop of 3 gm."])("%s gives no number", (text) => {
    expect(
      tagText(text).mentions.flatMap(({ measurements }) => measurements?.flatMap(({ low }) => low ?? []) ?? []),
    ).toEqual([]);
  });

  it.each([
    "Weight was 2870 gm",
    "Weight 450 grams",
    "Hemoglobin 9.5 mg/dL",
    "Serum potassium 7 mEq",
    "TSH 0.1 or better",
  ])("keeps %j as a result with no value", (text) => {
    const results = tagText(text).mentions.flatMap(({ measurements = [] }) => measurements.map(result));
    expect(results).toEqual([""]);
  });

  it.each(["higher is better", "lower is better", "also an amount"])("lists only tests under %j", (list) => {
    expect(valuePhrases(list).filter((name) => !allLabs().has(starterId(name)))).toEqual([]);
  });

  it.each(["BP at least 140/90", "BP 140/90 or higher"])("bounds both halves of %j", (text) => {
    const results = tagText(text).mentions.flatMap(({ measurements = [] }) => measurements.map(result));
    expect(results).toEqual(["140~", "90~"]);
  });

  it("splits a blood pressure", () => {
    const parts = tagText("BP 132/74").mentions.filter(({ measurements }) => measurements);
    expect(parts.map(({ concept, measurements }) => [concept.name, measurements[0].low])).toEqual([
      ["systolic blood pressure", 132],
      ["diastolic blood pressure", 74],
    ]);
  });
});

describe("dates of events, in a record of 2091-03-14", () => {
  it.each([
    "[MI|2081-01-01..2081-12-31] in 2081, [CABG|] later",
    "[MI|2088-01-01..2088-12-31] x2 ('85, '88)",
    "[MI|2090-03-11..2090-11-03] on 11/3/90",
    "[MI|2090-11-03] on 11/3/90; [CABG|2090-11-23] on 11/23/90",
    "[MI|2090-11-23] on 23/11/2090; [CABG|2090-12-03] on 3/12/2090",
    "[MI|2090-12-01..2090-12-31] in December, two [stents|]",
    "On March 2nd, 2090 he had a [stroke|2090-03-02].",
    "[Stroke|2091-02-20..2091-02-22] 3 weeks ago",
    "Hospitalized last summer for [DKA|2090-06-01..2090-08-31].",
    "In 2080 he had an [MI|2080-01-01..2080-12-31], and last month a [cholecystectomy|2091-02-01..2091-02-28].",
    "[Murmur|] 2/6",
    "[Metformin|] 2000 mg",
    "[Asthma|] may be worse",
  ])("%j", (marked) => {
    const [found, expected] = compareMarks(marked, ({ date }) => (date ? days(date) : ""));
    expect(found).toEqual(expected);
  });
});

it.each([
  ["Drinks a six pack every night.", [42, 42]],
  ["3 or 4 beers daily", [21, 28]],
  ["More than 3 beers a day.", [21, undefined]],
  ["More than 2-3 beers a day.", [14, undefined]],
  ["Rarely drinks more than 2-3 beers a day.", [0, 21]],
  ["He doesn't drink more than 2 beers a day.", [0, 14]],
  ["Smokes rarely, drinks more than 3 beers a day.", [21, undefined]],
  ["ETOH -> 2 beers/day", [14, 14]],
  ["ETOH: >6 beers/day", [42, undefined]],
  ["Has 3 or more beers a day.", [21, undefined]],
  ["No more than two glasses of wine a week.", [0, 2]],
  ["EtOH: 1 pint vodka daily.", [59.5, 59.5]],
  ["Has 2 beers on weeknights and 6 on Saturdays.", [16, 16]],
  ["Two glasses of wine three times a week.", [6, 6]],
  ["Has 8 beers each Thursday, Friday and Saturday.", [24, 24]],
  ["Four beers a day on weekends.", [8, 8]],
  ["Quit drinking in 2080.", [0, 0]],
  ["Denies tobacco or alcohol.", [0, 0]],
  ["She drinks 8 glasses of water a day.", undefined],
])("reads the drinks a week in %j", (text, expected) => {
  const intake = tagText(text).mentions.find(({ concept }) => concept?.name === "alcohol intake")?.measurements[0];
  expect(intake && [intake.low, intake.high]).toEqual(expected);
});

it.each([
  ["A 66-year-old woman with gout.", 66, "female"],
  ["57 yo M with gout", 57, "male"],
  ["A seventy-two-year-old man.", 72, "male"],
  ["A three-day-old wound.", undefined, undefined],
  ["58F with a fall", 58, "female"],
  ["HPI: 44M with gout", 44, "male"],
  ["Pt is a 44F.", 44, "female"],
  ["Temp: 98F", undefined, undefined],
  ["Age: 41  Sex: Male", 41, "male"],
  ["Her 45-year-old son came. She is 80 years old and her knee hurts her.", 80, "female"],
  ["Temp was 99 F today.", undefined, undefined],
])("finds age and sex in %j", (text, age, sex) => {
  expect([findAge(text)?.years, findSex(text)?.sex]).toEqual([age, sex]);
});
