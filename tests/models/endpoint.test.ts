import { describe, expect, test } from "vitest";
import { chooseModel } from "../../src/models/choose-model.js";
import { locateEndpoint } from "../../src/models/endpoint/locate-endpoint.js";
import { completion, failure, REQUEST, serve } from "./serve.js";

const open = (baseUrl, name = "m", options = {}) => chooseModel(name, { baseUrl, ...options }).open();
const schema = { type: "object" };

async function errorFrom(response, request = REQUEST) {
  const model = await open((await serve(() => response)).url);
  return model.complete(request).then(
    () => undefined,
    (error) => error,
  );
}

describe("addresses", () => {
  const azure = "https://ward.openai.azure.com";
  test.each([
    [{ baseUrl: "http://localhost:11434" }, {}, "http://localhost:11434/v1"],
    [{ baseUrl: "http://localhost:8080/v1/chat/completions" }, {}, "http://localhost:8080/v1"],
    [{}, { OPENAI_BASE_URL: "http://localhost:8000/v1/" }, "http://localhost:8000/v1"],
    [{}, { OPENAI_BASE_URL: "" }, "https://api.openai.com/v1"],
    [{}, { AZURE_OPENAI_ENDPOINT: `${azure}/` }, `${azure}/openai/v1`],
    [{ baseUrl: `${azure}/openai/v1/` }, { OPENAI_API_VERSION: "2024-10-21" }, `${azure}/openai/v1`],
    [{ baseUrl: azure, apiVersion: "2024-10-21" }, {}, `${azure}/openai/deployments/m`],
    [{ baseUrl: `${azure}/openai/deployments/d/chat/completions?api-version=1` }, {}, `${azure}/openai/deployments/d`],
  ])("%j with %j", (options, env, url) => expect(locateEndpoint("m", options, env).url.href).toBe(url));

  test.each(["localhost:11434", "", "http://me:hunter2@localhost/v1"])("refuses %j", (baseUrl) =>
    expect(() => locateEndpoint("m", { baseUrl }, {})).toThrow(/^(?!.*hunter2)The model's address/),
  );

  test("an Azure key is not sent to another server", () => {
    const env = { AZURE_OPENAI_ENDPOINT: "http://localhost:8080", AZURE_OPENAI_API_KEY: "key" };
    expect(JSON.stringify(locateEndpoint("m", { baseUrl: "http://localhost:80" }, env))).not.toContain('"key"');
  });

  test.each([
    ["a key", "abc", { "api-key": "abc" }, "authorization"],
    ["a token", async () => "fresh", { authorization: "Bearer fresh" }, "api-key"],
  ])("Azure takes %s", async (_, apiKey, sent, absent) => {
    const { origin, requests } = await serve();
    await (await open(origin, "ward-4o", { apiKey, apiVersion: "2024-10-21" })).complete(REQUEST);
    expect(requests[0].url).toBe("/openai/deployments/ward-4o/chat/completions?api-version=2024-10-21");
    expect(requests[0].headers).toMatchObject(sent);
    expect(requests[0].headers).not.toHaveProperty(absent);
  });
});

describe("requests", () => {
  test("are at temperature 0, with the schema, and count tokens", async () => {
    const { url, requests } = await serve(() => completion("```json\n{}\n```"));
    const reply = await (await open(url)).complete({ ...REQUEST, schema });
    expect(reply).toEqual({ text: "```json\n{}\n```", promptTokens: 100, replyTokens: 10 });
    expect(requests[0].body).toMatchObject({
      temperature: 0,
      max_tokens: 50,
      response_format: { json_schema: { schema } },
    });
  });

  test("a reasoning model gets no temperature, and room to think", async () => {
    const { url, requests } = await serve();
    await (await open(url, "o3-mini")).complete(REQUEST);
    expect(Object.keys(requests[0].body)).toEqual(["model", "messages", "max_completion_tokens"]);
    expect(requests[0].body.max_completion_tokens).toBeGreaterThan(4000);
  });

  test("what a deployment refuses is learnt once", async () => {
    const { url, requests } = await serve(({ body }) => {
      const complaint =
        (body.max_tokens &&
          "Unsupported parameter: 'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead.") ||
        ("temperature" in body && "Unsupported value: 'temperature' does not support 0 with this model.") ||
        (body.response_format && "'response_format' of type 'json_schema' is not supported with this model.") ||
        (body.messages.length > 1 && "System role not supported");
      return complaint ? failure(400, { message: complaint }) : completion("fine");
    });
    const model = await open(url, "ward-alias");
    await model.complete({ ...REQUEST, schema });
    await model.complete({ ...REQUEST, schema });
    expect(requests).toHaveLength(6);
    expect(requests[5].prompt).toBe("Answer.\n\nSECRET note text");
  });

  test("a model cut off while thinking is given room the next time", async () => {
    const { url } = await serve(({ body }) =>
      body.max_tokens < 1000 ? completion("", { finish: "length", message: { reasoning: "Hmm" } }) : completion("done"),
    );
    const model = await open(url);
    await expect(model.complete(REQUEST)).rejects.toMatchObject({ name: "EndpointError", retry: {} });
    expect((await model.complete(REQUEST)).text).toBe("done");
  });

  describe.each(["reasoning", "reasoning_content"])("with no content, %s", (field) => {
    const strict = { type: "object", properties: { answer: { enum: ["no"] } }, required: ["answer"] };
    const thinking = (thought, content = null) =>
      completion(content, { message: { reasoning_content: null, [field]: thought } });

    test("is the answer if it is JSON of the schema that was sent, and no more", async () => {
      const { url } = await serve(() => thinking('{"answer":"no"}'));
      expect((await (await open(url)).complete({ ...REQUEST, schema: strict })).text).toBe('{"answer":"no"}');
    });

    test.each([
      ["The answer is no.", strict],
      ['Perhaps {"answer":"no"}', strict],
      ['{"answer":"no"} But wait.', strict],
      ['{"plan":"the answer is no."}', strict],
      ['{"answer":"no"}', undefined],
    ])("is no answer when it is %j", async (thought, schema) => {
      for (const content of [null, "", "\n", thought]) {
        const error = await errorFrom(thinking(thought, content), { ...REQUEST, schema });
        expect(error).toMatchObject({ name: "UnusableReplyError", reply: { text: thought } });
      }
    });
  });

  test("a model cut off inside any reasoning tags is given room", async () => {
    const error = await errorFrom(completion("<unused94>thought\nThe user", { finish: "length" }));
    expect(error.message).toMatch("while the model was reasoning");
  });
});

describe("failures", () => {
  const vllm = "This model's maximum context length is 4096 tokens. However, you requested 5000 tokens";
  test.each([
    ["OpenAI's overflow", failure(400, { code: "context_length_exceeded" }), "TooLongError"],
    ["llama-server's overflow", failure(400, { type: "exceed_context_size_error" }), "TooLongError"],
    ["older vLLM's overflow", { status: 400, body: { object: "error", message: vllm } }, "TooLongError"],
    ["a gateway's size limit", { status: 413, body: "<html>too large</html>" }, "TooLongError"],
    ["a prompt above the minute's quota", failure(429, { message: "Request too large for gpt-4o" }), "TooLongError"],
    ["a cut reply", completion('{"sent', { finish: "length" }), "TooLongError"],
    ["a reply that stops at its limit", completion("no", { usage: { completion_tokens: 50 } }), "TooLongError"],
    ["Mistral's cut reply", completion("no", { finish: "model_length" }), "TooLongError"],
    ["an aborted reply", completion("no", { finish: "abort" }), "EndpointError"],
    ["a filtered prompt", failure(400, { code: "content_filter" }), "ModelError"],
    ["a filtered reply", completion(null, { finish: "content_filter" }), "ModelError"],
    ["a refusal", completion(null, { message: { refusal: "I cannot." } }), "ModelError"],
    ["a wrong key", failure(401, { message: "SECRET" }), "RefusedError"],
    ["a wrong model", failure(404, { code: "model_not_found" }), "RefusedError"],
    ["no credit", failure(429, { code: "insufficient_quota" }), "RefusedError"],
    ["a wait of a day", failure(429, {}, { "retry-after": "86400" }), "RefusedError"],
    ["a web page", { body: "<!doctype html>" }, "RefusedError"],
    [
      "a server error that echoes the prompt",
      failure(500, { message: "SECRET", code: "SECRET note" }),
      "EndpointError",
    ],
    ["no choices", { body: { choices: [] } }, "EndpointError"],
    ["broken JSON", { headers: { "content-type": "application/json" }, body: '{"SECRET' }, "EndpointError"],
    ["a dropped connection", "drop", "EndpointError"],
  ])("%s", async (_, response, name) => {
    const error = await errorFrom(response);
    expect(error.name).toBe(name);
    expect(error.message).not.toContain("SECRET");
  });

  test.each([
    [429, { "retry-after": "90" }, { afterMs: 90_000 }],
    [429, { "retry-after-ms": "250", "retry-after": "1" }, { afterMs: 250 }],
    [503, { "retry-after": "Thu, 01 Jan 2015 00:00:00 GMT" }, { afterMs: 0 }],
    [429, {}, { afterMs: 0 }],
    [503, {}, {}],
    [400, {}, false],
  ])("HTTP %i with %j is retried as %j", async (status, headers, retry) => {
    expect((await errorFrom(failure(status, {}, headers))).retry).toEqual(retry);
  });

  test("an address where nothing listens is refused, but a server that restarts is waited for", async () => {
    const { url, close } = await serve();
    const [used, unused] = [await open(url), await open(url)];
    await used.complete(REQUEST);
    await close();
    await expect(unused.complete(REQUEST)).rejects.toThrow(/ECONNREFUSED.*Check `baseUrl`/);
    await expect(used.complete(REQUEST)).rejects.toMatchObject({ name: "EndpointError" });
  });
});

describe("a prompt that the server cuts silently", () => {
  const words = (count) => ({ ...REQUEST, user: "word ".repeat(count) });

  test("is caught by Ollama's window, and longer ones are no longer sent", async () => {
    const { url, requests } = await serve(({ url, prompt }) =>
      url === "/api/ps"
        ? { body: { models: [{ name: "m:latest", context_length: 600 }] } }
        : completion("ok", {
            system_fingerprint: "fp_ollama",
            usage: { prompt_tokens: Math.min(prompt.length / 5, 600) },
          }),
    );
    const model = await open(url);
    await expect(model.complete(words(601))).rejects.toMatchObject({ name: "TooLongError" });
    await expect(model.complete(words(700))).rejects.toMatchObject({ name: "TooLongError" });
    expect((await model.complete(words(300))).text).toBe("ok");
    expect(requests).toHaveLength(3);
  });

  test.each([
    [2040, 2048],
    [3000, 1500],
  ])("is caught elsewhere when %i words are read as %i tokens", async (count, prompt_tokens) => {
    expect((await errorFrom(completion("ok", { usage: { prompt_tokens } }), words(count))).name).toBe("TooLongError");
  });
});
