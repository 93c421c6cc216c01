import { documentEncoding } from "../../engine/encoding/document-encoding.js";
import type { Finding, OpenTask } from "../../engine/task.js";
import type { Concept } from "../../ontology/concept.js";
import { createLineage } from "../../ontology/hierarchy.js";
import type { Span } from "../../text/span.js";
import { describeReading } from "../drugs/describe-reading.js";
import { createRulesReader } from "../drugs/rules/create-rules-reader.js";

/** In the starter vocabulary and term tables, among MeSH's actions and uses, and in ATC above the substances. */
const isClass = ({ types, codes }: Concept): boolean =>
  types.some((type) => type === "class" || type.startsWith("D27.505.")) ||
  codes.some((code) => /^ATC:.{3,5}$/.test(code));

/** The classes of the drugs that the patient is taking and, where the index has ICD-10, the diagnoses' codes. */
export const openTask: OpenTask = ({ ontology }) => {
  const readRelations = createRulesReader(ontology);
  const lineageOf = createLineage(ontology);
  return {
    hasRules: true,
    encoding: documentEncoding({ isExclusive: false }),
    hasPrompt: false,
    read(tagged) {
      const rows = new Map<string, Finding>();
      function add(value: string, kind: string, concept: string, { start, end }: Span): void {
        const row = rows.get(value) ?? { value, spans: [], fields: { kind, concept }, source: "rules" };
        if (row.spans.at(-1)?.start !== start) row.spans.push({ start, end });
        rows.set(value, row);
      }
      for (const drug of describeReading(readRelations(tagged), tagged, ontology).drugs) {
        if (!drug.concept || drug.atEnd?.status !== "active") continue;
        for (const { name, id } of lineageOf(drug.concept).filter(isClass)) add(name, "therapeutic class", id, drug);
      }
      for (const mention of tagged.mentions) {
        const { concept, nested, negated, uncertain, hypothetical, subject } = mention;
        if (nested || negated || uncertain || hypothetical || subject !== "patient") continue;
        for (const id of concept?.codes ?? []) {
          if (/^ICD10(?:CM)?:[^-]+$/.test(id)) add(id.split(":")[1], "diagnosis", id, mention);
        }
      }
      return [...rows.values()];
    },
  };
};
