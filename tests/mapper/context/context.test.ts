import { describe, expect, it } from "vitest";
import { openIndex } from "../../../src/indexing/open-index.js";
import { writeFiles } from "../../write-files.js";
import { compareMarks, tagText } from "../tag-text.js";

const contextOf = (mention) =>
  [
    ...["negated", "uncertain", "historical", "hypothetical"].filter((attribute) => mention[attribute]),
    mention.subject !== "patient" && mention.subject,
    mention.status,
  ]
    .filter(Boolean)
    .join(" ");

const CASES = {
  negation: [
    "Denies [cough|negated], [rash|negated] and [syncope|negated].",
    "No [fever|negated] but has [chills|].",
    "No [edema|negated], mild [tenderness|].",
    "[Cough|negated]: none  [Fever|]: yes  [Rash|negated]: no",
    "[Illicits|negated] - denies.",
    "[Alcohol|negated] none.",
    "No [calcification|negated] is seen within the [thyroid nodule|].",
    "No [mass|negated] in the lung to suggest [malignancy|negated].",
    "Nitroglycerin did not relieve the [chest pressure|].",
    "[Carotid bruits|negated] are not heard.",
    "No [cyanosis|negated], 2+ [pitting edema|].",
    "Negative for [transient ischemic attack|negated] (TIA), [seizure|negated] or [stroke|negated].",
    "No problems during the stay such as [pneumonia|negated].",
    "[Street drugs|negated]: [ ] Yes [x] No",
    "[Asthma|]: [x] Yes [ ] No",
    "No change in his [angina|].",
    "[Pneumonia|negated] was ruled out.",
    "Non-[diabetic|negated], [hypertensive|].",
    "No [bleeding|negated] on [warfarin|active].",
    "No [chest pain|negated] since the [MI|].",
    "She does not smoke, drink or use any [illicit drugs|negated].",
    "[Diabetes|] (no [retinopathy|negated]), [gout|].",
    "A man with no [cough|negated] who presents with [dyspnea|active].",
    "There is no evidence on any of the films that we took today of\n[pneumonia|negated].",
    "Denies:\n- [cough|negated]\n- [fever|negated]\n\n[Gout|] is quiet.",
    "No [edema|negated], [lungs are clear|].",
    "Non-ST elevation MI and [pneumonia|].",
  ],
  "a denial in a list of diagnoses": [
    "PMH: [migraine|historical] without [nausea|negated historical], [gout|historical], [asthma|historical].",
    "[Cirrhosis|] without [ascites|negated] / [gout|] / [asthma|]",
    "[Gallstones|] without [cholecystitis|negated], [cholangitis|negated] or [pancreatitis|negated].",
    "[Anemia|], not otherwise specified, [gout|].",
    "A man with [gout|], no [fever|negated], [asthma|uncertain] and [psoriasis|uncertain].",
    "A man with [gout|], no [fever|negated], [asthma|negated] or [psoriasis|negated].",
    "EXAM: [Hernia|] without [tenderness|negated], [erythema|negated].",
  ],
  doubt: [
    "Cannot exclude [pneumonia|uncertain].",
    "Admitted to r/o [MI|uncertain].",
    "[Appendicitis|uncertain] is not ruled out.",
    "Possible [pneumonia|uncertain], [hypertension|].",
    "? [gout|uncertain]",
  ],
  time: [
    "History of [stroke|historical].",
    "A 3-day history of [cough|].",
    "Old [MI|historical], [angina|].",
    "[Appendectomy|historical] as a child.",
    "PMH: [asthma|historical]",
    "Return if you have [fever|hypothetical].",
    "The risks include [bleeding|hypothetical], [stroke|hypothetical] and [MI|hypothetical].",
    "[DVT|hypothetical] prophylaxis",
  ],
  subject: [
    "Her mother had [breast cancer|family].",
    "[Colon cancer|family] in his father.",
    "His mother says he has [asthma|].",
    "A mother of two with [asthma|].",
    "Lives with his wife and has [gout|].",
    "A 70-year-old man. His wife came too, and she has [dementia|other].",
    "A 70-year-old man. His granddaughter came too, and she has [asthma|family].",
    "FAMILY HISTORY\nMother: [diabetes|family]\n\nHe has [gout|].",
    "FAMILY HISTORY:, [Stroke|family].,ASSESSMENT:, [Gout|].",
  ],
  "other people": [
    "Recently widowed. He died of an [MI|other].",
    "Her brother moved in. He has [schizophrenia|family].",
    "Her mother lives with them. [Stroke|uncertain historical] last year.",
    "Her partner drinks. He has [cirrhosis|other].",
    "Her mother is 80. She has [gout|uncertain].",
    "Her mother is here today. She has [gout|].",
    "His father died young. He has [gout|].",
    "His wife is well. [Gout|] is quiet.",
    "Lives with his aunt, who has [COPD|family].",
    "Brought in by his daughter after a [seizure|].",
    "Like his father, he has [gout|].",
    "The source patient has [hepatitis C|other].",
    "Donor history:\n[Hepatitis C|other]\n\n[Gout|] is quiet.",
    "Raised by an [alcoholic|family] father.",
    "A [diabetic|] mother of two.",
  ],
  "mothers and babies": [
    "Two-day-old girl. Maternal [hypertension|family] and [asthma|family].",
    "A 30-year-old in labor. Maternal [fever|].",
    "Newborn exam.\nMaternal medications: [sertraline|family active] 50 mg daily.",
    "Term newborn. Pregnancy complicated by [hypothyroidism|family], and the baby has [jaundice|].",
    "Three-day-old boy, delivered by [cesarean section|other].",
    "Twenty-five-year-old woman, delivered by [cesarean section|].",
    "Mother of a toddler, now [pregnant|] again.",
    "Postpartum day 2. The baby has [jaundice|family].",
    "Four-day-old boy. The baby has [jaundice|].",
    "She is [breastfeeding|] her three-month-old.",
    "A 17-month-old baby girl with [anemia|].",
  ],
  switches: [
    "Switched from [warfarin|stopped] to [apixaban|active].",
    "We changed him to [apixaban|active] 5 mg from [warfarin|stopped].",
    "[Lisinopril|stopped] → [losartan|active]",
    "[Simvastatin|stopped] 40 => [rosuvastatin|active] 20",
    "Swapped [sertraline|stopped] 100 mg for [venlafaxine|active].",
    "[Ticagrelor|active] has replaced [clopidogrel|stopped].",
    "[Losartan|active] was substituted for [lisinopril|stopped].",
    "[Metformin|active] 500 stopped, changed to 1000 mg.",
    "Stopped [glipizide|stopped], [metformin|active] unchanged.",
    "Stop [lisinopril|stopped] 10 mg, [amlodipine|stopped] 5 mg.",
    "No change to [lisinopril|] or to [amlodipine|].",
    "Everything except [metoprolol|] was stopped.",
    "He has been weaned off [steroids|stopped].",
  ],
  status: [
    "[Aspirin|stopped] and [Plavix|stopped] were held.",
    "Stop [ibuprofen|stopped], start [Tylenol|active].",
    "Do not stop [aspirin|active].",
    "ALLERGIES: [penicillin|allergy], [codeine|allergy]",
    "No true allergy to [aspirin|negated allergy].",
    "Scheduled for [colectomy|planned].",
    "She declined [colonoscopy|declined].",
    "The [rash|resolved] has resolved.",
  ],
};

describe.each(Object.entries(CASES))("%s", (_, sentences) => {
  it.each(sentences)("%j", (marked) => {
    const [found, expected] = compareMarks(marked, contextOf);
    expect(found).toEqual(expected);
  });
});

it("keeps the words that gave each attribute", () => {
  const text = "Her father never had a stroke.";
  const { cues } = tagText(text).mentions.find(({ concept }) => concept.name === "stroke");
  expect(cues.map(({ attribute, start, end }) => [attribute, text.slice(start, end)])).toEqual([
    ["subject", "father"],
    ["negated", "never"],
  ]);
});

describe("a user's rules", () => {
  const withRule = (row) => {
    const at = writeFiles({ "cues.tsv": `effect\tdirection\treach\tgroups\tphrases\n${row}\n` });
    return openIndex(undefined, { rules: at("cues.tsv") });
  };

  it("add to the built-in ones", async () => {
    const { mapper } = await withRule("negated\tbefore\t20\t\t{nae,nil} sign o");
    expect(tagText("Nae sign o fever. No cough.", mapper).mentions.map(({ negated }) => negated)).toEqual([true, true]);
  });

  it("are refused when an effect is unknown", async () => {
    await expect(async () => (await withRule("denied\tbefore\t20\t\tnae")).mapper).rejects.toThrow(
      /"denied" is no effect/,
    );
  });
});
