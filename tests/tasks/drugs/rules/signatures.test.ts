import { describe, expect, test } from "vitest";
import { markRelations, unmarked } from "../extract-text.js";

const cases = {
  "lists and prose": [
    "[Lisinopril] [10 mg=Strength] [p.o.=Route] [daily=Frequency], [Coreg] [6.25 mg=Strength] [b.i.d.=Frequency]",
    "She takes [20 mg=Strength>Lipitor] of [Lipitor] and [10 mg=Strength>Zetia] of [Zetia] [nightly=Frequency].",
    "He got [Lasix] [40 mg=Strength] and [IV=Route>steroids] [steroids].",
    "[Aspirin] [81 mg=Strength]. Later [aspirin] [325 mg=Strength].",
    "Continue [Keppra]. We will increase it to [750 mg=Strength] [twice a day=Frequency].",
    "[Two units=Dosage>packed red blood cells] of [packed red blood cells] were given.",
    "[Nicotine] [patch=Form] [21 mg=Strength] [daily=Frequency].",
    "She was given [IV fluids] at [125 mL an hour=Dosage].",
    "[Insulin] [sliding scale=Dosage] [before meals and at bedtime=Frequency].",
    "[Lidocaine] [1%=Strength] with [epinephrine] [1:100,000=Strength].",
  ],
  "ranges, combinations, tapers and spelled numbers": [
    "[Percocet] [5/325=Strength] [one to two=Dosage] [tablets=Form] [q.4-6h. p.r.n.=Frequency]",
    "[Advair] [250/50=Strength] [one=Dosage] [puff=Form] [b.i.d.=Frequency]",
    "[Prednisone] [40 mg=Strength] [daily=Frequency] [for 3 days=Duration], then [20 mg=Strength] [x 1 week=Duration].",
    "Give [forty milligrams=Strength>furosemide] of [furosemide] [every other day=Frequency].",
    "[Digoxin] [.125 mg=Strength] [one and a half=Dosage] [tablets=Form] [on Mondays and Fridays=Frequency].",
    "[Cisplatin] [75 mg/m2=Strength] [IV=Route] [every 3 weeks=Frequency] [for 6 cycles=Duration].",
  ],
  "discharge summaries and tables": [
    "1. [Metoprolol Tartrate] [25 mg=Strength] [Tablet=Form] Sig: [One (1)=Dosage] [Tablet=Form] [PO=Route] [BID (2 \ntimes a day)=Frequency].\nDisp:*60 Tablet(s)* Refills:*2*",
    "[Heparin] [5,000 unit/mL=Strength] [Solution=Form] Sig: [5000 (5000) units=Dosage] [Injection=Route] [TID=Frequency]",
    "[atorvastatin] ([LIPITOR]) [40 MG=Strength>atorvastatin] [tablet=Form>atorvastatin]",
    "Drug | Dose | Route | Frequency\n[Metformin] | [500 mg=Strength] | [PO=Route] | [BID=Frequency]\n[Senna] | [2=Dosage] [tabs=Form] | [PO=Route] | [qhs=Frequency]",
    "Medications:\n[ASA] [81=Strength]\n[lisinopril] [10=Strength] [daily=Frequency]\n[Lasix] [20=Strength] [qAM=Frequency]",
  ],
  "drugs that the vocabulary lacks": [
    "Started on [Qwertex] [20 mg=Strength] [daily=Frequency].",
    "She takes [zelvoprim] [5 mg=Strength] [p.o.=Route] [t.i.d.=Frequency]",
    "He is now on [florbatinib].",
    "MEDICATIONS: [Lasix], [Zorbex], and [aspirin].",
  ],
  "what is no signature": [
    "Digoxin level was 2.1 ng/mL and potassium 4.2 mEq/L.",
    "Glucose was 110 mg/dL on [metformin].",
    "Continue [insulin] and check glucose q.i.d.",
    "Continue [Zoloft]. Follow up in 2 weeks or as needed.",
    "He had [Lovenox] a week ago and may see Dr. Zorb p.r.n.",
    "The spleen weighs 200 grams. He drinks 2 L of beer daily.",
  ],
};

for (const [name, sentences] of Object.entries(cases)) {
  describe(name, () => test.each(sentences)("%s", (marked) => expect(markRelations(unmarked(marked))).toBe(marked)));
}
