import { once } from "node:events";
import { request } from "node:http";
import { expect, onTestFinished, test } from "vitest";
import { servePrivately } from "../../../../src/tasks/screening/review/serve-privately.js";

async function status(url, headers = {}, body = undefined) {
  const [response] = await once(request(url, { method: body ? "POST" : "GET", headers }).end(body), "response");
  return Object.assign(response.resume(), { home: new URL(response.headers.location ?? "/", url).href });
}

test("only the browser that first opened the link is served, and only under a loopback name", async () => {
  let calls = 0;
  const routes = {
    pages: { "": () => ({ type: "text/html", body: "" }) },
    calls: { save: () => ({ calls: ++calls }) },
  };
  const { url, close } = await servePrivately(routes, 0);
  onTestFinished(close);
  const { origin, hostname } = new URL(url);
  expect(hostname).toBe("127.0.0.1");
  const code = async (...question) => (await status(...question)).statusCode;
  for (const wrong of [origin, `${origin}/?token=`, `${url}x`]) expect(await code(wrong)).toBe(403);
  expect(await code(url, { host: "localhost.example.org" })).toBe(403);

  const { home, headers } = await status(url);
  expect(headers["set-cookie"][0]).toContain("HttpOnly");
  const [cookie] = headers["set-cookie"][0].split(";");
  expect(await code(url)).toBe(403);
  expect(await code(`${origin}/?token=`)).toBe(403);
  expect(await code(home)).toBe(403);
  expect(await code(home, { cookie, host: "example.org" })).toBe(403);
  expect((await status(home, { cookie })).headers["cache-control"]).toBe("no-store");
  expect(await code(`${home}constructor`, { cookie })).toBe(404);
  expect(await code(`${home}save`, { cookie, origin: "http://127.0.0.1:1" }, "{}")).toBe(403);
  expect(await code(`${home}save`, { cookie, origin }, "x".repeat(70_000))).toBe(413);
  expect(calls).toBe(0);
  expect(await code(`${home}save`, { cookie, origin }, "{}")).toBe(200);
});
