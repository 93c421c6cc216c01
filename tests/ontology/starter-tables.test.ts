import { readFileSync } from "node:fs";
import { basename, dirname } from "node:path";
import { describe, expect, it } from "vitest";
import { starterTables } from "../../src/indexing/open-ontology.js";
import { starterId } from "../../src/ontology/concept.js";
import { readDataTable, splitCell } from "../../src/platform/tables/read-data-table.js";
import { readRules } from "../../src/text/load-phrase-table.js";

const COMMON = ["name", "parents", "synonyms", "abbreviations"];
const HEADERS = {
  drug: ["name", "type", "parents", "synonyms", "abbreviations", "brands"],
  lab: [...COMMON, "unit", "other units", "normal", "plausible"],
};

const groupOf = (path) => basename(dirname(path));
const rows = starterTables().flatMap((path) => readDataTable(path).map((row) => ({ ...row, group: groupOf(path) })));
const byName = new Map(rows.map((row) => [row.name, row]));
const inGroups = (...groups) => rows.filter(({ group }) => groups.includes(group));
const parentsOf = (row) => splitCell(row.parents).flatMap((name) => byName.get(name) ?? []);
const failing = (some, isSound) => some.filter((row) => !isSound(row)).map(({ name }) => name);
const repeated = (values) => values.toSorted().filter((value, at, sorted) => value === sorted[at - 1]);

function ancestorsOf(row) {
  const found = new Set(parentsOf(row));
  for (const ancestor of found) for (const parent of parentsOf(ancestor)) found.add(parent);
  return [...found].map(({ name }) => name);
}

describe("every starter table", () => {
  it.each(starterTables().map((path) => [`${groupOf(path)}/${basename(path)}`, path]))(
    "%s says that it is model-written and keeps to its group's columns",
    (_, path) => {
      const lines = readFileSync(path, "utf8").split(/\r?\n/);
      const [header, ...body] = lines.filter((line) => !line.startsWith("#")).map((line) => line.split("\t"));
      expect(lines[0]).toMatch(/^# Model-written/);
      expect(header).toEqual(HEADERS[groupOf(path)] ?? COMMON);
      expect(body.filter((cells) => cells.length > header.length)).toEqual([]);
    },
  );

  it("gives each concept an id of its own", () => {
    expect(repeated(rows.map(({ name }) => starterId(name)))).toEqual([]);
  });

  it("names only parents that exist", () => {
    expect(rows.flatMap(({ parents }) => splitCell(parents)).filter((name) => !byName.has(name))).toEqual([]);
  });

  it("has no concept among its own ancestors", () => {
    expect(failing(rows, (row) => !ancestorsOf(row).includes(row.name))).toEqual([]);
  });

  it("covers general medicine", () => {
    expect(inGroups("drug").length).toBeGreaterThanOrEqual(1400);
    expect(inGroups("disorder", "finding", "procedure").length).toBeGreaterThanOrEqual(1500);
    expect(inGroups("lab").filter(({ unit }) => unit).length).toBeGreaterThanOrEqual(190);
  });
});

describe("the drug tables", () => {
  const drugs = inGroups("drug");

  it("use the four types", () => {
    const types = new Set(drugs.map(({ type }) => type));
    expect(types).toEqual(new Set(["class", "ingredient", "combination", "substance"]));
  });

  it("put each combination under an ingredient", () => {
    const combinations = drugs.filter(({ type }) => type === "combination");
    expect(failing(combinations, (row) => parentsOf(row).some(({ type }) => type !== "class"))).toEqual([]);
  });

  it("give each class a drug", () => {
    const filled = new Set(drugs.filter(({ type }) => type !== "class").flatMap(ancestorsOf));
    expect(failing(drugs, ({ name, type }) => type !== "class" || filled.has(name))).toEqual([]);
  });

  it("keep what acts only locally out of the systemic classes", () => {
    const systemic = ["systemic corticosteroid", "immunosuppressant", "nonsteroidal anti-inflammatory drug"];
    const local = drugs.filter((row) => ancestorsOf(row).includes("locally acting drug"));
    expect(local.length).toBeGreaterThan(50);
    expect(failing(local, (row) => !ancestorsOf(row).some((name) => systemic.includes(name)))).toEqual([]);
  });

  it("give a name, synonym or brand to one drug only", () => {
    const terms = drugs.flatMap(({ name, synonyms, brands }) => splitCell([name, synonyms, brands].join("|")));
    expect(repeated(terms.map((term) => term.toLowerCase()))).toEqual([]);
  });
});

describe("the groups that criteria name", () => {
  const isIn = (group) => (name) => ancestorsOf(byName.get(name)).includes(group);

  it.each([
    ["systemic corticosteroid", "prednisone|methylprednisolone|dexamethasone", "fluticasone|ophthalmic prednisolone"],
    ["inhaled corticosteroid", "fluticasone/salmeterol|inhaled budesonide", "nasal fluticasone"],
    ["immunosuppressant", "tacrolimus|methotrexate|adalimumab|ocrelizumab", "ophthalmic cyclosporine|pimecrolimus"],
    ["hearing loss", "deafness", "hearing change"],
    ["effusion", "pleural effusion", "hemothorax"],
    ["oral anticoagulant", "warfarin|apixaban", "enoxaparin|aspirin"],
    ["glaucoma drug", "latanoprost|timolol|dorzolamide/timolol", "artificial tears"],
    ["immunotherapy", "pembrolizumab|CAR T-cell therapy", "cisplatin"],
    [
      "major surgery",
      "coronary artery bypass grafting|colectomy|knee replacement|craniotomy",
      "cataract surgery|biopsy",
    ],
    ["cardiac surgery", "mechanical aortic valve|heart transplant", "coronary stent"],
    ["transplantation", "kidney transplant|bone marrow transplant", "corneal transplant"],
    [
      "intraocular surgery",
      "intraocular lens implantation|vitrectomy|trabeculectomy",
      "blepharoplasty|refractive surgery",
    ],
    ["glaucoma", "normal-tension glaucoma|neovascular glaucoma", "glaucoma suspect|ocular hypertension"],
    ["autoimmune disease", "Crohn disease|psoriasis|lupus nephritis|type 1 diabetes mellitus", "osteoarthritis|gout"],
    ["cardiovascular disease", "stroke|heart failure|atrial fibrillation", "hypotension|sinus tachycardia"],
    ["atherosclerotic cardiovascular disease", "myocardial infarction|peripheral arterial disease", "hypertension"],
    ["arrhythmia", "supraventricular tachycardia|ventricular tachycardia", "tachycardia|bradycardia"],
    ["solid tumor", "breast cancer|colon cancer|melanoma", "leukemia|lipoma"],
    ["chronic liver disease", "liver cirrhosis|chronic hepatitis C", "hepatitis A|liver cyst"],
    ["opportunistic infection", "Pneumocystis pneumonia", "influenza"],
    ["seizure", "epilepsy|status epilepticus", "psychogenic nonepileptic seizure"],
    ["illicit drug use", "heroin|cocaine abuse|intravenous drug use", "prescription drug abuse"],
    ["postmenopause", "postmenopausal bleeding", "perimenopause"],
  ])("%s holds %s, and not %s", (group, members, others) => {
    expect(splitCell(members).filter(isIn(group))).toEqual(splitCell(members));
    expect(splitCell(others).filter(isIn(group))).toEqual([]);
  });

  it("are all that the table of criteria's concepts names", () => {
    const named = readRules("criteria-concepts.tsv").flatMap((row) => Object.values(row).flatMap(splitCell));
    expect(named.filter((name) => !byName.has(name))).toEqual([]);
  });
});

describe("the lab tables", () => {
  const labs = inGroups("lab");
  const rangeOf = (cell) => /^(-?[\d.]+) to (-?[\d.]+)$/.exec(cell)?.slice(1).map(Number) ?? [NaN, NaN];

  it("give plausible limits wherever there is a unit or a normal range", () => {
    const measured = labs.filter(({ unit, normal, plausible }) => unit || normal || plausible);
    expect(failing(measured, ({ plausible }) => rangeOf(plausible)[0] < rangeOf(plausible)[1])).toEqual([]);
  });

  it("keep each normal range within the plausible limits", () => {
    const isNested = ({ normal, plausible }) => {
      const [[low, high], [least, most]] = [rangeOf(normal), rangeOf(plausible)];
      // A normal range may start at nothing, though a result with no unit is not taken to be so low.
      return !normal || ((least <= low || low === 0) && low <= high && high <= most);
    };
    expect(failing(labs, isNested)).toEqual([]);
  });

  it("give each other unit one factor", () => {
    const converts = (lab) => {
      const others = splitCell(lab["other units"]);
      const units = [lab.unit, ...others.map((other) => other.replace(/^\*|=.*/g, ""))];
      const isFactor = (other) => lab.unit && /^[^=]+=\d+(\.\d+)?(\+\d+(\.\d+)?)?$/.test(other);
      return others.every(isFactor) && repeated(units).length === 0;
    };
    expect(failing(labs, converts)).toEqual([]);
  });
});
