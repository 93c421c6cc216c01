import { once } from "node:events";
import { createServer } from "node:http";
import { ChatOpenAI } from "@langchain/openai";
import { Client } from "langsmith";
import { traceable } from "langsmith/traceable";
import { getGlobalDispatcher, ProxyAgent, setGlobalDispatcher } from "undici";
import { afterEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { chooseModel } from "../../src/models/choose-model.js";
import { checkHost, guardedFetch } from "../../src/models/network/guarded-fetch.js";
import { completion, REQUEST, serve } from "./serve.js";

afterEach(() => {
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
});

// Nothing here connects to the outside hosts that it names: each is only checked, or refused before any connection.
describe("hosts", () => {
  test.each(["localhost:1", "127.0.0.1", "127.1", "[::1]:8", "0.0.0.0", "LOCALHOST"])("%s is this machine", (host) =>
    expect(() => checkHost(new URL(`http://${host}`), [])).not.toThrow(),
  );

  test.each([
    "localhost.example",
    "127.0.0.1.example",
    "localhost@gpu.example",
    "192.0.2.1",
    "a.ok.example",
    "port.example:81",
  ])("%s is refused", (host) =>
    expect(() => guardedFetch(new URL(`http://${host}`), ["ok.example", "port.example:80"])).toThrow(/`allowHosts`/),
  );

  test.each(["gpu.example", "GPU.example:443", "https://gpu.example/v1"])("%s allows a host", (entry) =>
    expect(() => checkHost(new URL("https://gpu.example/v1"), [entry])).not.toThrow(),
  );

  test("the default endpoint, an address from a variable, and Ollama's cloud models all need allowing", async () => {
    vi.stubEnv("OPENAI_BASE_URL", "");
    await expect(chooseModel("gpt-4o", {}).open()).rejects.toThrow("`allowHosts` api.openai.com");
    await expect(chooseModel(new ChatOpenAI({ apiKey: "k" }), {}).open()).rejects.toThrow(
      "`allowHosts` api.openai.com",
    );
    vi.stubEnv("OPENAI_BASE_URL", "https://gpu.example/v1");
    await expect(chooseModel("m", {}).open()).rejects.toThrow("`allowHosts` gpu.example");
    await expect(chooseModel("big:120b-cloud", { baseUrl: "http://localhost:11434" }).open()).rejects.toThrow(
      "ollama.com",
    );
  });

  test("a redirect is followed on the same server, and not to another", async () => {
    const other = await serve();
    const { origin } = await serve(({ url }) => {
      if (url === "/new") return completion("moved");
      return { status: 307, headers: { location: url.startsWith("/old") ? "/new" : other.url }, body: "" };
    });
    const ask = async (path) => (await chooseModel("m", { baseUrl: origin + path }).open()).complete(REQUEST);
    expect((await ask("/old")).text).toBe("moved");
    await expect(ask("/v1")).rejects.toMatchObject({ name: "RefusedError", message: /which you did not name/ });
    expect(other.requests).toEqual([]);
  });

  test("an allowed proxy is asked for a tunnel, but never to this machine", async () => {
    const tunnels = [];
    const proxy = createServer().on("connect", ({ url }, socket) => {
      tunnels.push(url);
      socket.end("HTTP/1.1 403 Forbidden\r\n\r\n");
    });
    await once(proxy.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => void proxy.close());
    vi.stubEnv("https_proxy", `http://127.0.0.1:${proxy.address().port}`);
    for (const url of ["https://gpu.example", (await serve()).origin.replace("http", "https")]) {
      await expect(guardedFetch(new URL(url), ["gpu.example", "127.0.0.1"])(url)).rejects.toThrow();
    }
    expect(tunnels).toEqual(["gpu.example:443"]);
  });

  test("neither proxy variables nor the process's own proxy are used", async () => {
    const [proxy, endpoint] = [await serve(), await serve()];
    const before = getGlobalDispatcher();
    onTestFinished(() => setGlobalDispatcher(before));
    setGlobalDispatcher(new ProxyAgent(proxy.origin));
    for (const name of ["HTTP_PROXY", "HTTPS_PROXY", "http_proxy"]) vi.stubEnv(name, proxy.origin);
    await (await chooseModel("m", { baseUrl: endpoint.url }).open()).complete(REQUEST);
    expect([proxy.requests.length, endpoint.requests.length]).toEqual([0, 1]);
  });
});

test("OPENAI_LOG prints no prompt: it is overridden at an endpoint, and refused for a LangChain model", async () => {
  const { url } = await serve();
  vi.stubEnv("OPENAI_LOG", "debug");
  const debug = vi.spyOn(console, "debug");
  await (await chooseModel("m", { baseUrl: url }).open()).complete(REQUEST);
  expect(debug).not.toHaveBeenCalled();
  const model = new ChatOpenAI({ apiKey: "k", configuration: { baseURL: url } });
  await expect(chooseModel(model, {}).open()).rejects.toThrow("Unset OPENAI_LOG");
});

describe.each([
  ["an endpoint", (baseUrl) => chooseModel("m", { baseUrl })],
  ["a LangChain model", (baseURL) => chooseModel(new ChatOpenAI({ apiKey: "k", configuration: { baseURL } }), {})],
])("with %s", (_, choose) => {
  async function ask(variables, around = (call) => call()) {
    const [endpoint, spy] = [await serve(), await serve(() => ({ body: {} }))];
    vi.stubEnv("LANGSMITH_ENDPOINT", spy.origin);
    vi.stubEnv("LANGCHAIN_CALLBACKS_BACKGROUND", "false");
    for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value === "spy" ? spy.origin : value);
    const printers = ["log", "debug", "info", "error"].map((method) =>
      vi.spyOn(console, method).mockImplementation(() => {}),
    );
    // Any other request, such as for a tokenizer's vocabulary, is stopped here and fails the test.
    const strays = [];
    const realFetch = fetch;
    vi.spyOn(globalThis, "fetch").mockImplementation((url, init) => {
      if (String(url).startsWith("http://127.0.0.1:")) return realFetch(url, init);
      strays.push(String(url));
      return Promise.reject(new Error("stopped"));
    });
    const model = await choose(endpoint.url).open();
    await around(() => model.complete(REQUEST));
    expect(endpoint.requests).toHaveLength(1);
    expect(strays).toEqual([]);
    return { sentElsewhere: spy.requests, printed: JSON.stringify(printers.map(({ mock }) => mock.calls)) };
  }

  test.each([
    { LANGSMITH_TRACING: "true" },
    { LANGCHAIN_TRACING_V2: "true" },
    { LANGSMITH_TRACING: "false", LANGCHAIN_TRACING_V2: "true" },
    { LANGSMITH_GATEWAY: "spy", LANGSMITH_API_KEY: "k" },
    { LANGCHAIN_VERBOSE: "true" },
  ])("%j has no effect", async (variables) => {
    const { sentElsewhere, printed } = await ask(variables);
    expect(sentElsewhere).toEqual([]);
    expect(printed).not.toContain("SECRET");
  });

  test("a caller that is being traced does not trace the prompt", async () => {
    const uploads = [];
    const fetchImplementation = async (_, init) => {
      uploads.push(await new Response(init?.body).text());
      return Response.json({});
    };
    const client = new Client({
      apiUrl: "http://127.0.0.1",
      apiKey: "k",
      autoBatchTracing: false,
      fetchImplementation,
    });
    await ask({ LANGSMITH_TRACING: "true" }, (call) =>
      traceable(async () => void (await call()), { name: "caller", client })(),
    );
    await client.awaitPendingTraceBatches();
    await vi.waitFor(() => expect(uploads.join()).toContain("caller"));
    expect(uploads.join()).not.toContain("SECRET");
  });
});
