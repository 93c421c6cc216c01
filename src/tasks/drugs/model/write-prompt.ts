import { readFileSync } from "node:fs";
import { parse } from "yaml";
import type { Hints } from "../../../engine/prompting/knowledge.js";
import { defuseText } from "../../../models/defuse-text.js";
import { readPrompt } from "../../../models/read-prompt.js";
import { packagePath } from "../../../platform/package.js";
import { RELATION_TYPES, type RelationType } from "../relation.js";
import type { AnsweredDrug } from "./answer.js";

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
