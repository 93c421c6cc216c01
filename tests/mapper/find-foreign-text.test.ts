import { expect, it } from "vitest";
import { packTags, unpackTags } from "../../src/mapper/stored-tags.js";
import { describeReading } from "../../src/tasks/drugs/describe-reading.js";
import { createRulesReader } from "../../src/tasks/drugs/rules/create-rules-reader.js";
import { index, tagText } from "./tag-text.js";

const foreignIn = (text) => (tagText(text).foreign ?? []).map(({ start, end }) => text.slice(start, end));
const withoutSpace = (text) => text.replace(/\s/g, "");

it.each([
  "niega antecedentes de NSTEMI",
  "NIEGA ANTECEDENTES DE NSTEMI",
  "Sin NSTEMI.",
  "No ha tenido NSTEMI.",
  "SIN NSTEMI",
  "NSTEMI descartado.",
  "Madre con NSTEMI en 2020.",
  "No toma warfarina.",
  "Sin historia de Diabetes Mellitus.",
  "Antecedentes familiares:\n\nNSTEMI\nDiabetes mellitus",
  "HbA1c 8.1%\n\nControl en tres meses.",
  "Sin HTN ni NSTEMI.",
  "Madre: HTN, NSTEMI.",
  "Sin Diabetes ni NSTEMI.",
  "Descartar NSTEMI.",
  "Posible NSTEMI.",
  "TIO CON NSTEMI",
  "DM2 sin NSTEMI.",
  "KEIN NSTEMI, HbA1c 7%.",
  "PAS DE NSTEMI, HbA1c 7%",
  "NSTEMI DESCARTADO, TnI 0.01 ng/ml",
  "Antecedentes familiares:\nHAS, NSTEMI",
  "Pas d'antécédent de NSTEMI.",
  "Pas de NSTEMI.",
  "Mère diabétique, NSTEMI en 2019.",
  "Kein NSTEMI.",
  "Z.n. NSTEMI 2019",
  "Vater: NSTEMI mit 60.",
  "Der Patient hat Diabetes.",
  "Sem história de NSTEMI.",
  "Não teve NSTEMI.",
  "Nega pregresso NSTEMI.",
  "Non ha mai avuto un NSTEMI.",
  "Geen NSTEMI in de voorgeschiedenis.",
  "Ingen tidigare NSTEMI.",
  "Bez NSTEMI w wywiadzie.",
  "NSTEMI öyküsü yok.",
  "Không có tiền sử NSTEMI.",
  "Tidak ada riwayat NSTEMI.",
  "Pacientas neigia anksčiau patyręs NSTEMI.",
  "Gaixoak ukatu egiten du inoiz NSTEMI izatea lehenago.",
  "NSTEMI в анамнезе отрицает.",
  "Χωρίς ιστορικό NSTEMI.",
  "否认 NSTEMI 病史。",
  "NSTEMI の既往なし",
  "NSTEMI 병력 없음",
  "لا يوجد تاريخ NSTEMI",
  "NSTEMI का कोई इतिहास नहीं",
])("%s is foreign throughout", (text) => {
  expect(withoutSpace(foreignIn(text).join(""))).toBe(withoutSpace(text));
});

it.each([
  "58 y/o M. T2DM, HTN, NSTEMI.",
  "De novo AML.",
  "No HA, no SE, no LE edema.",
  "Ductal carcinoma in situ, en bloc resection.",
  "2+ LE edema. LA 4.2 cm. EN at goal. MAE. SEM 2/6. PAS stain.",
  "Con't metformin, con ASA.",
  "Na 139, K 4.2, Cl 101, SaO2 94%, ALT 30, Ca 9.1",
  "WBC 13  hCG neg  UA 3+ ket, no LE",
  "metformin, empagliflozin, tirzepatide, ginkgo biloba, ashwagandha, senna, mometasona",
  "Gravida 2, para 2. Placenta previa. Pelvic sono nl.",
  "Fistula in ano. FVL het. Ampulla of Vater normal.",
  "Café au lait spots. Torsades de pointes. Roux-en-Y. Tinea pedis, tinea cruris, pes planus, genu valgum.",
  "Maria de los Angeles Peña\nDr. van der Berg\nJosé de la Cruz, MD\nDella Mae Hoy\nNguyễn Văn Minh",
  "Name: 王伟\nHistory of NSTEMI.",
  "Ivan Petrov (Иван Петров) has asthma.",
  "B12 500 μg, TNF-α, αβ T cells, Ménière's, Sjögren's, naïve",
  "Normal labia majora, labia minora, vulva, vagina, cervix, adnexa.",
  "Alert, calm, warm, pink, moist.",
  "Metformin er 500 mg, est gfr 45, no ha, no le edema, e coli uti",
  "DM2 x 10 y, CKD x 5 y",
  "Transferred from OCH with NSTEMI.",
  "Attending: Mai, Linh MD",
  "Lives in Sangre de Cristo area.",
  "sem 2/6 rusb",
  "CT sans contrast showed no bleed.",
  "abd snt nabs, ext wwp no cce, neuro nonfocal, lungs ctab",
])("%s is English", (text) => {
  expect(foreignIn(text)).toEqual([]);
});

it.each([
  ["He has asthma. Niega antecedentes de NSTEMI. He takes aspirin.", ["Niega antecedentes de NSTEMI."]],
  ['He has asthma, and says "nunca tuve un NSTEMI" when asked.', ["nunca tuve un NSTEMI"]],
  ["He has asthma.\nHbA1c 8.1%.\n\nInstrucciones:\nAspirin 81 mg\n", ["Instrucciones:", "Aspirin 81 mg"]],
  ["He has asthma. Niega dolor.\n\nHbA1c 8.1%.\n\nSee him in a month.", ["Niega dolor."]],
  ["Con: hypoglycemia.\nNSTEMI 2019.\nHypertension.", ["Con: hypoglycemia."]],
  ["Niega:\nSin asma.\nNSTEMI", ["Niega:", "Sin asma.", "NSTEMI"]],
])("in %j only a passage is foreign", (text, passages) => {
  expect(foreignIn(text)).toEqual(passages);
});

it("leaves a foreign mention with its concept and a doubt", () => {
  const [mention] = tagText("No tiene NSTEMI desde 2020.").mentions;
  expect(mention).toMatchObject({ uncertain: true, negated: false, historical: false, date: undefined });
});

it("stores the passages with a note's tags", () => {
  const tagged = tagText("He has asthma. Niega dolor.");
  const { foreign } = unpackTags(tagged.note, packTags(tagged, index.ontology), index.ontology);
  expect(foreign).toEqual([{ start: 15, end: 27 }]);
});

it.each(["No toma warfarin.", "Medications:\nYa no toma warfarin 5 mg daily desde enero, pero tiene."])(
  "calls no drug active from %j",
  (text) => {
    const tagged = tagText(text);
    const { drugs } = describeReading(createRulesReader(index.ontology)(tagged), tagged, index.ontology);
    expect(drugs.map(({ status, atEnd }) => [status, atEnd.status])).toEqual([["unknown", "neither"]]);
  },
);
