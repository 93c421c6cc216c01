import { describe, expect, it } from "vitest";
import { openIndex } from "../../src/index.js";
import type { Fact } from "../../src/input/note.js";
import { createFactReader } from "../../src/mapper/read-fact.js";

const { ontology, mapper } = await openIndex();
const readFact = createFactReader(ontology, mapper);
const read = (name: string, fields: Partial<Fact>) =>
  readFact({ kind: "result", names: [name], codes: [], file: "rows.csv", line: 2, ...fields });
const resultOf = (name: string, value: string, unit?: string, range?: string) =>
  read(name, { value, unit, range }).mentions[0].measurements?.[0];

describe("a row's name", () => {
  it.each([
    ["EGFR", "55", "estimated glomerular filtration rate"],
    ["EGFR", "Detected", "EGFR"],
    ["ESR", "30", "erythrocyte sedimentation rate"],
    ["HIV", "Negative", "HIV test"],
    ["Guaiac", "Positive", "fecal occult blood test"],
  ])("%s with the value %s is %s", (name, value, test) => {
    expect(read(name, { value }).mentions.map(({ concept }) => concept?.name)).toEqual([test]);
  });

  it("is a drug among medications, although it reads as a level", () => {
    expect(read("Digoxin 0.25 MG/ML Injection", { kind: "medication" }).mentions[0].concept?.name).toBe("digoxin");
  });

  it("is understood where it says that there is no allergy", () => {
    expect(read("None", { kind: "allergy" })).toEqual({
      mentions: [expect.objectContaining({ negated: true })],
      unread: undefined,
    });
  });
});

describe("a row's value", () => {
  it.each(["", "-", "elevated"])('"%s" takes no number from the unit', (value) => {
    expect(resultOf("Platelets", value, "10*3/uL")?.low).toBeUndefined();
  });

  it.each(["130 H", "130*", "130 repeated"])('"%s" keeps the unit and range of its row', (value) => {
    expect(resultOf("Creatinine", value, "umol/L", "60-110")).toMatchObject({
      low: expect.closeTo(1.47, 1),
      reference: { high: expect.closeTo(1.24, 1) },
    });
  });

  it("is flagged by an L that is not its unit", () => {
    expect(resultOf("Hemoglobin", "9.5 L", "g/dL")).toMatchObject({ low: 9.5, flag: "low" });
  });

  it("in a unit of its own does not take the range of another", () => {
    expect(resultOf("Creatinine", "1.2 mg/dL", "umol/L", "60-110")).toMatchObject({ low: 1.2, reference: undefined });
  });
});
