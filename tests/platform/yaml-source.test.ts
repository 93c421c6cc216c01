import { expect, test } from "vitest";
import { parseYamlSource } from "../../src/platform/yaml/yaml-source.js";

const parse = (text) => parseYamlSource(text, "p.yaml", "protocol").data;
const CLEAN = 'name: a b\nrules:\n  - unit: "%"\n    terms: ["heart pump", "Crohn’s"]\n';

test.each([
  ["CR endings", CLEAN.replaceAll("\n", "\r")],
  ["a Markdown fence", `\`\`\`yaml\n${CLEAN}\`\`\`\n`],
  ["tabs", CLEAN.replaceAll("  ", "\t")],
  ["no-break spaces", CLEAN.replaceAll(" ", "\u00a0")],
  ["curly quotes", CLEAN.replace(/"(.*?)"/g, "“$1”")],
  ["single curly quotes", CLEAN.replace(/"(.*?)"/g, "‘$1’")],
  ["document marks", `\ufeff---\n${CLEAN}---\n`],
])("reads YAML with %s", (_, text) => {
  expect(parse(text)).toEqual({ name: "a b", rules: [{ unit: "%", terms: ["heart pump", "Crohn’s"] }] });
});

test("quotes and bullets inside a text stay as they are", () => {
  expect(parse('a: He said “no”\nb: "“no”"\nc: |\n  • one\n')).toEqual({ a: "He said “no”", b: "“no”", c: "• one\n" });
});

test.each([
  ["a:\n  b: c\n\td: e", "line 3: this line is indented with a tab"],
  ["a: b\nc: “Is it: high?”", "line 2: YAML does not take curly quotes"],
  ["a: [“heart, pump”]", "line 1: YAML does not take curly quotes"],
  ["terms:\n  – one\n  – two", "line 2: a word processor"],
  ["unit: %", "straight quotes"],
  ["text: >= 18 years", "straight quotes"],
  ["question: Is it: high?", "straight quotes"],
  ['gold: "C:\\Users\\me"', "single quotes"],
  ["a: b\n---\na: c", "line 2: a second document"],
  ["```\n- id: A\n  id: B", 'line 3: the key "id" is here twice'],
])("names what is wrong with %j", (text, message) => {
  expect(() => parse(text)).toThrow(message);
});
