import { expect, test } from "vitest";
import { npmCommand } from "../../src/platform/optional-packages.js";
import { writeFiles } from "../write-files.js";

test("a project gets the versions that Chartsift asks for", () => {
  const at = writeFiles({ "package.json": "{}" });
  const packages = ["onnxruntime-web", "@huggingface/tokenizers", "node-llama-cpp"];
  expect(npmCommand("install", packages, at("node_modules/wrapper/node_modules/chartsift/"))).toBe(
    `cd ${at()} && npm install onnxruntime-web@1 @huggingface/tokenizers@0.2 node-llama-cpp@3.21.1`,
  );
});

test.each([
  ["/opt/tools/lib/node_modules/chartsift/", "npm install vega@6 --global --prefix /opt/tools"],
  [process.cwd(), "npm install vega@6 --save-dev --no-save"],
  ["/home/ann's $work/", "cd '/home/ann'\\''s $work' && npm install vega@6 --save-dev --no-save"],
])("Chartsift at %s gets: %s", (root, command) => {
  expect(npmCommand("install", ["vega"], root)).toBe(command);
});

test("an addon gets leave to run its install script, in the way that npm takes it there", () => {
  const at = writeFiles({ "package.json": "{}" });
  expect(npmCommand("rebuild", ["better-sqlite3"], at("node_modules/chartsift/"))).toBe(
    `cd ${at()} && npm pkg set allowScripts.better-sqlite3=true --json && npm rebuild better-sqlite3 --ignore-scripts=false`,
  );
  expect(npmCommand("install", ["hnswlib-node"], "/opt/lib/node_modules/chartsift/")).toBe(
    "npm install hnswlib-node@3 --ignore-scripts=false --allow-scripts=hnswlib-node --global --prefix /opt",
  );
});
