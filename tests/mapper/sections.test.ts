import fc from "fast-check";
import { expect, it } from "vitest";
import { splitSentences } from "../../src/mapper/sections.js";
import { tokenize } from "../../src/text/tokenize.js";
import { tagText } from "./tag-text.js";

const sentencesOf = (text) => splitSentences(tokenize(text));

it.each([
  "Seen by Dr. Ames today. ¦He takes 2.5 mg p.o. b.i.d. and feels well.",
  "He has had a long run of trouble with his left knee since the fall last\r\nwinter. ¦It locks.",
  "He was seen by the visiting nurse this week, who found no sign of\n\ninfection.",
  "Meds:\n¦1. aspirin 81 mg\n¦2. atenolol 50 mg",
  "aspirin 81 mg daily\n¦atenolol 50 mg daily",
  "Sodium        139        135-145 mmol/L, drawn at the outside lab\n¦potassium     4.9        3.4-5.0 mmol/L",
  "DIAGNOSES:,¦1.  Gout.,¦2.  Asthma.,¦PLAN: , Lasix 20 mg b.i.d., Zocor 10 mg.",
])("splits %j", (marked) => {
  const text = marked.replaceAll("¦", "");
  expect(sentencesOf(text).map(({ start, end }) => text.slice(start, end))).toEqual(
    marked.split("¦").map((part) => part.trim()),
  );
});

it("names sections, and ends one that would change the text after it", () => {
  const text = "Seen today.\nMEDICATIONS ON TRANSFER: aspirin\nFH: stroke\nALL: sulfa\nLUNGS: clear\nA/P: gout";
  expect(sentencesOf(text).map(({ section }) => section)).toEqual([
    "none",
    "medications",
    "family history",
    "allergies",
    "other",
    "assessment",
  ]);
});

it("puts every token in one sentence, and every span inside the text", () => {
  const piece = fc.constantFrom(
    ..."no|MI|Cr|1.9|3/4|PMH|:|.|,|(|)|-|?| |  |\n|\r\n|😀|2 beers|daily|ago|March|was|father".split("|"),
  );
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 60, size: "max" }), (pieces) => {
      const { tokens, sentences, mentions } = tagText(pieces.join(""));
      expect(sentences.map(({ firstToken }) => firstToken).concat(tokens.count)).toEqual([
        0,
        ...sentences.map(({ lastToken }) => lastToken + 1),
      ]);
      for (const { start, end } of mentions.flatMap((mention) => [
        mention,
        ...(mention.cues ?? []),
        ...(mention.measurements ?? []),
      ])) {
        expect(start >= 0 && start < end && end <= tokens.text.length).toBe(true);
      }
    }),
    { seed: 1, numRuns: 1500 },
  );
});

it.each([
  ["Came in on: aspirin", "medications"],
  ["Pre-admission: aspirin", "medications"],
  ["Leaves on (complete list): aspirin", "discharge medications"],
  ["Final medication list: aspirin", "discharge medications"],
])("%j heads a list of drugs", (text, section) => {
  expect(splitSentences(tokenize(text))[0].section).toBe(section);
});
