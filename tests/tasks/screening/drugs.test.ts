import { describe, expect, it } from "vitest";
import { cached } from "../../../src/platform/collections.js";
import { oneCriterion, verdictsFor } from "./protocols.js";

const protocols = new Map();

async function verdictOf(rule, notes) {
  const protocol = cached(protocols, rule, () => oneCriterion(`rule: { ${rule} }`));
  return (await verdictsFor(protocol, notes))[0].verdict;
}

const CASES = {
  "routes and single doses": [
    ["anticoagulant", "unknown", "The port was flushed with heparin 500 units."],
    ["anticoagulant", "unknown", "Medications: heparin flush 100 unit/mL, warfarin was never started"],
    ["opioid", "unknown", "MEDICATIONS: Fentanyl 100 mcg and Versed 5 mg."],
    ["opioid", "unknown", "Medications Administered: morphine 4 mg IV"],
    ["opioid", "met", "Meds: fentanyl patch 25 mcg/hr q72h"],
    ["lorazepam", "unknown", "Take lorazepam 1 mg 30 minutes before the MRI."],
    ["antibiotic", "unknown", "Continue clindamycin 1% lotion for acne."],
    ["antibiotic", "met", "Medications: doxycycline 100 mg bid, hydrocortisone cream"],
    [
      "nonsteroidal anti-inflammatory drug",
      "unknown",
      "Medications:\ndiclofenac (VOLTAREN) 1 % Gel Apply 2 g 4 times daily.",
    ],
    ["hydrocortisone", "unknown", "Uses hydrocortisone cream.\nPLAN: Continue hydrocortisone."],
    ["hydrocortisone", "met", "Medications: hydrocortisone cream, hydrocortisone 10 mg daily"],
    ["corticosteroid", "unknown", "She is taking prednisolone 8 times a day to the right eye."],
    ["aspirin", "met", "Medications: enteric-coated aspirin 81 mg daily"],
    ["prednisone", "met", "She takes prednisone 10 mg daily and eye drops."],
    ["corticosteroid", "unknown", "Uses a fluticasone inhaler daily."],
    ["fluticasone", "met", "Uses a fluticasone inhaler daily."],
    ["beta blocker", "unknown", "Medications: timolol 0.5% one drop both eyes bid"],
    ["timolol", "met", "Medications: timolol 0.5% one drop both eyes bid"],
    ["corticosteroid, within: 1 month", "unknown", "We injected the left shoulder with 40 mg of methylprednisolone."],
    ["corticosteroid, within: 1 month", "met", "Solu-Medrol 125 mg IV was given today."],
  ],
  "names that are no use": [
    ["statin", "unknown", "Statins lower cholesterol and most people tolerate them."],
    ["aspirin", "unknown", "Do you take aspirin every day?"],
    ["warfarin", "unknown", "DIAGNOSES: Overdose of citalopram and warfarin."],
    ["apixaban", "unknown", "He takes warfarin. We may switch from warfarin to apixaban."],
    ["apixaban", "unknown", "Will start apixaban 5 mg bid after the biopsy."],
    ["amoxicillin", "met", "We will start amoxicillin 500 mg three times a day."],
    ["naproxen", "met", "I gave her a prescription for naproxen."],
    ["opioid", "met", "PROCEDURE: The wound was closed. She was given a prescription for Vicodin 1 tablet q.6h."],
  ],
  "a window, for a drug with no date": [
    ["cisplatin, within: 4 weeks", "unknown", "The patient received cisplatin for 4 cycles, and the mass shrank."],
    ["melphalan, within: 4 weeks", "unknown", "He was started on melphalan. Six months later he had a relapse."],
    [
      "antibiotic, within: 14 days",
      "unknown",
      "HPI: He had a like attack a year ago. He was discharged with Levaquin.",
    ],
    ["antibiotic, within: 14 days", "met", "PROCEDURE: Ancef 1 g was given. The skin was subsequently incised."],
    ["antibiotic, within: 14 days", "met", "She was admitted with fever. She was given ceftriaxone."],
    ["antibiotic, within: 14 days", "met", "HOSPITAL COURSE: She was treated with IV ceftriaxone."],
    ["cisplatin, within: 4 weeks", "met", "He is currently receiving cisplatin."],
  ],
  "the past tense, with no sign of now": [
    ["zolpidem", "unknown", "There was a time when she relied on zolpidem."],
    ["esomeprazole", "met", "PAST HISTORY: Reflux treated with Nexium 40 mg daily."],
    ["tramadol", "unknown", "He depended on tramadol."],
    ["tramadol", "met", "He was in pain and is now on tramadol."],
    ["lithium", "met", "She has taken lithium for twelve years."],
    ["warfarin", "unknown", "He has taken warfarin for six months after a clot in 2015."],
    ["lithium", "unknown", "She has taken lithium for two years in the past."],
  ],
  "lists that are not of what is taken now": [
    ["glyburide", "unknown", "Arrived on: glyburide 5 mg bid.\nFinal list: metformin 500 mg bid."],
    ["glyburide", "met", "Arrived on: glyburide 5 mg bid.\nFinal list: glyburide 5 mg bid."],
    ["lamotrigine", "not met", "Hypersensitivity log (1 entry)\n#1 LAMOTRIGINE 25MG TAB / peeling / verified"],
    ["cannabis", "unknown", "MEDICATIONS: None."],
    ["illicit drug", "unknown", "MEDICATIONS: None."],
  ],
  "the past": [
    ["lithium", "unknown", "He was on lithium."],
    ["lithium, within: 1 month", "unknown", "He was on lithium."],
    ["lithium", "unknown", "Over the years he has been on lithium and valproate."],
    ["aspirin", "met", "She was on warfarin and now takes aspirin."],
    ["warfarin", "unknown", "He is on warfarin 5 mg daily. He stopped it two weeks ago."],
    ["prednisone", "unknown", "She was started on prednisone 60 mg daily. Two years later she was well."],
    ["azathioprine", "not met", "Stopped taking azathioprine."],
  ],
  "short courses": [
    ["cephalexin", "met", ["2091-03-10 Start cephalexin 500 mg qid for 10 days.", "Feels well."]],
    ["cephalexin", "unknown", ["2091-03-01 Start cephalexin 500 mg qid for 10 days.", "Feels well."]],
    ["antibiotic", "unknown", ["2091-01-10 Continue Augmentin.", "Feels well."]],
    ["antibiotic", "met", ["2091-01-10 She takes Bactrim DS daily for prophylaxis.", "Feels well."]],
    ["prednisone", "unknown", ["2090-12-01 Start prednisone taper.", "Feels well."]],
    ["prednisone", "met", ["2090-12-01 She takes prednisone 7.5 mg daily.", "Feels well."]],
    ["apixaban", "met", ["2090-10-01 He has been on apixaban for 3 months.", "Feels well."]],
    [
      "metformin",
      "met",
      ["2090-12-01 Start metformin 500 mg daily for 1 week, then 500 mg twice daily.", "Feels well."],
    ],
    ["warfarin", "met", ["2090-12-01 Takes warfarin, and has had a cough for 3 days.", "Feels well."]],
  ],
  "later notes": [
    ["warfarin", "unknown", ["2091-01-01 Takes warfarin.", "Anticoagulation was stopped."]],
    ["warfarin", "met", ["2091-01-01 Takes warfarin.", "Continue anticoagulation."]],
    ["warfarin", "met", ["2091-01-01 Takes warfarin.", "Antibiotics were stopped."]],
    ["statin", "unknown", ["2091-01-01 He is on a statin.", "Atorvastatin was stopped."]],
    ["ciprofloxacin", "unknown", ["2091-03-10 Start Cipro 500 mg bid.", "Done with her antibiotics."]],
    ["phenytoin", "not met", ["2091-01-01 Takes aspirin.", "She stopped all of her medications."]],
    ["phenytoin", "unknown", ["2091-01-01 Takes Dilantin.", "She stopped all of her medications."]],
    ["phenytoin", "unknown", ["2091-01-01 Takes Dilantin.", "Broke, she went off all her pills in the winter."]],
    ["phenytoin", "met", ["2091-01-01 Takes Dilantin.", "She takes no medications for pain."]],
  ],
  "holds and missed doses": [
    ["metformin", "unknown", "Metformin is on hold."],
    ["clopidogrel", "unknown", "Will discontinue clopidogrel for one week prior to surgery."],
    ["aspirin", "unknown", "Stop aspirin and Plavix five days before the colonoscopy."],
    ["oxycodone", "unknown", "I hope to get her off the oxycodone."],
    ["opioid", "unknown", "She did not take her pain medication today."],
    ["ibuprofen", "unknown", "Avoid NSAIDs."],
    ["warfarin", "not met", "Warfarin was stopped when he had a bleed."],
    [
      "metformin",
      "met",
      "DISCHARGE MEDICATIONS: Metformin 500 mg twice daily.\nHOSPITAL COURSE: Metformin was held on admission.",
    ],
  ],
  "nothing taken": [
    ["statin", "unknown", "Ocular meds: none"],
    ["statin", "unknown", "New medications: none."],
    ["statin", "unknown", "Maternal medications: none."],
    ["statin", "unknown", "DISCHARGE MEDICATIONS: None."],
    ["statin", "unknown", "Medications: none recorded."],
    ["statin", "unknown", "No current outpatient medications on file."],
    ["statin", "unknown", "He has not stopped all his medications."],
    ["statin", "unknown", "Is he on no medications?"],
    ["statin", "unknown", "[ ] Taking no medications"],
    ["statin", "unknown", "Diabetes, diet controlled, on no medications."],
    ["statin", "unknown", "Medications: none. Takes Zyphrax 10 mg daily."],
    ["statin", "unknown", ["2091-01-01 Medications: none.", "Medications: see list."]],
    ["statin", "unknown", ["2091-01-01 Medications: none.", "HOSPITAL COURSE: He had a stent placed."]],
    ["statin", "unknown", ["2091-01-01 Medications: atorvastatin 40 mg daily.", "Medications: none."]],
    ["statin", "not met", "HOME MEDICATIONS: None."],
    ["statin", "not met", "MEDICATIONS\nNone"],
    ["statin", "not met", "MEDICATIONS: She is on no medications."],
    ["statin", "not met", ["2091-01-01 Medications: none.", "Feels well."]],
  ],
  "hospital lists": [
    [
      "clopidogrel",
      "unknown",
      "Medications prior to admission: Plavix, Diovan.\nCurrent medications: Diovan, ceftriaxone.",
    ],
    ["valsartan", "met", "Medications prior to admission: Plavix, Diovan.\nCurrent medications: Diovan, ceftriaxone."],
    ["clopidogrel", "met", "Medications prior to admission: Plavix, Diovan."],
    ["enoxaparin", "met", "Inpatient meds: enoxaparin 40 mg SC daily."],
    [
      "enoxaparin",
      "unknown",
      "Inpatient meds: enoxaparin 40 mg SC daily.\nDischarge medications: senna 15 mg nightly.",
    ],
  ],
  denials: [
    ["warfarin", "not met", "Not on anticoagulation."],
    ["warfarin", "not met", "Denies blood thinners."],
    ["opioid", "unknown", "No IV opioids."],
    ["levetiracetam", "unknown", "No Keppra-related mood changes."],
  ],
  "still taken": [
    ["citalopram", "met", "Was started on citalopram after the divorce and still takes it."],
    ["warfarin", "unknown", "Took warfarin for a year; unsure if he still takes it."],
    ["exemestane", "met", "Exemestane 4/2088-present"],
    ["warfarin", "unknown", "Warfarin 2084-2086, Zorblex 2086-present."],
    ["warfarin", "unknown", "DVT in 2080 treated with warfarin, leg swelling - ongoing."],
    ["atorvastatin", "met", "Atorvastatin 20mg - prev TIA 2084 - continue"],
    ["sevelamer", "met", "Meds include sevelamer, cinacalcet and midodrine."],
    ["apixaban", "met", "HOSPITAL COURSE: He did well.\nGoing home on:\napixaban 5 mg bid"],
    ["apixaban", "met", "Medication | Admission | Discharge\nwarfarin | 5 mg daily | -\napixaban | - | 5 mg bid"],
    ["warfarin", "unknown", "Medication | Admission | Discharge\nwarfarin | 5 mg daily | -\napixaban | - | 5 mg bid"],
    [
      "metformin",
      "met",
      "MEDICATIONS: Lisinopril, metformin, aspirin and Plavix (has held the latter two medications).",
    ],
    [
      "aspirin",
      "unknown",
      "MEDICATIONS: Lisinopril, metformin, aspirin and Plavix (has held the latter two medications).",
    ],
    [
      "corticosteroid, within: 1 month",
      "unknown",
      "After aspiration, 0.5 mL of Depo-Medrol and 2 mL of Marcaine were injected.",
    ],
  ],
  lists: [
    ["warfarin", "not met", "Medications:\nlisinopril 10 mg daily.\n[DISCONTINUED] warfarin 5 mg daily."],
    ["lisinopril", "met", "Medications:\nlisinopril 10 mg daily.\n[DISCONTINUED] warfarin 5 mg daily."],
    ["warfarin", "met", "Medications:\nwarfarin 4 mg daily.\n[DISCONTINUED] warfarin 5 mg daily."],
    [
      "gabapentin",
      "not met",
      "Medications:\ngabapentin 300 mg capsule Take 1 daily. (Patient not taking: Reported on 3/14/2091)\nlosartan 50 mg daily",
    ],
    [
      "losartan",
      "met",
      "Medications:\ngabapentin 300 mg capsule Take 1 daily. (Patient not taking: Reported on 3/14/2091)\nlosartan 50 mg daily",
    ],
    ["oxycodone", "unknown", "Medications:\noxycodone 5 mg tablet Take 1 every 6 hours. 1/13/2091 1/20/2091"],
    ["atorvastatin", "met", "Medications:\natorvastatin 20 mg daily. Start: 2/15/2091 End: 2/15/2092"],
    ["gabapentin", "not met", "Medications:\nTaking\nLosartan 50 mg daily\nNot-Taking/PRN\nGabapentin 300 mg nightly"],
    ["ibuprofen", "unknown", "He has tried ibuprofen for the symptoms."],
    ["statin", "not met", "MEDICATIONS: None."],
    ["statin", "not met", "Takes no medications at all."],
    ["statin", "unknown", "Takes no medications for pain."],
    ["statin", "unknown", "Her mother takes no medications."],
    ["statin", "unknown", "MEDICATIONS: None.\nPLAN: Start aspirin 81 mg daily."],
    ["statin", "unknown", "PROCEDURE: Sigmoidoscopy.\nMEDICATIONS: None."],
  ],
};

describe.each(Object.entries(CASES))("%s", (_, cases) => {
  it.each(cases)("medication: %s is %s for %j", async (drug, verdict, notes) => {
    expect(await verdictOf(`medication: ${drug}`, notes)).toBe(verdict);
  });
});

it("takes no drug from a diagnosis that is coded as without it", async () => {
  const note = "Medications:\nType 2 diabetes mellitus without long-term current use of insulin";
  expect(["not met", "unknown"]).toContain(await verdictOf("medication: insulin", note));
});

it.each([
  ["warfarin", "She has never stopped warfarin."],
  ["warfarin", "Warfarin should not be stopped."],
  ["warfarin", "It is not safe to stop warfarin."],
  ["warfarin", "He was told to stop warfarin but did not."],
  ["warfarin", "He stopped drinking since starting warfarin."],
  ["prednisone", "Unable to wean off prednisone."],
  ["prednisone", "Each time prednisone is stopped she flares."],
  ["metformin", "Metformin was stopped last year. He has since gone back on it."],
  ["metformin", "Failed metformin alone, so glipizide was added."],
  ["metformin", "She is not consistent with taking Lasix and metformin."],
  ["insulin", "Stop the evening insulin, keep the morning dose."],
])("does not take the patient off %s for %j", async (drug, note) => {
  expect(["met", "unknown"]).toContain(await verdictOf(`medication: ${drug}`, note));
});

it.each([
  ["met", "She had anaphylaxis with penicillin."],
  ["unknown", "ENT: No allergy symptoms, such as sneezing."],
  ["not met", "No drug allergy known."],
  ["unknown", "She has never had anaphylaxis with penicillin."],
  ["unknown", "Denies history of anaphylaxis with penicillin."],
  ["unknown", "No history of hives with penicillin."],
  ["unknown", "HPI: Penicillin gives her hives.\nALLERGIES: NKDA"],
  ["unknown", ["2090-01-01 Allergies: penicillin.", "She has since taken Augmentin without trouble."]],
  ["met", "Allergies: penicillin (hives). Has taken Keflex without trouble."],
  ["met", "She has a penicillin allergy, so we will use clindamycin."],
  ["met", "He is allergic to amoxicillin but tolerates cephalexin."],
  ["met", "Allergies: penicillin (rash), codeine (removed 2080)"],
  ["unknown", "Allergies: codeine (nausea), penicillin (removed 2080)"],
  ["unknown", "Penicillin allergy testing was negative."],
  ["unknown", "It is unclear whether she is actually allergic to penicillin."],
  ["unknown", "The isolate was sensitive to penicillin."],
  ["not met", "She is not actually allergic to penicillin."],
  ["unknown", ["2090-01-01 Allergies: penicillin.", "Penicillin allergy removed from the chart."]],
  ["unknown", ["2090-01-01 Allergies: penicillin.", "Passed an amoxicillin challenge."]],
  ["met", ["2090-01-01 Passed an amoxicillin challenge.", "Allergies: penicillin."]],
])("allergy: penicillin is %s for %j", async (verdict, notes) => {
  expect(await verdictOf("allergy: penicillin", notes)).toBe(verdict);
});
