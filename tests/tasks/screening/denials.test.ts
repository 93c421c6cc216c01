import { describe, expect, it } from "vitest";
import { oneCriterion, verdictsFor } from "./protocols.js";

const RULES = {
  "mention: HIV infection, status: active": {
    denies: [
      "No history of HIV.",
      "LABS: There is no evidence of HIV infection.",
      "She is not infected with human immunodeficiency virus (HIV).",
      "He has never been diagnosed with human immunodeficiency virus (HIV).",
    ],
    open: ["The pin sites show no infection.", "No history of infection.", "She denies infection."],
  },
  "mention: gastrointestinal hemorrhage, happenedWithin: 1 year": {
    denies: ["No history of GI bleeding.", "ROS: No GI bleeding."],
    open: ["PROCEDURE: There was no bleeding.", "ROS: Denies bleeding.", "There was no bleeding."],
  },
  "mention: malignant neoplasm": {
    denies: ["No history of cancer.", "She denies cancer.", "PMH: negative for cancer."],
    open: [
      "The margins are free of tumor.",
      "The biopsy was negative for malignancy.",
      "No history of cancer in the neck.",
    ],
  },
  "mention: migraine": {
    denies: ["She denies migraines.", "No history of headaches."],
    open: [
      "ROS: No headaches.",
      "She denies any pain.",
      "Her history is unchanged since we last met and denies headache.",
    ],
  },
  "mention: major depressive disorder, status: active": {
    denies: ["No history of depression."],
    open: ["ROS: Denies depression.", "She denies depression."],
  },
  "mention: atrial fibrillation": {
    denies: ["She denies any heart disease.", "No history of arrhythmia."],
    open: ["Telemetry showed no atrial fibrillation.", "She had no arrhythmia.", "No atrial fibrillation today."],
  },
  "mention: type 2 diabetes mellitus": {
    denies: ["No diabetes.", "ROS: Negative for diabetes."],
    open: ["She was not diagnosed with diabetes until 2010.", "She never had diabetes before this admission."],
  },
  "mention: cholecystectomy": {
    denies: ["He has never had surgery.", "No previous surgeries.", "PMH: No other illness. No surgeries."],
    open: ["No previous cosmetic surgery.", "No prior surgery on this shoulder.", "A bad back, but never had surgery."],
  },
  "mention: deep vein thrombosis": {
    denies: ["No prior DVT."],
    open: ["The duplex was negative for DVT.", "No history of DVT in the left leg."],
  },
  "mention: deep vein thrombosis, current: true": { denies: ["The duplex was negative for DVT."], open: [] },
  "mention: chest pain, current: true": {
    denies: ["Denies chest pain.", "No chest pain today.", "She denies any pain."],
    open: ["EXAM: Full range of motion without pain.", "He denies pain when turning."],
  },
  "mention: infection, current: true": {
    denies: ["No infection."],
    open: [
      "The wound has no signs of infection.",
      "She is not infected with tuberculosis.",
      "No infected teeth.",
      "The graft is not infected.",
      "Denies gallstones, infected gallbladder, pancreatitis.",
    ],
  },
  "mention: smoking, current: true": {
    denies: ["Denies tobacco use.", "SOCIAL HISTORY: She denies tobacco."],
    open: [],
  },
  "mention: smoking": {
    denies: ["SOCIAL HISTORY: Never smoked.", "Lifelong non-smoker.", "SH: He denies any history of tobacco."],
    open: ["SOCIAL HISTORY: She does not smoke.", "SOCIAL HISTORY: No tobacco use.", "He is a nonsmoker."],
  },
  "mention: gout": { denies: ["No history of gout."], open: ["ROS: No arthritis.", "She denies arthritis."] },
  "mention: heart failure, status: active": {
    denies: ["No history of heart failure."],
    open: ["The chest x-ray did not show CHF.", "EXAM: No signs of heart failure."],
  },
  "mention: seizure": {
    denies: ["Denies seizures.", "Seizures: no"],
    open: ["He denies any history of withdrawal seizures.", "No recent history of fevers, falls or seizures."],
  },
  "mention: syncope": {
    denies: ["She has never had syncope.", "Syncope: no"],
    open: ["ROS: Denies syncope.", "PMH: a concussion without loss of consciousness."],
  },
  "mention: pneumonia": { denies: ["No history of pneumonia."], open: ["ROS: No pneumonia."] },
  "mention: headache, current: true": { denies: ["No headaches."], open: ["No frequent headaches."] },
  "mention: chronic low back pain, current: true": {
    denies: ["She denies low back pain."],
    open: ["He denies any pain.", "No pain in the neck.", "EXAM: Straight leg raising causes no low back pain."],
  },
  "mention: chronic pelvic pain, current: true": {
    denies: ["She denies pelvic pain."],
    open: ["She denies any pain.", "She has had pelvic pain since yesterday."],
  },
  "mention: chronic sinusitis": { denies: ["No history of chronic sinusitis."], open: ["Acute sinusitis."] },
  "mention: chronic cholecystitis": { denies: [], open: ["DIAGNOSIS: Acute cholecystitis."] },
  "mention: hypertension": {
    denies: [],
    open: ["She is not treated for hypertension.", "He has never been treated for hypertension."],
  },
  "mention: sepsis": { denies: ["Her stay was not complicated by infection or sepsis."], open: [] },
  "mention: allergic rhinitis": { denies: [], open: ["ALLERGIES: No known allergies."] },
  "mention: intracranial hemorrhage": { denies: [], open: ["She has an ulcer, but never had any bleeding."] },
  "mention: dyspnea, current: true": { denies: ["Denies dyspnea."], open: ["Denies any increase in dyspnea."] },
  "mention: fever, current: true": {
    denies: ["Afebrile.", "EXAM: She is afebrile, BP 120/80."],
    open: [
      "No longer afebrile.",
      "She has not been afebrile since admission.",
      "Will discharge once afebrile for 24 hours.",
    ],
  },
};

describe.each(Object.entries(RULES))("%s", (rule, { denies, open }) => {
  const cases = [...denies.map((text) => ["not met", text]), ...open.map((text) => ["unknown", text])];
  it.each(cases)("is %s for %j", async (expected, text) => {
    const [{ verdict }] = await verdictsFor(oneCriterion(`rule: { ${rule} }`), text);
    expect(verdict).toBe(expected);
  });
});
