// The stores that write-index-fixture.mjs had release 0.2.0 write, under another starter vocabulary than today's.
import { readdirSync, readFileSync, rmSync, utimesSync } from "node:fs";
import { beforeEach, describe, expect, onTestFinished, test, vi } from "vitest";
import {
  addToCorpus,
  embedOntology,
  exportGold,
  extractRelations,
  loadOntology,
  openIndex,
  screen,
  searchSemantic,
} from "../../dist/index.js";
import { openVectors } from "../../dist/indexing/open-vectors.js";
import { hasHnswlib, letterModel } from "../indexing/letter-model.js";
import { unpackRelease } from "./unpack.js";

beforeEach(() => {
  const quiet = vi.spyOn(console, "error").mockImplementation(() => {});
  return () => quiet.mockRestore();
});

function unpack(more = {}) {
  const at = unpackRelease("0.2.0-index.tar.gz", more);
  const loadedAt = Date.parse(JSON.parse(readFileSync(at("index/manifest.json"), "utf8")).sources.at(-1).loadedAt);
  const dateVectors = (minutesAfterLoad) => {
    const date = new Date(loadedAt + minutesAfterLoad * 60_000);
    for (const kind of ["terms", "chunks-200"]) utimesSync(at(`index/vectors/${kind}/vectors.sqlite`), date, date);
  };
  dateVectors(1);
  return { at, index: at("index"), dateVectors };
}

async function opened(folder) {
  const index = await openIndex(folder);
  onTestFinished(() => index.close());
  return index;
}

const conceptsIn = ({ mapper }, text) =>
  mapper.tag({ id: "1", patient: "1", text }).mentions.flatMap(({ concept, nested }) => (nested ? [] : concept.id));

test("an index keeps its sources and what its table's rows meant, and gains today's starter", async () => {
  const { at, index } = unpack({ "more.csv": "term,group\nquuxamycin,drug\n" });
  const text = "Blue examplitis. Squeeze disease. Zorbamycin. Plavix.";
  const concepts = ["XX:2", "STARTER:hypertension", "LOCAL:zorbamycin", "STARTER:clopidogrel"];
  expect(conceptsIn(await opened(index), text)).toEqual(concepts);
  await loadOntology([at("more.csv")], { index });
  expect(conceptsIn(await opened(index), `${text} Quuxamycin.`)).toEqual([...concepts, "LOCAL:quuxamycin"]);
  expect(readdirSync(at("index/cache"))).toHaveLength(2);
});

test("with the cache gone, a row whose concept has lost that term is refused, not guessed", async () => {
  const { at, index } = unpack();
  rmSync(at("index/cache"), { recursive: true });
  await expect(openIndex(index)).rejects.toThrow(/local\.csv: .*"tight pipes"/);
});

test("a corpus is tagged afresh, and the decisions on its run stand before and after screening again", async () => {
  const { at, index } = unpack({
    "new.yaml":
      "name: new\ncriteria: [{ id: AF, kind: inclusion, question: AF?, rule: { mention: atrial fibrillation } }]",
  });
  const statuses = async (protocol, out) => {
    const warnings = [];
    const options = { index, protocol: at(protocol), out: at(out), onWarning: (warning) => warnings.push(warning) };
    const { cohort } = (await screen([at("corpus")], options)).summary;
    const isRetagged = warnings.some((warning) => warning.includes("tagged afresh: 2"));
    return { isRetagged, ...Object.fromEntries(cohort.map(({ patient, status }) => [patient, status])) };
  };
  const decisions = { labels: 2, stale: 0, orphaned: 0 };
  expect(exportGold(at("screened"), at("before.csv"))).toEqual(decisions);
  expect(await statuses("trial.yaml", "undecided")).toEqual({ isRetagged: true, a1: "ineligible", b2: "eligible" });
  expect(await statuses("trial.yaml", "screened")).toEqual({ isRetagged: true, a1: "eligible", b2: "eligible" });
  expect(exportGold(at("screened"), at("after.csv"))).toEqual(decisions);
  await addToCorpus([], { corpus: at("corpus"), index });
  expect(await statuses("new.yaml", "new")).toMatchObject({ isRetagged: false, b2: "eligible" });
});

describe.skipIf(!hasHnswlib)("vectors", () => {
  test("serve with nothing embedded again, and give no term under a concept that has lost it", async () => {
    const { index } = unpack();
    const [embeddingModel, onWarning] = [letterModel(), vi.fn()];
    const options = { index, embeddingModel, onWarning };
    const found = await searchSemantic("Plavix", options);
    expect(found.map(({ concept, term }) => `${concept.id} ${term}`).sort()).toEqual([
      "LOCAL:zorbamycin zorbamycin",
      "STARTER:aspirin aspirin",
      expect.stringMatching(/^STARTER:hypertension (hypertension|squeeze disease)$/),
      "STARTER:warfarin warfarin",
      "XX:1 examplitis",
      "XX:2 blue examplitis",
    ]);
    const chunks = await openVectors(await opened(index), options, 200);
    const [{ text }] = chunks.nearest((await chunks.embed(["Plavix"]))[0], 1);
    chunks.close();
    expect(text).toContain("XX:2|blue examplitis");
    expect(text).not.toMatch(/Plavix|glimmer/);
    expect(embeddingModel.seen).toEqual(["Plavix", "Plavix"]);
    expect(onWarning).toHaveBeenCalledWith(expect.stringContaining("run: chartsift ontology embed --index"));
  });

  test("are brought up to date by embedding the new terms alone", async () => {
    const options = { index: unpack().index, embeddingModel: letterModel(), onWarning: vi.fn() };
    await embedOntology({ ...options, groups: ["drug"] });
    const isEmbedded = (term) => options.embeddingModel.seen.includes(term);
    expect(["clopidogrel", "Plavix", "zorbamycin"].map(isEmbedded)).toEqual([true, false, false]);
    expect((await searchSemantic("Plavix", options))[0].concept.id).toBe("STARTER:clopidogrel");
    expect(options.onWarning).not.toHaveBeenCalled();
  });

  test("are still refused if a source was loaded after them", async () => {
    const { index, dateVectors } = unpack();
    dateVectors(-1);
    await expect(searchSemantic("Plavix", { index, embeddingModel: letterModel() })).rejects.toThrow("has changed");
  });
});

test("an encoder reads notes", async () => {
  const { at } = unpack();
  await extractRelations([at("notes.csv")], { reader: "encoder", model: at("encoder"), out: at("relations") });
  const drugs = readFileSync(at("relations/drugs.jsonl"), "utf8").trim().split("\n");
  expect(drugs).toEqual([expect.stringMatching(/"patient":"a1".*zorbamycin/)]);
});
