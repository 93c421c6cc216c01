import { existsSync } from "node:fs";
import { Embeddings } from "@langchain/core/embeddings";
import { VectorStore } from "@langchain/core/vectorstores";
import { afterEach, describe, expect, it, vi } from "vitest";
import { loadOntology } from "../../src/indexing/manage/load-ontology.js";
import { createOntologyRetriever, embedOntology, searchSemantic } from "../../src/indexing/manage/semantic-search.js";
import { openIndex } from "../../src/indexing/open-index.js";
import { openRelationModelReader } from "../../src/tasks/drugs/model/read-relations-with-model.js";
import { serve } from "../models/serve.js";
import { descriptor, descriptorId, mesh } from "../ontology/releases.js";
import { writeFiles } from "../write-files.js";
import { hasHnswlib, letterModel, letterVector } from "./letter-model.js";

afterEach(() => {
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
});

// Organisms, since the starter vocabulary adds none to embed.
const groups = ["organism"];
const RELEASE = mesh(
  descriptor(1, "Examplococcus", ["B03"], { synonyms: ["Blue germ"] }),
  descriptor(2, "Otherobacter", ["B03"]),
  descriptor(3, "Thirdella", ["B03"]),
);

async function loaded() {
  const at = writeFiles({ ...RELEASE, "more.tsv": "name\tgroup\nzorbamycin\tdrug\n" });
  await loadOntology([at("desc2099.xml")], { index: at("index") });
  return { at, index: at("index") };
}

class Letters extends Embeddings {
  embedDocuments = async (texts) => texts.map((text) => letterVector(text));
  embedQuery = async (text) => letterVector(text);
}

class ListStore extends VectorStore {
  rows = [];
  _vectorstoreType() {
    return "list";
  }
  async addVectors() {}
  async addDocuments(documents) {
    this.rows.push(...documents);
  }
  async similaritySearchVectorWithScore(query, count) {
    const distance = ({ pageContent }) =>
      Math.hypot(...letterVector(pageContent).map((value, at) => value - query[at]));
    const scored = this.rows.map((row) => [row, distance(row)]);
    return scored.sort((a, b) => a[1] - b[1]).slice(0, count);
  }
}

async function promptFor(folder, text, options) {
  const index = await openIndex(folder);
  const reader = await openRelationModelReader(index, options);
  const complete = vi.fn(async () => ({ text: "[]" }));
  await reader.read(index.mapper.tag({ id: "1", patient: "1", text }), { model: { name: "m", complete } });
  reader.close();
  index.close();
  return complete.mock.calls[0][0];
}

describe.skipIf(!hasHnswlib)("with the HNSW index", () => {
  it("embeds names, or synonyms too, and gives each concept once", async () => {
    const { index } = await loaded();
    const embeddingModel = new Letters({});
    expect(await embedOntology({ index, groups, embeddingModel })).toMatchObject({ entries: 3, model: "Letters" });
    expect(await embedOntology({ index, groups, embeddingModel, synonyms: true })).toMatchObject({ embedded: 1 });
    const found = await searchSemantic("blue germs", { index, embeddingModel });
    expect(found).toHaveLength(3);
    expect(found[0]).toMatchObject({ term: "Blue germ", concept: { id: `MESH:${descriptorId(1)}` } });
  });

  it("says what to run when a release has no vectors, or stale ones", async () => {
    const { at, index } = await loaded();
    const options = { index, embeddingModel: letterModel() };
    await expect(searchSemantic("germ", options)).rejects.toThrow(`Run: chartsift ontology embed --index "${index}"`);
    await embedOntology({ ...options, groups, synonyms: true });
    await loadOntology([at("more.tsv")], { index });
    await expect(searchSemantic("germ", options)).rejects.toThrow(/has changed.*--groups "organism" --synonyms$/);
  });

  it("refuses bad settings", async () => {
    const options = { index: (await loaded()).index, embeddingModel: letterModel() };
    await expect(embedOntology({ ...options, groups: ["drugs"] })).rejects.toThrow('no group "drugs"');
    await expect(embedOntology({ ...options, groups: ["anatomy"] })).rejects.toThrow("no concepts in those groups");
    await expect(embedOntology({ ...options, chunkTokens: 0 })).rejects.toThrow("`chunkTokens`");
    await expect(searchSemantic("germ", { ...options, limit: Number.NaN })).rejects.toThrow("whole number");
  });

  it("embeds the starter on first use, and the knowledge modes differ only in their hints", async () => {
    const at = writeFiles();
    vi.stubEnv("XDG_CACHE_HOME", at());
    vi.spyOn(process, "cwd").mockReturnValue(at());
    const text = "Plavix gave her a rash.";
    const embeddingModel = letterModel();
    const rag = await promptFor(undefined, text, { knowledge: "rag", ragDepth: 5, embeddingModel });
    const concepts = await promptFor(undefined, text, {});
    const none = await promptFor(undefined, text, { knowledge: "none" });
    expect(none.user).toBe(`Text: ${text}`);
    expect(concepts.user).toBe(`Possible medications: Plavix\n\n${none.user}`);
    expect(rag.user).toMatch(
      /^Related ontology entries:\s+drug: Plavix.*\brash\b.*\n\nText: Plavix gave her a rash.$/s,
    );
    expect(rag.user.split("\n\n")[0].match(/^\w+: |; /gm)).toHaveLength(5);
    expect(embeddingModel.seen.slice(-3)).toEqual(["Plavix", text, "rash"]);
    const rest = ({ user, accepts, ...others }) => others;
    expect([rest(rag), rest(concepts)]).toEqual([rest(none), rest(none)]);
    expect(existsSync(at("index"))).toBe(false);
  });

  it("retrieves chunks of the concept file with one query a prompt", async () => {
    const { index } = await loaded();
    const embeddingModel = letterModel();
    const options = { knowledge: "rag", rag: "chunks", ragChunkTokens: 30, ragDepth: 1, embeddingModel };
    await expect(promptFor(index, "Thirdella.", options)).rejects.toThrow("--chunk-tokens 30");
    expect((await embedOntology({ index, groups, chunkTokens: 30, embeddingModel })).entries).toBe(2);
    const { user } = await promptFor(index, "Thirdella. More Thirdella.", options);
    expect(user).toContain(`\nMESH:${descriptorId(3)}|Thirdella\n\nText:`);
    expect(embeddingModel.seen.slice(2)).toEqual(["Thirdella. More Thirdella."]);
  });
});

describe("with a LangChain store", () => {
  it("fills it, and retrieves from it unseen by tracing and the verbose log", async () => {
    const { index } = await loaded();
    const vectorStore = new ListStore(new Letters({}), {});
    await expect(searchSemantic("germ", { index, vectorStore })).rejects.toThrow("is empty");
    await embedOntology({ index, groups, vectorStore });
    const tracer = await serve(() => ({ body: {} }));
    for (const name of ["LANGSMITH_TRACING", "LANGCHAIN_VERBOSE"]) vi.stubEnv(name, "true");
    vi.stubEnv("LANGSMITH_ENDPOINT", tracer.origin);
    vi.stubEnv("LANGCHAIN_CALLBACKS_BACKGROUND", "false");
    const log = vi.spyOn(console, "log").mockImplementation(() => {});
    const retriever = await createOntologyRetriever({ index, vectorStore, limit: 2 });
    const [documents] = await retriever.batch(["SECRET otherobacter"]);
    retriever.close();
    expect(documents).toHaveLength(2);
    expect(documents[0]).toMatchObject({ pageContent: "Otherobacter", metadata: { group: "organism" } });
    expect([tracer.requests, log.mock.calls]).toEqual([[], []]);
    // LangChain's own retriever shows that these variables do take effect here.
    await vectorStore.asRetriever().invoke("harmless");
    expect(JSON.stringify(log.mock.calls)).toContain("harmless");
  });
});
