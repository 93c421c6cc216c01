import { expect, test } from "vitest";
import { byRank, findingsOf, standingOf } from "../../../../src/tasks/screening/ranking/standing.js";

const stand = (criteria, answers, patient = "p") => {
  const reported = criteria.map((criterion, at) => ({ id: `C${at}`, kind: "inclusion", ...criterion }));
  const verdicts = answers.map((verdict) => ({ verdict, evidence: [] }));
  return standingOf({ ...findingsOf({ patient, verdicts }, reported), incomplete: false }, reported);
};

test("an unreviewed criterion flags a patient and lowers the rank, but rules nobody out", () => {
  const criteria = [{ reviewed: false, kind: "exclusion" }, { reviewed: true }];
  const flagged = stand(criteria, ["met", "met"], "flagged");
  expect(flagged).toMatchObject({ status: "possible", against: ["C0"], toCheck: ["C0"] });
  const cohort = [
    stand(criteria, ["not met", "not met"], "out"),
    flagged,
    stand(criteria, ["not met", "unknown"], "open"),
  ];
  expect(cohort.sort(byRank).map(({ patient }) => patient)).toEqual(["open", "flagged", "out"]);
});

test("a criterion that is decided at the visit is not ranked", () => {
  expect(stand([{ atVisit: true }, {}], ["not asked", "met"])).toMatchObject({
    status: "eligible",
    toCheck: [],
    openInclusions: 0,
  });
});
