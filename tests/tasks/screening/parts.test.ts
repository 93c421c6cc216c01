import { expect, it } from "vitest";
import { verdictRows } from "../../../src/tasks/screening/verdict-rows.js";
import { oneCriterion, verdictsFor } from "./protocols.js";

async function lineFor(rule, notes, options?) {
  const [row] = verdictRows(await verdictsFor(oneCriterion(`rule: { ${rule} }`, options), notes));
  return JSON.parse(JSON.stringify(row));
}

it("a single leaf has no parts", async () => {
  expect(await lineFor("mention: gout", "Has gout.")).not.toHaveProperty("parts");
  expect(await lineFor("result: EGFR, is: negative", "EGFR mutation negative.")).not.toHaveProperty("parts");
});

it("each part keeps its own verdict, reason and evidence, also where it decides nothing", async () => {
  const rule = "any: [{ mention: gout }, { not: { mention: asthma } }, { mention: stroke, default: not met }]";
  const asthma = [{ text: "asthma", start: 15 }];
  expect(await lineFor(rule, "😀 Has gout and asthma.")).toMatchObject({
    verdict: "met",
    evidence: [{ text: "gout" }],
    parts: [
      { verdict: "met", decidedBy: "rules", reason: expect.stringContaining("gout"), evidence: [{ text: "gout" }] },
      { verdict: "not met", evidence: asthma, parts: [{ verdict: "met", evidence: asthma }] },
      { verdict: "not met", decidedBy: "default", evidence: [] },
    ],
  });
});

it("a default leaves the parts as they were found", async () => {
  const { verdict, parts } = await lineFor(
    "all: [{ mention: gout }, { mention: asthma }], default: not met",
    "Has gout.",
  );
  expect([verdict, ...parts.map((part) => part.verdict)]).toEqual(["not met", "met", "unknown"]);
});

it("under two nows, only the part that turns on the date is unknown", async () => {
  const rule = "all: [{ mention: gout }, { mention: myocardial infarction, happenedWithin: 6 months }]";
  const { verdict, parts } = await lineFor(rule, "2012-05-01 Has gout. NSTEMI last week.", { now: "automatic" });
  expect([verdict, ...parts.map((part) => part.verdict)]).toEqual(["unknown", "met", "unknown"]);
  expect(parts[1].reason).toMatch(/whether the dates were shifted/);
});
