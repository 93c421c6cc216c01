import type { Mapper } from "../../mapper/create-mapper.js";
import { mayMean } from "../../mapper/mention.js";
import { UnusableReplyError } from "../../models/chat-model.js";
import type { Concept } from "../../ontology/concept.js";

/** Where a miss arose, in the order in which text flows. */
export const STAGES = [
  "not in the ontology",
  "not tagged",
  "not selected",
  "rules wrong",
  "call failed",
  "model wrong",
  "not parsed",
  "not grounded",
  "untraced",
] as const;

export type Stage = (typeof STAGES)[number];

const UNUSABLE = new UnusableReplyError({ text: "", promptTokens: 0, replyTokens: 0 }).message;

export const stageOfFailure = (reason: string): Stage => (reason === UNUSABLE ? "not parsed" : "call failed");

/** Why texts have no wanted mention in their note. The ontology has what is found in one, or in a word of it, alone. */
export function stageOfUntagged(texts: string[], mapper: Mapper, isWanted: (concept: Concept) => boolean): Stage {
  const isKnown = [...texts, ...texts.flatMap((text) => text.match(/[\p{L}\d]+/gu) ?? [])].some((text) =>
    mapper.tag({ id: "", patient: "", text }).mentions.some((mention) => mayMean(mention, isWanted)),
  );
  return isKnown ? "not tagged" : "not in the ontology";
}
