import { describe, expect, it } from "vitest";
import { firstOfList } from "../../src/mapper/qualifiers.js";
import { starterId } from "../../src/ontology/concept.js";
import { splitCell } from "../../src/platform/tables/read-data-table.js";
import { readRules } from "../../src/text/load-phrase-table.js";
import { index } from "../mapper/tag-text.js";
import { oneCriterion, verdictsFor } from "../tasks/screening/protocols.js";

const OLD = /may be from before/;
const PAST = /only as history/;
const OVER = /may be over/;
const RUN_OUT = /ended by itself/;
const ENDED = /may have ended since/;

/** A pattern is the reason of an `unknown`. Notes with no date are of 2091-03-14. */
const RULES = {
  "mention: wound, current: true": [
    ["met", "EXAM: There is an open wound on the left shin."],
    ["met", "ASSESSMENT: Laceration of the forearm."],
    [PAST, "EXAM: The wound is clean and dry."],
    [PAST, "She has a laceration of the forearm. It was repaired with nylon."],
  ],
  "mention: malignant neoplasm, current: true": [
    ["met", "ASSESSMENT: Colon cancer."],
    [PAST, "Biopsy showed adenocarcinoma. He remains disease-free at two years."],
    ["met", "ASSESSMENT: Leukemia. We hope for complete remission."],
    ["met", "Biopsy showed adenocarcinoma. Her depression is in remission."],
    ["met", "Biopsy showed adenocarcinoma. He was in remission, but has relapsed."],
  ],
  "mention: syncope, happenedWithin: 6 months": [
    [OLD, "Triage 02/11/2085:\nSyncope this morning."],
    [OLD, "Scanned: outside triage 02/11/2085\nSyncope this morning."],
    [OLD, "[Outside record, 02/11/2085]\nSyncope this morning."],
    ["met", "Last seen: 02/11/2085\nShe had syncope this morning."],
    [OLD, "==== Outside triage 02/11/2085 ====\nSyncope this morning."],
    ["met", "==== Outside triage 02/11/2085 ====\nKnee pain.\n==== Clinic ====\nShe had syncope this morning."],
    ["met", "==== Roe, Ann DOB 02/11/2040 ====\nShe had syncope this morning."],
  ],
  "mention: ascites, status: active": [
    [OVER, "Exam before the 2084 operation: moderate ascites."],
    [OVER, "A letter of May 2084 reads that he has ascites."],
    ["met", ["2090-06-01 No ascites on ultrasound.", "He has ascites."]],
  ],
  "mention: endocarditis, within: 6 months": [["not met", "He had endocarditis in 2080, with no recurrence."]],
  "mention: gout, status: active": [
    [/withdrawn/, ["2091-03-13 PMH: gout.", "That note was entered in error, on the wrong patient."]],
    [/only in part/, "No gout while on holiday."],
  ],
  "mention: stroke, happenedWithin: 6 months": [
    ["met", "DISCHARGE DIAGNOSES:\n1. Ischemic stroke."],
    ["met", "ASSESSMENT: Acute stroke."],
    ["met", "HPI: This 70-year-old woman was admitted with a stroke and right hemiparesis."],
    ["not met", "She had a stroke in 2080."],
    [OLD, "HPI: He has weakness of the left arm due to his stroke."],
    [OLD, "HPI: A 74-year-old man with hypertension, stroke and gout presents with a cough."],
    [OLD, "ASSESSMENT:\n1. Hypertension.\n2. Gout.\n3. Stroke."],
    [OLD, "ASSESSMENT: Stroke, stable on aspirin."],
    [OLD, "HOSPITAL COURSE: The patient is a woman with diabetes and stroke, here for a hip fracture."],
    [OLD, "HPI: She is seen today with a history of stroke."],
    [OLD, "HPI: On 3/1/2091 she had an MRI that showed a cerebral infarct."],
    [OLD, "Patient Active Problem List\nDiagnosis\n• Stroke\n• Gout"],
    [OLD, "SECONDARY DIAGNOSES: Stroke, hypertension."],
    [OLD, "FINDINGS: There is a cerebral infarct on the left."],
    [OLD, "PMH: stroke.\nASSESSMENT: Stroke."],
    [OLD, "HPI: She had a stroke and has been in a wheelchair since."],
    [OLD, "Copied from the last note:\nASSESSMENT: Acute stroke."],
    ["not met", "Pasted from the consult of 2/11/2085:\nASSESSMENT: Acute stroke."],
    [OLD, "Course in 2085:\nThe patient presents with an acute stroke."],
    ["met", "Copied from the 2085 note: knee pain.\nASSESSMENT: Acute stroke."],
    ["met", "This note was copied forward and has been reviewed.\nASSESSMENT: Acute stroke."],
    [OLD, ["2085-01-01 HPI: She had a stroke last week.", "HPI: She had a stroke last week."]],
    [OLD, ["2085-01-01 ASSESSMENT: Acute stroke.", "ASSESSMENT: Acute stroke."]],
    ["met", ["2085-01-01 ASSESSMENT: Acute stroke.", "ASSESSMENT: Acute stroke of the other side."]],
  ],
  "mention: fracture, happenedWithin: 6 months": [
    ["met", "HPI: She fell two weeks ago. She was treated for her pain and had a displaced left hip fracture."],
    [OLD, "HPI: She fell in 2080. An x-ray showed a hip fracture."],
    [OLD, "HPI: When she was 14, she had a hip fracture."],
    [OLD, "PREOPERATIVE DIAGNOSIS: T12 compression fracture."],
    [/only before/, "PMH: hip fracture in 2080."],
    ["not met", "Her only fracture was in 2080."],
    ["unknown", "Hip fracture in 2080, seen last week."],
  ],
  "mention: seizure, happenedWithin: 1 year": [
    ["met", "ASSESSMENT: Breakthrough seizure."],
    [OLD, "IMPRESSION: Epilepsy."],
  ],
  "mention: hemorrhage, current: true": [
    ["met", "PREOPERATIVE DIAGNOSIS: Rectal bleeding.\nPOSTOPERATIVE DIAGNOSIS: Diverticulosis."],
    [/no mention/, "PROCEDURE: The skin was incised. Bleeding was controlled with cautery."],
  ],
  "mention: appendicitis, status: active": [
    ["met", "PREOPERATIVE DIAGNOSIS: Appendicitis.\nPOSTOPERATIVE DIAGNOSIS: Same, with peritonitis."],
    ["met", "PREOPERATIVE DIAGNOSIS: Appendicitis.\nPOSTOPERATIVE DIAGNOSIS: Perforated appendicitis."],
    [/withdrawn/, "PREOPERATIVE DIAGNOSIS: Appendicitis.\nPOSTOPERATIVE DIAGNOSIS: Ovarian cyst."],
    [OVER, "One year ago she presented with acute appendicitis."],
  ],
  "mention: sepsis, current: true": [
    ["met", "HPI: Overnight he developed sepsis."],
    ["met", "DISCHARGE DIAGNOSIS: Sepsis."],
    [PAST, "He developed sepsis. Three months later he came with a rash."],
    [PAST, "ADMITTING DIAGNOSIS: Sepsis.\nDISCHARGE DIAGNOSIS: Gout."],
    [PAST, "HPI: He had several episodes of sepsis."],
  ],
  "mention: surgical procedure, happenedWithin: 3 months": [
    ["met", "PROCEDURE PERFORMED: Laparoscopic cholecystectomy."],
    ["met", "HPI: He is two weeks out from his cholecystectomy."],
    ["met", "POD 2 s/p laparoscopic appendectomy."],
    [OLD, "PHYSICAL EXAM: The abdomen has a well-healed appendectomy scar."],
    [OLD, "FINDINGS: The right total hip arthroplasty is in good position."],
    [OLD, "HPI: She has had a hysterectomy."],
    [OLD, "HPI: He returns today for followup status post laminectomy."],
  ],
  "mention: injury, happenedWithin: 6 months": [[/no mention/, "PROCEDURE: The wound was irrigated and closed."]],
  "mention: aortic aneurysm, status: active": [
    ["met", "PMH: aortic aneurysm."],
    [OVER, "History of aortic aneurysm repair."],
  ],
  "mention: chemotherapy, happenedWithin: 6 months": [
    ["met", "Chemotherapy 1/2090 - 12/2090 complicated by neuropathy."],
  ],
  "mention: malignant neoplasm, within: 5 years": [
    ["met", "ASSESSMENT: Metastatic colon cancer."],
    [OLD, "HPI: She is status post thyroidectomy for thyroid carcinoma."],
    [OLD, "ASSESSMENT: Prostate cancer, treated in 2070."],
  ],
  "mention: pneumonia, current: true": [
    ["met", ["2091-03-01 ASSESSMENT: Pneumonia.", "Knee pain."]],
    [RUN_OUT, ["2090-10-01 ASSESSMENT: Pneumonia.", "Knee pain."]],
    [RUN_OUT, ["2090-10-01 ASSESSMENT: Pneumonia.", "ASSESSMENT: Pneumonia."]],
    [ENDED, ["2091-03-01 ASSESSMENT: Pneumonia.", "He has made a full recovery."]],
    ["met", ["2091-03-01 ASSESSMENT: Pneumonia.", "He should make a full recovery."]],
    ["met", ["2091-03-01 ASSESSMENT: Pneumonia.", "He has fully recovered from the wrist fracture."]],
    [PAST, "HPI: She was recently admitted with pneumonia."],
    [PAST, "REVIEW OF SYSTEMS: Positive for bronchitis and pneumonia."],
    [PAST, "HPI: In 2085 she was in hospital. She had pneumonia."],
  ],
  "mention: pneumonia, current: true, within: 1 year": [["met", ["2090-10-01 ASSESSMENT: Pneumonia.", "Knee pain."]]],
  "mention: pregnancy, current: true": [
    ["met", ["2091-01-01 ASSESSMENT: Intrauterine pregnancy at 10 weeks.", "PSH: cesarean section."]],
    [RUN_OUT, ["2091-01-01 ASSESSMENT: Intrauterine pregnancy at 36 weeks.", "Knee pain."]],
    [ENDED, ["2091-02-01 ASSESSMENT: Intrauterine pregnancy.", "She gave birth on Tuesday."]],
    [ENDED, "PREOPERATIVE DIAGNOSIS: Term pregnancy.\nPROCEDURE PERFORMED: Cesarean section."],
    [/past the age/, "A 72-year-old woman.\nASSESSMENT: Intrauterine pregnancy."],
    [PAST, "HPI: She has had 9 pregnancies."],
  ],
  "mention: dialysis, current: true": [
    ["met", "PMH: end-stage renal disease on hemodialysis."],
    [PAST, "PROCEDURE: A peritoneal dialysis catheter was placed."],
    [PAST, "PMH: renal failure, previously on hemodialysis."],
  ],
  "mention: diabetes mellitus, current: true": [
    ["met", "PMH: diabetes."],
    ["met", "HPI: Diabetes was diagnosed in 2070."],
    [PAST, "HPI: She used to have diabetes."],
  ],
  "mention: asthma, current: true": [
    ["met", "PMH: asthma."],
    [PAST, "PMH: asthma as a child."],
  ],
  "mention: smoking, current: true": [
    [PAST, "HPI: In 2080 he went to sea. He was smoking cigarettes heavily."],
    ["met", ["2090-06-01 SOCIAL HISTORY: He smokes cigarettes.", "SOCIAL HISTORY: He smokes cigarettes."]],
    [
      /only in copied words/,
      [
        "2090-06-01 SOCIAL HISTORY: He smokes cigarettes.",
        "2090-12-01 SOCIAL HISTORY: He quit smoking.",
        "SOCIAL HISTORY: He smokes cigarettes.",
      ],
    ],
  ],
  "mention: [neutropenia, anemia, hepatitis C], status: active": [
    ["met", "PMH: anemia."],
    [OVER, "PMH: anemia as a child."],
    [OVER, "PMH: neutropenia."],
    [OVER, ["2088-01-01 ASSESSMENT: Hepatitis C.", "ASSESSMENT: Hepatitis C, resolved."]],
  ],
  "mention: epilepsy": [
    [/withdrawn/, ["2090-01-01 ASSESSMENT: Epilepsy.", "The earlier diagnosis was wrong."]],
    [/both stated and denied/, ["2090-01-01 ASSESSMENT: Epilepsy.", "She does not have epilepsy."]],
    ["met", ["2090-01-01 ASSESSMENT: Epilepsy.", "The diagnosis was wrong.", "ASSESSMENT: Epilepsy after all."]],
    ["met", ["2090-01-01 ASSESSMENT: Epilepsy.", "The scope was withdrawn."]],
  ],
  "mention: seizure": [
    ["met", "HPI: She has no history of seizures.\nASSESSMENT: New-onset seizure."],
    ["met", "ASSESSMENT: New-onset seizure. She has been seizure free in hospital."],
    [/both stated and denied/, "PMH: seizures.\nHPI: She has no history of seizures."],
  ],
  "mention: myocardial infarction, happenedWithin: 3 months": [
    [OLD, "undated He had an NSTEMI on 10/03/08."],
    [OLD, "undated He had an NSTEMI on 10/03/08. He saw us in March."],
    ["not met", "undated He had an NSTEMI on 10/03/05. He was admitted on 10/03/08."],
    ["not met", "undated He had an NSTEMI 3 years ago. He was admitted on 10/03/08."],
    ["not met", "He had an NSTEMI on 10/03/2008."],
  ],
  "mention: pyelonephritis, current: true": [
    [PAST, "CLINICAL INDICATION: Pyelonephritis.\nTECHNIQUE: Sonograms of the kidneys were obtained."],
    ["met", "INDICATION: Pyelonephritis.\nFINDINGS: Swollen kidney.\nIMPRESSION: Pyelonephritis."],
  ],
  "mention: motor vehicle accident, happenedWithin: 1 year": [
    [OLD, "IMPRESSION: She has had a lot of pain since the motor vehicle accident."],
    ["met", "She was in a motor vehicle accident last week."],
  ],
  "mention: gout": [
    [/no mention|may only be/, "She accepts the hazards, such as anemia, fever, pneumonia, edema, gout."],
  ],
  "medication: opioid": [
    [/no current/, "No heavy lifting. No driving on narcotic pain medicines."],
    [/no current/, "Prior auth was requested for OxyContin 10 mg twice daily."],
    [/no current/, "Do not drive while taking narcotics."],
    ["met", "MEDICATIONS: oxycodone 5 mg q6h.\nINSTRUCTIONS: No driving on narcotics."],
  ],
  "medication: midazolam": [
    [/was given/, "He was sedated using Versed."],
    [/was given/, "We are using Versed to sedate him for the procedure."],
  ],
  "medication: warfarin": [
    ["met", "Medications prior to admission:\nwarfarin 5 mg daily"],
    [/in no note dated/, "Copied from the 2085 note: She takes warfarin 5 mg daily."],
  ],
};

describe.each(Object.entries(RULES))("%s", (rule, cases) => {
  it.each(cases)("is %s for %j", async (expected, notes) => {
    const [{ verdict, reason }] = await verdictsFor(oneCriterion(`rule: { ${rule} }`), notes);
    if (typeof expected === "string") expect(verdict).toBe(expected);
    else expect([verdict, reason]).toEqual(["unknown", expect.stringMatching(expected)]);
  });
});

it.each(["durations.tsv", "courses.tsv"])("%s names only concepts of the starter vocabulary", (table) => {
  const names = readRules(table).flatMap((row) => [
    ...splitCell(row.concepts),
    ...splitCell(row["ended by"] ?? ""),
    ...splitCell(row.substance ?? ""),
  ]);
  expect(names.filter((name) => !index.ontology.conceptById(starterId(name.replace("=", ""))))).toEqual([]);
});

it.each([
  ["Her problems are anemia, fever, worsening pneumonia, gout.", "anemia"],
  ["Her problems are anemia, possible pneumonia, gout.", undefined],
  ["She has anemia, and we talked at some length about gout.", undefined],
  ["She has anemia; gout.", undefined],
])("the list that ends %j begins with %s", (text, expected) => {
  const tagged = index.mapper.tag({ id: "n", patient: "p", text });
  expect(firstOfList(tagged.mentions.at(-1), tagged)?.concept.name).toBe(expected);
});
