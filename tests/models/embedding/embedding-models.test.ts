import { execFileSync } from "node:child_process";
import { pathToFileURL } from "node:url";
import { OpenAIEmbeddings } from "@langchain/openai";
import { afterEach, describe, expect, it, vi } from "vitest";
import { chooseEmbeddingModel } from "../../../src/models/embedding/choose-embedding-model.js";
import { writeFiles } from "../../write-files.js";
import { failure, serve } from "../serve.js";

afterEach(() => vi.unstubAllEnvs());

const lengths = ({ body }) => ({
  body: { data: body.input.map((text, index) => ({ index, embedding: [text.length, 1] })).reverse() },
});
const embedAt = async (embeddingUrl, texts = ["SECRET"]) =>
  (await chooseEmbeddingModel({ embeddingModel: "m", embeddingUrl })).embed(texts, "query");

describe("an embedding endpoint", () => {
  it("batches, keeps the order, sends the key and retries", async () => {
    vi.stubEnv("EMBEDDING_API_KEY", "key");
    const server = await serve((request, count) =>
      count === 1 ? failure(429, {}, { "retry-after-ms": "1" }) : lengths(request),
    );
    const texts = Array.from({ length: 40 }, (_, at) => "x".repeat(at + 1));
    expect(await embedAt(`${server.url}/embeddings`, texts)).toEqual(texts.map(({ length }) => [length, 1]));
    expect(server.requests).toHaveLength(3);
    expect(server.requests[2]).toMatchObject({ url: "/v1/embeddings", headers: { authorization: "Bearer key" } });
  });

  it("names the cause of a failure, and never the text", async () => {
    const echoing = await serve(() => failure(404, { message: "no model for SECRET" }));
    const error = await embedAt(echoing.url).catch((it) => it);
    expect(error.message).toMatch(/404.*`embeddingModel`.*`embeddingUrl`/);
    expect(error.message).not.toContain("SECRET");
    await expect(embedAt((await serve(() => ({ body: "<html>" }))).url)).rejects.toThrow("sent no embeddings");
  });

  it("follows no redirect to another server", async () => {
    const other = await serve(lengths);
    const named = await serve(() => ({ status: 307, headers: { location: `${other.url}/embeddings` } }));
    await expect(embedAt(named.url)).rejects.toThrow("which you did not name");
    expect(other.requests).toEqual([]);
  });

  it("refuses, before any call, an outside host that is not allowed", async () => {
    const options = { embeddingModel: "m", embeddingUrl: "https://gpu.example/v1" };
    await expect(chooseEmbeddingModel(options)).rejects.toThrow("`allowHosts` gpu.example");
    const embeddingModel = new OpenAIEmbeddings({ apiKey: "k", configuration: { baseURL: options.embeddingUrl } });
    await expect(chooseEmbeddingModel({ embeddingModel })).rejects.toThrow("`allowHosts` gpu.example");
  });
});

describe("local runtimes", () => {
  /** Runs `code` with a built module's exports in scope, and with some packages replaced or missing. */
  function runWith(packages, path, code) {
    const hook = `const packages = ${JSON.stringify(packages)};
      export function resolve(name, context, next) {
        if (packages[name] === null) throw new Error("Cannot find package '" + name + "'");
        return next(packages[name] ? "data:text/javascript," + encodeURIComponent(packages[name]) : name, context);
      }`;
    const script = `import { register } from "node:module";
      register(${JSON.stringify(`data:text/javascript,${encodeURIComponent(hook)}`)});
      const module = await import("${pathToFileURL(path)}");
      console.log(await (${code}).catch(String));`;
    const env = { ...process.env, ORT_DISABLE_TELEMETRY: "0" };
    return execFileSync(process.execPath, ["--input-type=module", "-e", script], { encoding: "utf8", env }).trim();
  }
  const RUNTIME = "dist/models/onnx-runtime.js";
  const WHICH = "module.importOnnxRuntime().then(({ which }) => which)";
  const web = "export const which = 'web'";

  it("prefers the native runtime, with its telemetry off before it loads", () => {
    const native = "export const which = 'native ' + process.env.ORT_DISABLE_TELEMETRY";
    expect(runWith({ "onnxruntime-node": native, "onnxruntime-web": web }, RUNTIME, WHICH)).toBe("native 1");
    expect(runWith({ "onnxruntime-node": null, "onnxruntime-web": web }, RUNTIME, WHICH)).toBe("web");
  });

  it("says what to install", () => {
    const none = { "onnxruntime-node": null, "onnxruntime-web": null, "hnswlib-node": null };
    expect(runWith(none, RUNTIME, WHICH)).toContain("npm install onnxruntime-web@1 @huggingface/tokenizers@0.2");
    expect(runWith(none, "dist/indexing/manage/semantic-search.js", "module.embedOntology()")).toContain(
      "npm install hnswlib-node",
    );
  });

  it("names a model by its weights, and refuses a folder without any", async () => {
    const at = writeFiles({
      "a/m/model.onnx": "1",
      "a/m/tokenizer.json": "",
      "b/m/model.onnx": "2",
      "b/m/tokenizer.json": "",
    });
    const [a, b] = await Promise.all(["a/m", "b/m"].map((name) => chooseEmbeddingModel({ embeddingModel: at(name) })));
    expect([a.name, b.name]).toEqual(["m@6b86b273", "m@d4735e3a"]);
    await expect(chooseEmbeddingModel({ embeddingModel: "nomic-embed-text" })).rejects.toThrow("add `embeddingUrl`");
  });
});
