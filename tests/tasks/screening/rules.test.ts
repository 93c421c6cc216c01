import { describe, expect, it } from "vitest";
import { loadProtocol } from "../../../src/tasks/screening/protocol/load-protocol.js";
import { index } from "../../mapper/tag-text.js";
import { oneCriterion, verdictsFor } from "./protocols.js";

const RULES = {
  "mention: type 2 diabetes mellitus": [
    ["met", "Has T2DM."],
    ["not met", "No history of diabetes."],
    ["unknown", "Has diabetes."],
    ["unknown", ["2085-01-01 No history of diabetes.", "Feels well."]],
    ["unknown", "Possible type 2 diabetes."],
    ["unknown", "Mother has type 2 diabetes."],
    ["unknown", "No type 1 diabetes."],
    ["unknown", ["2090-01-01 Has T2DM.", "No history of type 2 diabetes."]],
    ["met", ["2090-01-01 No history of diabetes.", "Has T2DM."]],
  ],
  "mention: hypertension": [
    ["unknown", "No uncontrolled hypertension."],
    ["unknown", "No history of severe hypertension."],
    ["unknown", "No complications of hypertension."],
    ["unknown", "Denies hypertension symptoms."],
    ["unknown", "No hypertension in the past 6 months."],
    ["unknown", "No neuropathy, hypertension well controlled."],
    ["unknown", "Not on insulin, hypertension."],
    ["met", "Not on insulin, has hypertension."],
    ["not met", "No hypertension in the past."],
  ],
  "mention: breast cancer": [
    ["unknown", "No recurrence of breast cancer."],
    ["unknown", "No left breast cancer."],
    ["unknown", "No cancer in the lymph nodes."],
    ["unknown", "Colon biopsy was negative for malignancy."],
    ["not met", "No history of cancer or heart surgery."],
  ],
  "mention: malignant neoplasm, current: true": [
    ["unknown", ["2091-01-01 Has breast cancer.", "No other cancer."]],
    ["unknown", ["2091-01-01 Has breast cancer.", "The basal cell carcinoma has resolved."]],
    ["not met", ["2091-01-01 Has breast cancer.", "No residual cancer."]],
    ["not met", ["2085-01-01 Has breast cancer.", "The basal cell carcinoma has resolved."]],
  ],
  "mention: stroke": [
    ["unknown", "The stroke team was consulted."],
    ["unknown", "Stroke-like symptoms."],
    ["unknown", "Admitted for stroke workup."],
  ],
  "mention: pregnancy, current: true": [
    ["met", "She is pregnant."],
    ["unknown", "Trying to become pregnant."],
    ["unknown", "Planning pregnancy."],
    ["unknown", "Her last pregnancy was complicated."],
  ],
  "mention: HIV infection": [
    ["unknown", "Takes PrEP for HIV."],
    ["unknown", "HIV status unknown."],
  ],
  "mention: [stroke, gout]": [
    ["unknown", "No stroke."],
    ["not met", "No stroke or gout."],
  ],
  "mention: cholecystectomy": [
    ["met", "s/p CCY"],
    ["unknown", "Scheduled for cholecystectomy."],
  ],
  "mention: { terms: [purple toe syndrome] }": [
    ["met", "Has purple toe syndrome."],
    ["not met", "No purple toe syndrome."],
  ],
  "mention: cocaine, current: true": [
    ["met", "He uses cocaine."],
    ["unknown", "Cocaine was applied to the nasal mucosa."],
  ],
  "mention: pneumonia, current: true": [
    ["met", "Has pneumonia."],
    ["not met", ["2091-01-01 Has pneumonia.", "The pneumonia has resolved."]],
    ["unknown", "History of pneumonia."],
    ["unknown", ["2085-01-01 Has pneumonia.", "Feels well."]],
  ],
  "mention: myocardial infarction, happenedWithin: 6 months": [
    ["met", "Had an MI 3 weeks ago."],
    ["met", ["2090-09-14 Admitted with NSTEMI.", "Feels well."]],
    ["not met", ["2090-09-13 Admitted with NSTEMI.", "Feels well."]],
    ["not met", ["2085-01-01 Admitted with an MI.", "CAD s/p MI."]],
    ["unknown", ["2085-01-01 Admitted with an MI.", "CAD, MI."]],
    ["met", ["2085-01-01 Admitted with an MI.", "Presents with acute MI."]],
    ["unknown", ["2085-01-01 Admitted with an MI.", "Status post second MI."]],
    ["unknown", "MI in 2090."],
    ["unknown", "History of MI."],
    ["not met", "Admitted to r/o MI. MI was ruled out."],
    ["met", "undated Admitted with NSTEMI."],
    ["unknown", ["undated Admitted with NSTEMI.", "Feels well."]],
  ],
  "mention: asthma, within: 1 year": [
    ["met", "Has asthma."],
    ["unknown", "Asthma was diagnosed in 2080."],
    ["not met", "Asthma resolved in 2080."],
  ],
  "medication: aspirin, notNear: { terms: [for pain], include: headache }": [
    ["unknown", "Takes aspirin for pain."],
    ["unknown", "Takes aspirin with each headache."],
    ["met", "Takes aspirin daily and Tylenol for pain."],
    ["met", "Takes aspirin daily, and nothing for pain."],
  ],
  "medication: statin": [
    ["met", "Takes Lipitor 40 mg."],
    ["not met", "Not on a statin."],
    ["unknown", "Will start Lipitor."],
    ["unknown", "Stopped Lipitor."],
    ["unknown", ["2091-01-01 Takes Lipitor.", "MEDS: aspirin, atenolol, metformin"]],
    ["unknown", ["2088-01-01 Takes Lipitor.", "Feels well."]],
  ],
  "medication: warfarin": [
    ["not met", ["2091-01-01 Takes Coumadin.", "Warfarin was stopped."]],
    ["not met", "MEDS: warfarin 5 mg\nPLAN: Stop warfarin."],
    ["met", "Warfarin was held. Resume warfarin."],
    ["met", "Held warfarin for 3 days. Resume warfarin."],
    ["not met", "ALLERGIES: warfarin"],
    ["unknown", "Was on warfarin years ago."],
    ["met", "History of AF on warfarin."],
    ["unknown", "Warfarin frightens her a lot."],
    ...[
      "No problems with warfarin.",
      "No warfarin side effects.",
      "Did not take warfarin this morning.",
      "Not taking warfarin regularly.",
      "Do not take warfarin with alcohol.",
      "Refuses to stop warfarin.",
      "Wants to stop warfarin.",
      "Warfarin was changed to 5 mg.",
      "Warfarin was switched to a lower dose.",
    ].map((later) => ["met", ["2091-01-01 Takes Coumadin.", later]]),
    ...["May have stopped warfarin.", "Hold warfarin for 5 days.", "Will stop warfarin next month."].map((later) => [
      "unknown",
      ["2091-01-01 Takes Coumadin.", later],
    ]),
    ["not met", "Allergic to warfarin with hives."],
    ["not met", "Warfarin was changed to oral apixaban."],
  ],
  "medication: anticoagulant": [
    ["unknown", "No new anticoagulants."],
    ["unknown", "No other anticoagulants."],
  ],
  "medication: warfarin, within: 2 months": [
    ["met", "Stopped warfarin 3 weeks ago."],
    ["not met", "Stopped warfarin last summer."],
    ["unknown", "Stopped warfarin."],
    ["unknown", ["2091-02-01 Warfarin 5 mg daily.", "Not on warfarin."]],
  ],
  "medication: antiplatelet drug, count: 2": [
    ["met", "Takes aspirin and Plavix."],
    ["unknown", "Takes clopidogrel (Plavix)."],
    ["unknown", "Takes an antiplatelet drug, Plavix."],
  ],
  "allergy: penicillin": [
    ["met", "ALLERGIES: penicillin"],
    ["not met", "ALLERGIES: NKDA"],
    ["not met", "Denies any allergies."],
    ["not met", "No known medication allergies."],
    ["unknown", "No sulfa allergy."],
    ["unknown", "ALLERGIES: sulfa (tolerates penicillin)"],
    ["unknown", "Penicillin allergy was delabeled."],
    ["unknown", "No other known drug allergies."],
    ["unknown", "No known allergies except for an antibiotic."],
    ["unknown", "No allergic reaction during the transfusion."],
    ["unknown", "Takes penicillin."],
    ["unknown", ["2090-01-01 Allergic to penicillin.", "No known drug allergies."]],
  ],
  "measurement: hemoglobin A1c, min: 6.5, below: 9.5": [
    ["met", "A1c 6.5"],
    ["not met", "A1c 9.5"],
    ["unknown", "Goal A1c 7."],
    ["unknown", "A1c < 7"],
    ["met", "A1c 7.6, down from 10.5"],
    ["met", ["2091-01-01 A1c 7.0", "A1c was 11 in June 2090."]],
    ["unknown", "A1c 7.0. A1c 11."],
  ],
  "measurement: hemoglobin A1c, max: 8, which: all, within: 1 year": [
    ["not met", ["2091-01-01 A1c 9", "A1c 7"]],
    ["met", ["2085-01-01 A1c 9", "A1c 7"]],
    ["unknown", ["2085-01-01 A1c 9", "Feels well."]],
  ],
  "measurement: estimated glomerular filtration rate, min: 45": [["met", "GFR > 60"]],
  "measurement: estimated glomerular filtration rate, min: 90": [["unknown", "GFR > 60"]],
  "measurement: body weight, above: 220, unit: lb": [
    ["met", "Weight 101 kg"],
    ["unknown", "Weight 180"],
  ],
  "measurement: creatinine, abnormal: high, above: 1.5, unit: mg/dL": [
    ["met", "Creatinine 1.4 (0.6-1.2)"],
    ["not met", "Creatinine 1.4"],
    ["met", "Creatinine is elevated."],
  ],
  "age: { min: 18, max: 65 }": [
    ["met", "A 65-year-old man."],
    ["not met", ["2085-01-01 A 64-year-old man.", "Feels well."]],
    ["unknown", ["2090-09-01 A 65-year-old man.", "Feels well."]],
    ["not met", "A 20-month-old boy."],
  ],
  "age: { min: 0.5, max: 17 }": [
    ["met", "A 17-year-old boy."],
    ["met", "A 6-month-old boy."],
    ["not met", "A 4-month-old boy."],
    ["not met", "An 18-year-old man."],
  ],
  "all: [{ sex: female }, { mention: gout }]": [
    ["not met", "A 50-year-old man."],
    ["unknown", "A 50-year-old woman."],
  ],
  "any: [{ mention: asthma }, { not: { mention: gout } }]": [
    ["met", "No gout."],
    ["unknown", "Has gout."],
    ["not met", "Has gout. No asthma."],
  ],
  "atLeast: 2, of: [{ mention: asthma }, { mention: gout }, { mention: anemia }]": [
    ["met", "Asthma and gout."],
    ["not met", "No asthma or gout."],
    ["unknown", "Has asthma. No gout."],
  ],
  "newest: [{ mention: asthma }, { not: { mention: gout } }]": [
    ["not met", ["2090-01-01 Has asthma.", "Has gout."]],
    ["unknown", "Asthma and gout."],
  ],
};

describe.each(Object.entries(RULES))("%s", (rule, cases) => {
  it.each(cases)("is %s for %j", async (expected, notes) => {
    const [{ verdict, evidence, decidedBy }] = await verdictsFor(oneCriterion(`rule: { ${rule} }`), notes);
    expect([verdict, decidedBy]).toEqual([expected, "rules"]);
    if (verdict !== "unknown") expect(evidence).not.toEqual([]);
  });
});

describe("n2c2-2018", () => {
  const protocol = loadProtocol("n2c2-2018", index.ontology);
  it.each([
    ["ABDOMINAL", "met", "PSH: lap chole"],
    ["ABDOMINAL", "not met", "PSH: inguinal hernia repair, vaginal hysterectomy"],
    ["ADVANCED-CAD", "met", "CAD s/p MI. Takes aspirin and Toprol."],
    ["ADVANCED-CAD", "not met", "Takes aspirin and Toprol. Stress test showed no ischemia."],
    ["ALCOHOL-ABUSE", "met", "A 50-year-old woman. Two glasses of wine a night."],
    ["ALCOHOL-ABUSE", "not met", "A 50-year-old man. Two glasses of wine a night."],
    ["ALCOHOL-ABUSE", "not met", ["2090-01-01 Alcohol abuse.", "Sober since June."]],
    ["ASP-FOR-MI", "met", "MEDS: Metamucil prn, ECASA 81"],
    ["ASP-FOR-MI", "not met", "Takes aspirin for headaches."],
    ["DIETSUPP-2MOS", "met", "MEDS: calcium with vitamin D"],
    ["DIETSUPP-2MOS", "not met", "MEDS: vitamin D\nLABS: calcium 9.1"],
    ["DRUG-ABUSE", "met", "Used heroin in his 20s."],
    ["ENGLISH", "not met", "Seen with an interpreter."],
    ["ENGLISH", "met", "Speaks Portuguese and English. The ECG was interpreted as normal."],
    ["MAJOR-DIABETES", "met", "ESRD due to diabetes."],
    ["MAJOR-DIABETES", "not met", "Diabetes. Neuropathy from cisplatin."],
    ["MAKES-DECISIONS", "not met", "He lacks capacity."],
    ["MAKES-DECISIONS", "met", "Mild dementia. Names his son as health care proxy."],
  ])("%s is %s for %j", async (id, expected, notes) => {
    expect((await verdictsFor(protocol, notes)).find(({ criterion }) => criterion === id).verdict).toBe(expected);
  });
});
