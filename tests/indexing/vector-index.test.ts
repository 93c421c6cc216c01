import { statSync, truncateSync, writeFileSync } from "node:fs";
import Sqlite from "better-sqlite3";
import fc from "fast-check";
import { describe, expect, it, onTestFinished } from "vitest";
import { buildVectorIndex } from "../../src/indexing/vectors/build-vector-index.js";
import { openVectorIndex } from "../../src/indexing/vectors/vector-index.js";
import { writeFiles } from "../write-files.js";
import { hasHnswlib, letterModel } from "./letter-model.js";

const words = (count, seed = 1) => [
  ...new Set(fc.sample(fc.stringMatching(/^[a-z]{8,14}$/), { numRuns: count, seed })),
];
const entriesOf = (texts) => texts.map((text) => ({ text, key: `K:${text}` }));
const build = (folder, texts, more = {}) =>
  buildVectorIndex(entriesOf(texts), { folder, model: letterModel(), source: "s", ...more });

async function search(folder, query, count, model = letterModel()) {
  const index = await openVectorIndex(folder, model);
  onTestFinished(() => void index.close());
  return index.nearest((await index.embed([query]))[0], count);
}

describe.skipIf(!hasHnswlib)("the vector index", () => {
  it("agrees with exact search", async () => {
    const folder = writeFiles()();
    const texts = words(1500);
    await build(folder, texts);
    const index = await openVectorIndex(folder, letterModel());
    const vectors = await index.embed(texts);
    for (const query of await index.embed(words(20, 2))) {
      const exact = vectors.map((vector) => vector.reduce((sum, value, at) => sum + value * query[at], 0));
      const best = exact.sort((a, b) => b - a).slice(0, 10);
      expect(index.nearest(query, 10).map(({ similarity }) => similarity)).toEqual(
        best.map((it) => expect.closeTo(it, 4)),
      );
    }
    index.close();
  });

  it.each(["embedding", "linking"])("goes on after a stop while %s, and embeds nothing twice", async (stopAt) => {
    const folder = writeFiles()();
    const texts = words(2500);
    const model = letterModel();
    const stop = new AbortController();
    const onProgress = ({ stage }) => stage === stopAt && stop.abort();
    await expect(build(folder, texts, { model, onProgress, signal: stop.signal })).rejects.toThrow(/abort/);
    expect(await openVectorIndex(folder, model)).toBeUndefined();
    const linked = [];
    await build(folder, texts, { model, onProgress: ({ stage, done }) => stage === "linking" && linked.push(done) });
    expect(model.seen.toSorted()).toEqual(texts.toSorted());
    expect(linked[0]).toBe(stopAt === "linking" ? 1024 : 512);
    expect((await search(folder, texts[2000], 1))[0].text).toBe(texts[2000]);
  });

  it("adds and removes terms, and gives every key of a shared one", async () => {
    const folder = writeFiles()();
    await build(folder, ["heparin", "warfarin"]);
    expect(await build(folder, ["heparin", "warfarin", "aspirin"])).toEqual({ entries: 3, embedded: 1 });
    expect(await search(folder, "aspirin", 30)).toHaveLength(3);
    const shared = [..."AB"].map((key) => ({ text: "warfarin", key }));
    await buildVectorIndex(shared, { folder, model: letterModel(), source: "s" });
    expect((await search(folder, "heparin", 1)).map(({ key }) => key)).toEqual(["A", "B"]);
  });

  it("refuses another model, and replaces the vectors only with one that works", async () => {
    const folder = writeFiles()();
    await build(folder, ["heparin"]);
    const other = letterModel("other");
    await expect(openVectorIndex(folder, other)).rejects.toThrow(/made by letters.*other.*--replace/);
    await expect(build(folder, ["heparin"], { model: other })).rejects.toThrow("made by letters");
    const down = { name: "down", embed: () => Promise.reject(new Error("down")) };
    await expect(build(folder, ["heparin"], { model: down, replace: true })).rejects.toThrow("down");
    expect(await search(folder, "heparin", 1)).toHaveLength(1);
    await build(folder, ["heparin"], { model: other, replace: true });
    expect(await search(folder, "heparin", 1, other)).toHaveLength(1);
  });

  it.each([
    [[[1, 2], [1]], "a vector of 1 numbers"],
    [[[1, 2]], "1 vectors for 2 texts"],
    [
      [
        [1, Number.NaN],
        [1, 2],
      ],
      "a broken vector",
    ],
  ])("refuses the vectors %j", async (vectors, message) => {
    const model = { name: "odd", embed: async () => vectors };
    await expect(build(writeFiles()(), ["a", "b"], { model })).rejects.toThrow(message);
  });

  it("rebuilds a cut graph from the stored vectors, and names a database that it cannot read", async () => {
    const at = writeFiles();
    await build(at(), ["heparin", "warfarin"]);
    truncateSync(at("vectors.hnsw"), statSync(at("vectors.hnsw")).size - 9);
    expect(await openVectorIndex(at(), letterModel())).toBeUndefined();
    expect((await build(at(), ["heparin", "warfarin"])).embedded).toBe(0);
    expect(await search(at(), "heparin", 2)).toHaveLength(2);
    new Sqlite(at("vectors.sqlite")).exec("PRAGMA user_version = 99").close();
    await expect(openVectorIndex(at(), letterModel())).rejects.toThrow("format 99");
    writeFileSync(at("vectors.sqlite"), "not a database at all");
    await expect(build(at(), ["heparin"])).rejects.toThrow("Delete its folder");
  });
});
