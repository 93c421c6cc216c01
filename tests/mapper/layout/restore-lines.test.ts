import fc from "fast-check";
import { expect, it } from "vitest";
import { tagText } from "../tag-text.js";
import { readingOf } from "./reading-of.js";

const BLOCKS = [
  "Past Medical History:\nDiagnosis Date\n• Migraine without aura\n• Hypertension\n• Gout 2011",
  "Family History\nProblem Relation Age of Onset\n• Glaucoma Mother\n• Diabetes Neg Hx",
  "Social History\nTobacco Use\n• Smoking status: Former\nPacks/day: 1.00\nTypes: Cigarettes\n• Alcohol use: No",
  "Allergies\nAllergen Reactions\n• Codeine Nausea\n• Lisinopril Cough",
  "Current Outpatient Medications\nMedication Sig Dispense Refill\n• warfarin 5 mg tablet Take 1 daily 30 tablet 3",
  "Review of Systems\nNegative for:\nFever\nSyncope\nPositive for:\nHeadache",
  "HISTORY OF PRESENT ILLNESS\nShe has asthma.  She has had no sign of\npneumonia.  Dr.  Ames saw her.",
  "## Screening\nDo you have epilepsy? No\nDo you have anemia? Yes\n[ ] Cirrhosis\n[x] Psoriasis",
  "Assessment\nNo retinopathy\nCataract\n1. Osteoporosis\n- continue alendronate",
];

function read(text) {
  const { mentions, sentences } = tagText(text);
  return mentions.map((mention) => {
    const { concept, historical, sentence } = mention;
    return [concept?.name, readingOf(mention), historical, sentences[sentence].section].join(" ");
  });
}

it("reads a note the same whatever stands for its line breaks", () => {
  const breaks = fc.constantFrom("  ", "   ", "\r\n", "<br>", "\\n", "\\par ", "\\.br\\", "</p><p>");
  fc.assert(
    fc.property(fc.shuffledSubarray(BLOCKS, { minLength: 1 }), breaks, (blocks, lineBreak) => {
      const text = blocks.join("\n\n");
      expect(read(text.replaceAll("\n", lineBreak))).toEqual(read(text));
    }),
    { seed: 1, numRuns: 200 },
  );
});

it("reads a form of nothing but prompts", () => {
  expect(read(`gout ${"y/n: ".repeat(20_000)}`)).toHaveLength(1);
});

it("keeps every span inside a note of scraps of forms", () => {
  const piece = fc.constantFrom(
    ..."gout,smoker,warfarin,Yes,No,quit,[,],x,☐,☒,|,:,?,-,.,•,_,0,Denies,all,Allergies,<br>,&gt;,\n, ,   ".split(","),
  );
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 30, size: "max" }), (pieces) => {
      const text = pieces.join(" ");
      for (const { start, end } of tagText(text).mentions.flatMap((mention) => [mention, ...(mention.cues ?? [])])) {
        expect(start >= 0 && start < end && end <= text.length).toBe(true);
      }
    }),
    { seed: 1, numRuns: 5000 },
  );
});

it.each([
  ["No anterior   cervical lymphadenopathy.   No   weight loss.", ["denied", "denied"]],
  ["He has a past medical history of coronary   artery disease, but no known heart   failure.", ["stated", "denied"]],
  ["HISTORY:   NO SURGERIES   ASTHMA.", ["denied", "stated"]],
  ["PMH:   no surgeries   asthma since childhood.", ["denied", "stated"]],
])("reads wrapped prose whole, and a list as a list: %s", (text, readings) => {
  const mentions = tagText(text).mentions.filter(({ nested }) => !nested);
  expect(mentions.map(readingOf)).toEqual(readings);
});
