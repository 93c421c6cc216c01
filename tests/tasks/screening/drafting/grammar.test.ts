import fc from "fast-check";
import { expect, test } from "vitest";
import { createGrammar } from "../../../../src/tasks/screening/drafting/grammar/create-grammar.js";
import { index } from "../../../mapper/tag-text.js";
import { oneCriterion, verdictsFor } from "../protocols.js";

const grammar = createGrammar(index);

/** A criterion that starts with "-" is an exclusion. */
const ruleOf = (written) =>
  grammar.compile(grammar.read(written.replace(/^- /, "")), written[0] === "-" ? "exclusion" : "inclusion");

function compile(written) {
  const rule = ruleOf(written);
  return rule && JSON.stringify(rule).replaceAll('"', "");
}

test.each([
  ["Patients with a known history of hypertension", "{mention:hypertension}"],
  ["Asthma", "{mention:asthma,status:active}"],
  ["Current smoker", "{mention:smoking,current:true}"],
  ["- Active tuberculosis", "{mention:{include:tuberculosis,except:[latent tuberculosis]},current:true}"],
  ["Never smoked", "{not:{mention:smoking}}"],
  ["Currently taking a statin", "{medication:statin}"],
  ["No known allergy to penicillin", "{not:{allergy:penicillin}}"],
  ["Family history of breast cancer", "{mention:breast cancer,subject:family}"],
  ["Women aged 18 to 64", "{all:[{sex:female},{age:{min:18,max:64}}]}"],
  ["18 years of age or older at screening", "{age:{min:18}}"],
  ["Age 6 to 23 months", "{age:{min:0.5,below:2}}"],
  ["- Age < 18 or > 75 years", "{any:[{age:{below:18}},{age:{above:75}}]}"],
  ["HbA1c ≥7% and <11%", "{measurement:hemoglobin A1c,min:7,below:11,unit:%}"],
  ["Platelets ≥ 100 × 109/L", "{measurement:platelet count,min:100,unit:10^9/L}"],
  ["WBC > 11,000", "{measurement:white blood cell count,above:11000,unit:/uL}"],
  ["ECOG performance status of 0, 1 or 2", "{measurement:ECOG performance status,min:0,max:2}"],
  ["- ALT > 3 times the upper limit of normal (ULN)", "{measurement:alanine aminotransferase,above:3,unit:ULN}"],
  ["- NYHA class III or IV", "{measurement:NYHA class,min:III,max:IV}"],
  ["HER2-positive breast cancer", "{all:[{mention:breast cancer,status:active},{result:HER2,is:positive}]}"],
  ["- Anemia (hemoglobin < 10 g/dL)", "{measurement:hemoglobin,below:10,unit:g/dL}"],
  [
    "- Myocardial infarction (MI) or stroke within 6 months prior to enrollment",
    "{any:[{mention:myocardial infarction,happenedWithin:6 months},{mention:stroke,happenedWithin:6 months}]}",
  ],
  ["No history of gout or asthma", "{not:{any:[{mention:gout},{mention:asthma}]}}"],
  ["Patients with gout are not eligible", "{not:{mention:gout,status:active}}"],
  [
    "- History of cancer except basal cell carcinoma",
    "{mention:{include:malignant neoplasm,except:[basal cell carcinoma]}}",
  ],
  ["- Use of statins (e.g. atorvastatin) in the past 2 weeks", "{medication:statin,within:2 weeks}"],
  ["- Requires home oxygen", "{mention:home oxygen therapy,current:true}"],
  ["- Diabetes requiring insulin", "{all:[{mention:diabetes mellitus,status:active},{medication:insulin}]}"],
  ["Histologically confirmed breast cancer", "{mention:breast cancer,status:active}"],
  [
    "Hospitalized with pneumonia",
    "{mention:pneumonia,current:true,near:{terms:[admitted,readmitted,admission,admitting,hospitalized,hospitalised,hospitalization]}}",
  ],
  [
    "Histologically confirmed metastatic breast cancer",
    "{all:[{mention:breast cancer,status:active},{mention:{include:metastatic cancer,except:[lymph node metastasis]},status:active}]}",
  ],
  ["- Seizure within the past year", "{mention:{include:seizure,except:[epilepsy]},happenedWithin:1 year}"],
  ["- History of seizures", "{mention:seizure}"],
  ["- Epilepsy", "{mention:epilepsy,status:active}"],
  ["- Acute appendicitis", "{mention:appendicitis,current:true}"],
  ["- Acute coronary syndrome", "{mention:acute coronary syndrome,current:true}"],
  ["- History of acute coronary syndrome", "{mention:acute coronary syndrome}"],
  ["Acute ischemic stroke", "{mention:ischemic stroke,current:true}"],
  ["Acute myeloid leukemia", "{mention:acute myeloid leukemia,status:active}"],
  ["- History of stroke or acute bronchitis", "{any:[{mention:stroke},{mention:bronchitis}]}"],
  ["High cholesterol", "{mention:{include:hyperlipidemia,except:[hypertriglyceridemia]},status:active}"],
  ["Cataract in either eye", "{mention:cataract,status:active}"],
  ["- At least one fall in the past year", "{mention:fall,happenedWithin:1 year}"],
  ["- Organ transplant recipient", "{mention:organ transplant}"],
  ["- Presence of ascites", "{mention:ascites,current:true}"],
  ["- Presence of a pacemaker", "{mention:pacemaker}"],
  ["- Current marijuana use", "{mention:cannabis,current:true}"],
  ["Living with asthma of any severity, per the medical record", "{mention:asthma,status:active}"],
  ["- Taking warfarin at this time for any indication", "{medication:warfarin}"],
  ["Diabetes managed with insulin", "{all:[{mention:diabetes mellitus,status:active},{medication:insulin}]}"],
  ["Asthma with or without rhinitis", "{mention:asthma,status:active}"],
  ["Radiographic evidence of osteoarthritis", "{mention:osteoarthritis,status:active}"],
  ["- On chronic dialysis", "{mention:dialysis,current:true}"],
  ["- Prior episode of pancreatitis", "{mention:pancreatitis}"],
  ["Lumbar disc herniation on imaging", "{mention:lumbar disc herniation,status:active}"],
  ["- Prior coronary stent placement", "{mention:coronary stent}"],
  [
    "- Drinks more than 14 alcoholic drinks per week",
    "{measurement:alcohol intake,above:14,unit:alcoholic drinks/week}",
  ],
  ["- Alcohol consumption of at least 21 drinks/week", "{measurement:alcohol intake,min:21,unit:drinks/week}"],
  ["Undergoing colonoscopy", "{mention:colonoscopy,current:true}"],
  ["- History of hepatitis B or C infection", "{any:[{mention:hepatitis C},{mention:hepatitis B}]}"],
  [
    "- Pregnant or nursing",
    "{any:[{all:[{sex:female,default:met},{mention:pregnancy,current:true}]},{all:[{sex:female,default:met},{mention:breastfeeding,current:true}]}]}",
  ],
  [
    "- Prior chemotherapy or radiation",
    "{any:[{mention:{include:cytotoxic drug,except:[methotrexate,hydroxyurea,mitomycin]}},{mention:chemotherapy},{mention:radiation therapy}]}",
  ],
  ["- History of kidney stones", "{mention:nephrolithiasis}"],
  ["- Taking NSAIDs", "{medication:{include:nonsteroidal anti-inflammatory drug,except:[aspirin]}}"],
  [
    "- Taking NSAIDs, including aspirin",
    "{any:[{medication:{include:nonsteroidal anti-inflammatory drug,except:[aspirin]}},{medication:aspirin}]}",
  ],
  ["- Allergy to NSAIDs", "{allergy:nonsteroidal anti-inflammatory drug}"],
  ["Primary open-angle glaucoma", "{mention:open-angle glaucoma,status:active}"],
  ["- Fbg < 1.5 g/L", "{measurement:fibrinogen,below:1.5,unit:g/L}"],
])("%s", (text, rule) => {
  expect(compile(text)).toBe(rule);
});

test.each([
  "- Uncontrolled hypertension",
  "- Severe asthma or gout",
  "No severe asthma",
  "- Recurrent pneumonia in the past year",
  "- History of long-term steroid use",
  "- Daily headache",
  "- Radiographic evidence of osteoarthritis",
  "- Asthma requiring steroids",
  "- Another malignancy",
  "- Treatment of hypertension",
  "- Asthma and gout",
  "Gout and asthma or migraine",
  "- Heart failure or stroke within 6 months",
  "- Stroke within 2 weeks of surgery",
  "- No prior chemotherapy",
  "- Must have hemoglobin > 9 g/dL",
  "Women must have a negative pregnancy test",
  "Female patients must not be pregnant",
  "At least 20 years of diabetes",
  "Taking warfarin for at least 3 months",
  "Age = 18 years",
  "Hemoglobin > 9 mmHg",
  "Creatinine < 1,5 mg/dL",
  "Bilirubin < 1.5 x ULN unless Gilbert syndrome",
  "- Amputation of the left leg",
  "- Requires surgery",
  "- Smokes 2 packs a day",
  "- Drinks wine daily",
  "- History of smoking a pack a day or more",
  "- Cataract in both eyes",
  "- Infection or cataract in either eye",
  "No cataract in at least one eye",
  "- At least two falls in the past year",
  "- More than one fall",
  "- Lumbar disc herniation on imaging",
  "- Metastatic breast cancer",
  "Metastatic breast or lung cancer",
  "Patients to be treated with pembrolizumab",
  "- Caffeine use of more than 14 drinks per week",
  "- History of pneumonia requiring mechanical ventilation",
  "- Hospitalized with pneumonia",
  "- Histologically confirmed breast cancer",
  "Biopsy-proven cirrhosis",
  "- Cancer of the tail of the pancreas",
  "- Anal squamous cell carcinoma",
  "- Herniated L5-S1 disc",
  "- Torn medial meniscus",
  "Woman at 30 weeks of gestation",
])("stays a question: %s", (text) => {
  expect(compile(text)).toBeUndefined();
});

test.each([
  ["Smokes a pack a day or more", "He smokes 2 packs per day.", "unknown"],
  ["Smokes a pack a day or more", "He smokes 1/2 pack per day.", "unknown"],
  ["Smokes a pack a day or more", "He does not smoke.", "not met"],
  ["Drinks alcohol every day", "She denies alcohol.", "not met"],
  ["Drinks alcohol every day", "She drinks wine on holidays and walks every day.", "unknown"],
])("%s: %s", async (text, note, verdict) => {
  const protocol = oneCriterion(`rule: ${JSON.stringify(grammar.compile(grammar.read(text), "inclusion"))}`);
  expect((await verdictsFor(protocol, note))[0].verdict).toBe(verdict);
});

test.each([
  ["Taking daily aspirin", "MEDICATIONS: aspirin, metoprolol.", "met"],
  ["Taking daily aspirin", "She takes aspirin as needed.", "unknown"],
  ["Taking daily aspirin", "She does not take aspirin.", "not met"],
  ["- Takes aspirin every day", "MEDICATIONS: aspirin 81 mg daily.", "met"],
  ["- Daily aspirin", "MEDICATIONS: aspirin, metoprolol 25 mg daily.", "unknown"],
  ["- Long-term oral steroid use", "He is on chronic prednisone.", "met"],
  ["- Regular use of NSAIDs", "He takes naproxen 500 mg bid.", "met"],
  ["- Regular use of NSAIDs", "He takes naproxen 500 mg bid as needed.", "unknown"],
  ["- Chronic opioid use", "He takes oxycodone 5 mg.", "unknown"],
  ["- Chronic opioid use", "He takes oxycodone for chronic pain.", "unknown"],
  ["- Long-term oral steroid use", "He takes prednisone for chronic bronchitis.", "unknown"],
  ["Recurrent otitis media", "DIAGNOSIS: Recurrent otitis media.", "met"],
  ["Recurrent otitis media", "She has otitis media and recurrent tonsillitis.", "unknown"],
  ["- Moderate or severe aortic stenosis", "He has severe aortic stenosis.", "met"],
  ["- Moderate or severe aortic stenosis", "He has mild to moderate aortic stenosis.", "unknown"],
  ["- Severe asthma", "He has severe COPD and asthma.", "unknown"],
  ["- Severe asthma", "Her mother has severe asthma, and she has asthma too.", "unknown"],
  ["- Severe aortic stenosis", "Moderate aortic stenosis, with no evidence of severe aortic stenosis.", "unknown"],
  ["- Severe anemia", "She has anemia, with a risk of severe anemia.", "unknown"],
  ["- Severe asthma", "He has no history of asthma.", "not met"],
  ["- Current marijuana use", "MEDICATIONS: None.", "unknown"],
  ["- Current marijuana use", "He smokes marijuana daily.", "met"],
  ["- Current marijuana use", "He denies marijuana use.", "not met"],
  ["- Current marijuana use", "He used marijuana in college.", "unknown"],
  ["- Cocaine use in the past year", "He uses cocaine on weekends.", "met"],
  ["- Presence of coronary artery disease", "PAST MEDICAL HISTORY: Coronary artery disease.", "met"],
  ["- Open wound", "Wound care was taught. Keep the wound dry.", "unknown"],
  ["- Open wound", "He has an open sore on the shin.", "met"],
  ["- Open wound", "He has a nonhealing wound on the shin.", "met"],
  ["- Hospitalized within the past 30 days", "She was admitted to the hospital last week.", "met"],
  ["Stroke within the past 30 days", "=== Jane Doe 8/14/1960 ===\nAdmitted with acute stroke.", "unknown"],
  ["- Hospitalized within the past 30 days", "She will be admitted to the hospital if it worsens.", "unknown"],
])("a narrowed criterion, %s: %s", async (text, note, verdict) => {
  const rule = ruleOf(text);
  expect(rule).toBeDefined();
  expect((await verdictsFor(oneCriterion(`rule: ${JSON.stringify(rule)}`), note))[0].verdict).toBe(verdict);
});

test("a word that the grammar does not know stops any criterion from compiling, and no wording throws", () => {
  const words =
    "no history of or and with gout stroke aspirin taking age BMI > 18 65 - years within ( ) , except women ULN".split(
      " ",
    );
  const property = fc.property(fc.array(fc.constantFrom(...words), { maxLength: 10 }), fc.nat(), (chosen, place) => {
    compile(chosen.join(" "));
    expect(compile(chosen.toSpliced(place % (chosen.length + 1), 0, "zorbly").join(" "))).toBeUndefined();
  });
  fc.assert(property, { seed: 8, numRuns: 400 });
});
