import { dirname } from "node:path";
import type { Ontology } from "../../../ontology/ontology.js";
import { sha256 } from "../../../platform/sha256.js";
import { readShippedOrOwn } from "../../../platform/yaml/read-shipped-or-own.js";
import { parseYamlSource } from "../../../platform/yaml/yaml-source.js";
import { compileRule } from "./compile-rule.js";
import { ConceptSets } from "./concept-sets.js";
import type { Criterion, Protocol } from "./protocol.js";
import { PROTOCOL } from "./schema.js";

/** Reads and checks a protocol, by the name of a shipped one or the path of a YAML file. */
export function loadProtocol(nameOrPath: string, ontology: Ontology): Protocol {
  const { file, text } = readShippedOrOwn(nameOrPath, "protocol");
  const source = parseYamlSource(text, file, "protocol");
  const written = source.check(PROTOCOL, source.data, []);
  const loaded = ontology.sourceNames.map((name) => name.toLowerCase());
  const missing = written.sources.filter((name) => !loaded.includes(name.toLowerCase()));
  if (missing.length > 0) {
    source.refuse(
      ["sources"],
      `the protocol was made with ${missing.join(", ")}, which the index in use lacks. Name the right one with --index, or take this line out.`,
    );
  }
  const sets = new ConceptSets(source, ontology, dirname(file));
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
  const hash = sha256(text);
  return {
    name: written.name,
    hash,
    now: written.now,
    criteria,
    ontology,
    conceptSets: sets.byName,
    terms: sets.terms,
  };
}
