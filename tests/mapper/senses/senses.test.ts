import { describe, expect, test } from "vitest";
import { openIndex } from "../../../src/indexing/open-index.js";
import { readSenseRules } from "../../../src/mapper/senses/sense-rules.js";
import { starterId } from "../../../src/ontology/concept.js";
import { SECTION_KINDS } from "../../../src/text/sentence.js";
import { expectMarked } from "../marked-text.js";

describe("shorthand", () => {
  test.each([
    "[PT=prothrombin time] 13.2, INR 1.1.",
    "Continue [PT=physical therapy] and OT.",
    "[Pt=] is a 60 yo man.",
    "Sat 98% on [RA=].",
    "Soaking a [PAD=] an hour.",
    "Shocked for monomorphic [VT=ventricular tachycardia] at 200 bpm.",
    "[RA=rheumatoid arthritis], on methotrexate.",
    "History of [MS=multiple sclerosis].",
    "Echo shows moderate [MS=mitral stenosis] and mild [MR=mitral regurgitation].",
    "[Ms=]. Jones and [Mr=]. Smith came.",
    "No [CVA=] tenderness.",
    "History of [CVA=stroke].",
    "CT showed no [PE=pulmonary embolism].",
    "[PE=] tubes were placed.",
    "[Ca=serum calcium] 9.1.",
    "Mother died of [CA=malignant neoplasm].",
    "Lives in Detroit, [MI=].",
    "[ASA=] class II.",
    "John, [aka=] Jack.",
    "S/p left [AKA=above-knee amputation].",
    "Follow up with her [PCP=].",
    "Bactrim for [PCP=Pneumocystis pneumonia].",
    "Zorblax [CR=] 25 mg.",
    "Tussin [DM=] as needed.",
    "Abdomen soft, +[BS=].",
    "[BS=glucose] 240 this morning.",
    "Stent to the mid [LAD=].",
    "Neck supple, no [LAD=lymphadenopathy].",
    "SVG to the [PDA=].",
    "[Mg=serum magnesium] 1.8.",
    "Lasix 40 [mg=] daily, 20 [MG=] at night.",
    "A [K=] wire was placed.",
    "[T=temperature] 98.6, [P=heart rate] 80, BP 120/80.",
    "G 2, [P=] 2.",
    "Fusion from [T4=] to T6.",
    "Smokes 1 [ppd=].",
    "She has [ASD=?atrial septal defect|autism spectrum disorder].",
    "She has [ASD=atrial septal defect]. The atrial septal defect is small.",
    "P. Nordquist, [AuD=]",
    "Addiction [c/s=] placed.",
    "Prior [c/s=cesarean section] for breech.",
    "EKG shows an old [infarct=myocardial infarction].",
    "Eye exam: mild [DR=diabetic retinopathy] OU.",
    "No [Dr=]. was there.",
    "A new Boston [Sci=] stent, 25 [mCi=].",
  ])("%s", expectMarked);
});

describe("case", () => {
  test.each([
    "A child with [ALL=acute lymphoblastic leukemia].",
    "They are [all=] well.",
    "THEY ARE [ALL=] WELL.",
    "SEVERE [AS=aortic stenosis] ON ECHO.",
    "It is not as severe [as=] it was.",
    "pmh: htn, [pad=peripheral arterial disease], [cad=coronary artery disease]",
    "pt with [cad=coronary artery disease] c/o [sob=dyspnea], [bun=blood urea nitrogen] 32",
    "A grounding [pad=] was placed. We [met=] her.",
    "[Pulmonary embolism (PE)=] is rare.",
    "Pleural effusion ([PE=pleural effusion]) was seen.",
    "Aortic stenosis (AoSt) is severe. Her [AoSt=aortic stenosis] is worse.",
    "The mood index (MI) fell. Her [MI=] was 4.",
  ])("%s", expectMarked);
});

describe("lab or drug", () => {
  test.each([
    "[Potassium=serum potassium] 4.2.",
    "[Potassium=serum potassium] was 4.2 mEq/L.",
    "[Potassium=potassium supplement] 20 mEq daily.",
    "She takes [calcium=calcium supplement] and [iron=iron supplement].",
    "[Calcium=serum calcium] 8.0 mg%.",
    "Check [magnesium=serum magnesium].",
    "LABS: [B12=serum vitamin B12], TSH.",
    "MEDICATIONS:\n1. [Calcium=calcium supplement]\n2. [Vitamin D=vitamin D]\n3. Lasix",
    "[Vitamin D=25-hydroxyvitamin D] 18 ng/mL.",
    "We discussed [zinc=?serum zinc|zinc supplement].",
    "MEDICATIONS: atorvastatin [calcium=], a [calcium=] channel blocker, lovastatin [calcium=].",
    "Cleaned with an [alcohol=] swab.",
    "Denies [alcohol=alcohol].",
    "[Estrogen=] receptor studies were sent.",
    "There is [infarction=infarction] of the head of the phalanx.",
    "CT head shows an old [infarct=brain infarction].",
    "The right knee was [septic=septic arthritis].",
    "After a hip fracture he became [septic=sepsis].",
    "[Smoke=spontaneous echo contrast] fills the atrial appendage.",
    "She does not [smoke=smoking] and has a thrombus.",
    "A junctional [pacemaker=] took over.",
    "Seen by the [Infection=] Disease team.",
    "[Infectious disease=] was consulted.",
    "Right [ventilator=] hypertrophy.",
    "Still on the [ventilator=mechanical ventilation].",
    "Notes a [change in hearing=hearing change].",
    "He [tripped and fell=fall].",
    "Received [chemotherapy=chemotherapy].",
    "Received [chemotherapy=cytotoxic drug].",
  ])("%s", expectMarked);
});

test("every rule names a starter concept, real sections and real lists", async () => {
  const { ontology } = await openIndex();
  const rules = [...readSenseRules().values()].flat();
  const named = rules.map(({ sense }) => sense).filter((sense) => !/^[(<]/.test(sense));
  expect(named.filter((name) => !ontology.conceptById(starterId(name)))).toEqual([]);
  expect(rules.flatMap(({ sections }) => sections).filter((kind) => !SECTION_KINDS.includes(kind))).toEqual([]);
  const cues = rules.flatMap(({ before, after, near }) => [...before, ...after, ...near]);
  expect(cues.filter((cue) => cue.startsWith("@"))).toEqual([]);
});
