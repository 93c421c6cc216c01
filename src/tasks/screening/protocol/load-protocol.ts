import { dirname } from "node:path";
import { z } from "zod";
import { checkArgument } from "../../../input/check-argument.js";
import type { Ontology } from "../../../ontology/ontology.js";
import { RefusedError } from "../../../platform/errors.js";
import { LIMITS, over } from "../../../platform/limits.js";
import { sha256 } from "../../../platform/sha256.js";
import { readShippedOrOwn } from "../../../platform/yaml/read-shipped-or-own.js";
import { type Path, parseYamlSource, type YamlSource } from "../../../platform/yaml/yaml-source.js";
import { compileRule } from "./compile-rule.js";
import { ConceptSets } from "./concept-sets.js";
import type { Criterion, Protocol } from "./protocol.js";
import { PROTOCOL } from "./schema.js";

function refuse(path: Path, problem: string): never {
  throw new RefusedError(`${z.core.toDotPath(["protocol", ...path])}: ${problem}`);
}

/** A protocol that is an object, read as its YAML would be: every scalar is a string. Errors give the key's path. */
function objectSource(protocol: unknown): YamlSource {
  let values = 0;
  function asYaml(value: unknown, path: Path): unknown {
    if (++values > LIMITS.yamlValues.most) refuse([], `it is ${over(LIMITS.yamlValues)}.`);
    if (path.length > LIMITS.nesting.most) refuse([], `it holds itself, or is nested ${over(LIMITS.nesting)}.`);
    if (value === undefined || value === null) return undefined;
    if (["string", "number", "boolean"].includes(typeof value)) return String(value);
    if (Array.isArray(value)) return Array.from(value, (item, at) => asYaml(item, [...path, at]));
    if (Object.prototype.toString.call(value) !== "[object Object]")
      refuse(path, "must be a string, a number, a boolean, a list or a plain object.");
    const entries = Object.entries(value).map(([key, inner]) => [key, asYaml(inner, [...path, key])]);
    return Object.fromEntries(entries.filter(([, inner]) => inner !== undefined));
  }
  return {
    data: asYaml(protocol, []),
    refuse,
    check: (schema, value, path) => checkArgument(schema, value, "protocol", ...path),
  };
}

function openSource(given: string | object): { source: YamlSource; text: string; folder: string } {
  if (typeof given !== "string") {
    const source = objectSource(given);
    return { source, text: JSON.stringify(source.data), folder: "." };
  }
  const { file, text } = readShippedOrOwn(given, "protocol");
  return { source: parseYamlSource(text, file, "protocol"), text, folder: dirname(file) };
}

/** Reads and checks a protocol: a shipped one's name, the path of a YAML file, or an object with the same keys. */
export function loadProtocol(given: string | object, ontology: Ontology): Protocol {
  const opened = openSource(given);
  const source: YamlSource = opened.source;
  const written = source.check(PROTOCOL, source.data, []);
  const loaded = ontology.sourceNames.map((name) => name.toLowerCase());
  const missing = written.sources.filter((name) => !loaded.includes(name.toLowerCase()));
  if (missing.length > 0) {
    source.refuse(
      ["sources"],
      `the protocol was made with ${missing.join(", ")}, which the index in use lacks. Name the right one with \`index\`, or take this line out.`,
    );
  }
  const sets = new ConceptSets(source, ontology, opened.folder);
  for (const [name, set] of Object.entries(written.concepts)) sets.define(set, ["concepts", name], name);

  const ids = new Set<string>();
  const criteria = written.criteria.map(({ concepts = [], rule, ...criterion }, position): Criterion => {
    const path = ["criteria", position];
    if (ids.has(criterion.id.toLowerCase()))
      source.refuse([...path, "id"], `two criteria have the id ${criterion.id}.`);
    ids.add(criterion.id.toLowerCase());
    const used = new Set(concepts.map((set, entry) => sets.resolve(set, [...path, "concepts", entry])));
    const compiled = rule === undefined ? undefined : compileRule(rule, [...path, "rule"], source, sets, used);
    return { ...criterion, rule: compiled, sets: [...used] };
  });
  const { name, now } = written;
  return { name, hash: sha256(opened.text), now, criteria, ontology, conceptSets: sets.byName, terms: sets.terms };
}
