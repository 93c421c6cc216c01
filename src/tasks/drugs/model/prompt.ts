import { readFileSync } from "node:fs";
import { parse } from "yaml";
import type { Hints } from "../../../engine/prompting/knowledge.js";
import { fieldsOf, findJson, objectSchema, soleAnswer, splitAtBrackets } from "../../../models/asking/find-json.js";
import { defuseText, readPrompt } from "../../../models/read-prompt.js";
import { packagePath } from "../../../platform/paths.js";
import { RELATION_TYPES, type RelationType } from "../relation.js";

/** One mention of a drug with what is said of it, in the model's words. */
export interface AnsweredDrug {
  drug: string;
  facts: { type: RelationType; text: string }[];
}

export function answerSchema(types: readonly RelationType[]): Record<string, unknown> {
  // The words come first: a small model that must name the type before them often picks the wrong one.
  const fact = objectSchema({ text: { type: "string" }, type: { type: "string", enum: types } });
  const drug = objectSchema({ drug: { type: "string" }, facts: { type: "array", items: fact } });
  return objectSchema({ drugs: { type: "array", items: drug } });
}

const TYPES_BY_NAME = new Map<string, RelationType>([
  ...RELATION_TYPES.map((type) => [type.toLowerCase(), type] as const),
  ["dose", "Dosage"],
  ["indication", "Reason"],
  ["adverse effect", "ADE"],
  ["adverse event", "ADE"],
  ["adverse drug event", "ADE"],
  ["side effect", "ADE"],
]);

const typeNamed = (name: unknown) => TYPES_BY_NAME.get(String(name).toLowerCase().replaceAll("_", " "));

/** Without a schema, models also write `{"Strength": "5 mg"}`, alone or among the drug's own fields. */
function factsIn(value: unknown): AnsweredDrug["facts"] {
  const fields = fieldsOf(value);
  const pairs = [[fields.type, fields.text ?? fields.value], ...Object.entries(fields)];
  return pairs.flatMap(([name, texts]) => {
    const type = typeNamed(name);
    const given = [texts]
      .flat()
      .filter((text) => typeof text === "number" || (typeof text === "string" && text.trim()));
    return type ? given.map((text) => ({ type, text: String(text) })) : [];
  });
}

function drugIn(value: unknown): AnsweredDrug | undefined {
  const { name, drug = name, facts, attributes = facts } = fieldsOf(value);
  return typeof drug === "string" ? { drug, facts: [value, attributes].flat().flatMap(factsIn) } : undefined;
}

function drugsIn(value: unknown): AnsweredDrug[] | undefined {
  const { drugs, medications, relations } = fieldsOf(value);
  const read = [drugs ?? medications ?? relations ?? value].flat().map(drugIn);
  return read.every((drug) => drug !== undefined) ? read : undefined;
}

/** The drugs in a reply. One with no such list, or with an entry that is no drug, is unusable, and not an empty answer. */
export function resolveAnswer(reply: string): AnsweredDrug[] | undefined {
  const values = findJson(reply);
  const lists = values.map(drugsIn).filter((list) => list !== undefined);
  // Some models write an object for each drug. With words between them, one may be a draft that the next corrects.
  const gaps = splitAtBrackets(reply)?.between.slice(1, -1) ?? [];
  const isOneList = values.every(drugIn) && !gaps.some((gap) => /\p{L}/u.test(gap.replace(/```\w*/g, "")));
  return isOneList && lists.length > 0 ? lists.flat() : soleAnswer(lists);
}

interface Parts {
  types: Record<RelationType, string>;
  coverage: Record<"all types" | "some types", string>;
  hints: Record<Hints["kind"], string>;
  examples: { text: string; drugs: AnsweredDrug[] }[];
}

const parts: Parts = parse(readFileSync(packagePath("prompts", "relations-parts.yaml"), "utf8"));

export const EXAMPLE_TEXT = parts.examples.map(({ text }) => text).join("\n");

/** The fixed part of the prompt, which is the same whatever the knowledge. */
export function writeInstructions(types: readonly RelationType[]): string {
  const asksAll = types.length === RELATION_TYPES.length;
  const examples = parts.examples.flatMap(({ text, drugs: all }) => {
    const drugs = all
      .map(({ drug, facts }) => ({ drug, facts: facts.filter(({ type }) => types.includes(type)) }))
      .filter(({ facts }) => asksAll || facts.length > 0);
    return drugs.length > 0 ? `${writeQuestion(text)}\n${JSON.stringify({ drugs })}` : [];
  });
  return readPrompt("relations-instructions", {
    types: types.map((type) => `${type}: ${parts.types[type]}`).join("\n"),
    coverage: parts.coverage[asksAll ? "all types" : "some types"],
    examples: examples.join("\n\n"),
  });
}

export function writeQuestion(text: string, hints?: Hints): string {
  return readPrompt("relations-question", {
    hints: hints?.text ? defuseText(`${parts.hints[hints.kind]}: ${hints.text}\n\n`) : "",
    text: defuseText(text),
  });
}
