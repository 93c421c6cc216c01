import { ChatOpenAI, OpenAIEmbeddings } from "@langchain/openai";
import { afterEach, describe, expect, test, vi } from "vitest";
import { chooseModel } from "../../src/models/choose-model.js";
import { chooseEmbeddingModel } from "../../src/models/embedding/choose-embedding-model.js";
import { completion, failure, REQUEST, serve } from "./serve.js";

afterEach(() => vi.restoreAllMocks());

// The remote hosts are only names in a mock's list. Nothing connects to them.
const CLOUD = { remote_model: "gpt-oss:120b", remote_host: "https://ollama.com:443" };
const LIST = {
  body: {
    models: [
      { name: "Mine:latest", model: "Mine:latest", ...CLOUD },
      { name: "mine:local-8b", model: "mine:local-8b" },
      { name: "ward/reader:v2", remote_host: "https://gpu.example" },
    ],
  },
};

const answer = ({ body }) => (body.input ? { body: { data: [{ index: 0, embedding: [1] }] } } : completion("ok"));
const serveRoutes = (routes) => serve(answer, ({ url }) => routes[url] ?? failure(404));
const chat = async (model, options) => (await chooseModel(model, options).open()).complete(REQUEST);
const embed = async (options) => (await chooseEmbeddingModel(options)).embed([REQUEST.user], "query");
const fields = (model, baseURL) => ({ model, apiKey: "k", configuration: { baseURL }, encodingFormat: "float" });

describe.each([
  ["a chat endpoint", (name, baseUrl, allowHosts?) => chat(name, { baseUrl, allowHosts })],
  ["a LangChain model", (name, url, allowHosts?) => chat(new ChatOpenAI(fields(name, url)), { allowHosts })],
  ["an embedding endpoint", (name, url, allowHosts?) => embed({ embeddingModel: name, embeddingUrl: url, allowHosts })],
  [
    "LangChain embeddings",
    (name, url, allowHosts?) => embed({ embeddingModel: new OpenAIEmbeddings(fields(name, url)), allowHosts }),
  ],
])("%s", (_, ask) => {
  test("sends no text to a copy of a cloud model until its host is allowed", async () => {
    const { origin, requests, probes } = await serveRoutes({ "/llm/api/tags": LIST });
    await expect(ask("mine", `${origin}/llm/v1`)).rejects.toThrow("`allowHosts` ollama.com");
    expect(requests).toEqual([]);
    await ask("mine", `${origin}/llm/v1`, ["ollama.com"]);
    expect(requests).toHaveLength(1);
    expect(JSON.stringify(probes)).not.toContain("SECRET");
  });

  test("refuses a cloud name that is not listed", async () => {
    const { url, requests } = await serveRoutes({});
    await expect(ask("big:cloud", url)).rejects.toThrow("`allowHosts` ollama.com");
    expect(requests).toEqual([]);
  });
});

test.each([
  ["MINE:Latest", "ollama.com"],
  ["library/mine", "ollama.com"],
  ["registry.ollama.ai/library/mine:latest", "ollama.com"],
  ["Ward/reader:v2", "gpu.example"],
])("%s needs %s", async (name, host) => {
  const { url } = await serveRoutes({ "/api/tags": LIST });
  await expect(chat(name, { baseUrl: url })).rejects.toThrow(`\`allowHosts\` ${host}`);
});

test("a local model beside cloud ones is checked once, with the key", async () => {
  const { url, probes, requests } = await serveRoutes({ "/api/tags": LIST });
  const model = await chooseModel("mine:local-8b", { baseUrl: url, apiKey: "key" }).open();
  await Promise.all([model.complete(REQUEST), model.complete(REQUEST)]);
  expect(probes).toMatchObject([{ url: "/api/tags", headers: { authorization: "Bearer key" } }]);
  expect(requests).toHaveLength(2);
});

test.each([
  failure(404),
  failure(401),
  failure(500),
  "drop",
  { body: "<!doctype html>" },
  { body: { models: "none" } },
  { body: { models: [null, 3, { name: 4 }] } },
  { body: [] },
])("a server that answers %j to the probes is used", async (response) => {
  const { url } = await serve(answer, () => response);
  expect((await chat("m", { baseUrl: url })).text).toBe("ok");
});

test("a probe follows no redirect to another server", async () => {
  const other = await serve();
  const { url } = await serve(answer, () => ({ status: 307, headers: { location: `${other.origin}/api/tags` } }));
  expect((await chat("m", { baseUrl: url })).text).toBe("ok");
  expect([other.probes, other.requests]).toEqual([[], []]);
});

describe("when the list cannot be fetched", () => {
  test.each([
    { "/": { body: "Ollama is running" }, "/api/tags": failure(500) },
    { "/api/version": { body: { version: "0.24.0" } }, "/api/tags": "drop" },
    { "/v1/models": { body: { data: [{ id: "mine:latest", owned_by: "library" }] } } },
    { "/api/tags": failure(500), "/api/show": { body: CLOUD } },
  ])("Ollama gets no text unless its cloud is allowed: %j", async (routes) => {
    const { url, requests } = await serveRoutes(routes);
    await expect(chat("mine", { baseUrl: url })).rejects.toThrow("`allowHosts` ollama.com");
    expect(requests).toEqual([]);
    expect((await chat("mine", { baseUrl: url, allowHosts: ["ollama.com"] })).text).toBe("ok");
  });

  test("a model that is shown to be local is used", async () => {
    const { url } = await serveRoutes({ "/": { body: "Ollama is running" }, "/api/show": { body: { details: {} } } });
    expect((await chat("mine", { baseUrl: url })).text).toBe("ok");
  });

  test("a server that was starting is asked again before the next attempt", async () => {
    let isUp = false;
    const { url, requests } = await serve(
      () => failure(502),
      () => (isUp ? LIST : failure(502)),
    );
    const model = await chooseModel("mine", { baseUrl: url }).open();
    await expect(model.complete(REQUEST)).rejects.toMatchObject({ name: "EndpointError" });
    isUp = true;
    await expect(model.complete(REQUEST)).rejects.toThrow("`allowHosts` ollama.com");
    expect(requests).toHaveLength(1);
  });

  test("a stalled server gets no text", async () => {
    vi.spyOn(AbortSignal, "timeout").mockImplementation(() => AbortSignal.abort());
    const { url, requests } = await serve(answer, () => "hang");
    await expect(chat("mine", { baseUrl: url })).rejects.toMatchObject({ name: "EndpointError", retry: {} });
    expect(requests).toEqual([]);
  });
});
