import { describe, expect, test } from "vitest";
import { markRelations, unmarked } from "../extract-text.js";

const cases = {
  reasons: [
    "Started [warfarin] for [atrial fibrillation=Reason].",
    "[Zofran] [p.r.n.=Frequency] [nausea=Reason] or [vomiting=Reason].",
    "His [cellulitis=Reason>vancomycin+Zosyn] was treated with [vancomycin] and [Zosyn].",
    "PMH: asthma, gout, [hypothyroidism=Reason>Synthroid] on [Synthroid].",
    "She has [migraines=Reason>Topamax], for which she takes [Topamax].",
    "PLAN:\n1. [Hypertension=Reason>amlodipine]. Continue [amlodipine].",
    "I prescribed [penicillin] and [Vicodin] for [pain=Reason].",
    "[Klonopin] [1 mg=Strength] [q.h.s.=Frequency] for [night frights=Reason].",
    "She was found to be in [heart failure=Reason>furosemide]. They sent her home on [furosemide].",
  ],
  "harms in notes": [
    "[Lisinopril] was held for [hyperkalemia=ADE].",
    "He has had a [cough=ADE>lisinopril] on [lisinopril].",
    "[AKI=ADE>vancomycin] likely 2/2 [vancomycin].",
    "[Metformin] gave her [diarrhea=ADE].",
    "She developed a [rash=ADE>Bactrim] two days after starting [Bactrim].",
    "[Steroid]-induced [hyperglycemia=ADE].",
    "[Zocor] was switched to [Crestor] due to [myalgias=ADE>Zocor].",
    "ALLERGIES: [Codeine], [sulfa] ([hives=ADE]).",
    "Pt says [Ambien] caused [weird dreams=ADE].",
  ],
  "harms in case reports": [
    "[Acute pancreatitis=ADE>mesalamine] after [mesalamine] therapy.",
    "We report [hyponatremia=ADE>sertraline] in a woman with diabetes who was receiving [sertraline].",
    "[Zorbafene]-induced [glomerulopathy=ADE].",
    "[Hepatotoxicity=ADE>ketoconazole] of [ketoconazole].",
    "A man given [methotrexate] for [psoriasis=Reason] developed [pneumonitis=ADE].",
  ],
  "neither one": [
    "Allergic to [penicillin].",
    "He has a [penicillin] allergy.",
    "No rash or nausea from the [amoxicillin].",
    "She denies cough on [lisinopril].",
    "[Lisinopril] did not cause angioedema.",
    "The rash is not due to [Bactrim].",
    "He tolerated [morphine] without nausea.",
    "We discussed the risks of [warfarin], including bleeding.",
    "Call if you develop a rash while taking [Bactrim].",
    "Patient with hypertension and diabetes takes [aspirin] and has knee pain.",
    "He has gout and anemia, and presented with a fall while taking [Nexium].",
  ],
};

for (const [name, sentences] of Object.entries(cases)) {
  describe(name, () => test.each(sentences)("%s", (marked) => expect(markRelations(unmarked(marked))).toBe(marked)));
}
