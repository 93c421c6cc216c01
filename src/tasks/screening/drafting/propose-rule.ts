import { z } from "zod";
import { askAndResolve } from "../../../models/asking/ask.js";
import { findJson, soleAnswer } from "../../../models/asking/find-json.js";
import { type ChatModel, ModelError } from "../../../models/chat-model.js";
import { defuseText, readPrompt } from "../../../models/read-prompt.js";
import { printable } from "../../../platform/format.js";
import { holds } from "../../../text/patterns.js";
import type { DraftedCriterion } from "./draft-criteria.js";
import type { Grammar } from "./grammar/create-grammar.js";
import { conceptsOf, joinRules, type Piece } from "./grammar/piece.js";

const PROPOSAL = z.object({ parts: z.array(z.string()), join: z.enum(["any", "all"]) });
const { $schema, ...SCHEMA } = z.toJSONSchema(PROPOSAL);
const MAX_REPLY_TOKENS = 200;
const LONGEST_ASKED = 400;
const KEPT_ROLES =
  /^(?:or|and|not|no|family|anyone|allergy|former|history|current|female|male|except|positive|negative|proven|admitted|imaged|eithereye|packaday|dailydrink)$/;

/** What no rewording may lose or add: limits, windows, "and" and "or", denials, tenses and subjects. */
function fixedParts(pieces: readonly Piece[]): string {
  const parts = pieces.flatMap(({ role, limits, window, amount }) => {
    const quantity = limits ?? window ?? amount;
    return quantity ? JSON.stringify(quantity) : KEPT_ROLES.test(role) ? role.replace(/^no$/, "not") : [];
  });
  return [...new Set(parts)].sort().join();
}

function isFaithful(original: readonly Piece[], reworded: readonly Piece[]): boolean {
  const [before, after] = [conceptsOf(original), conceptsOf(reworded)];
  const unread = original.filter(({ role }, at) => role === "unknown" && original[at - 1]?.role !== "unknown");
  const added = after.filter((concept) => !before.includes(concept));
  // Each unread phrase must have become a concept: one that was merely dropped may have been the point.
  if (added.length !== unread.length || before.some((concept) => !after.includes(concept))) return false;
  return fixedParts(original) === fixedParts(reworded);
}

/**
 * Has a model reword a criterion that got no rule as plain statements, which the grammar then compiles, so that only
 * the ontology supplies concepts. A rewording that fails any check leaves the criterion as it was.
 */
export async function proposeRule(
  criterion: DraftedCriterion,
  grammar: Grammar,
  { model, signal }: { model?: ChatModel; signal?: AbortSignal },
): Promise<DraftedCriterion> {
  const { text, kind, rule, atVisit, isFragment } = criterion;
  if (!model || rule || atVisit || isFragment || text.length > LONGEST_ASKED) return criterion;
  const original = grammar.read(text);
  // No rewording of these could pass, so no tokens are spent on them.
  if (
    holds(original, "limiter|qualifier|requiring|visit|timed|period|count") ||
    (kind === "exclusion" && holds(original, "no|must"))
  )
    return criterion;
  const request = {
    system: readPrompt("drafting-instructions"),
    user: defuseText(text),
    schema: SCHEMA,
    maxReplyTokens: MAX_REPLY_TOKENS,
    signal,
  };
  try {
    const { parts, join } = await askAndResolve(model, request, (reply) =>
      soleAnswer(findJson(reply).flatMap((value) => PROPOSAL.safeParse(value).data ?? [])),
    );
    const proposed = joinRules(
      join,
      parts.map((part) => grammar.compile(grammar.read(part), kind)),
    );
    const reworded = parts.join(join === "any" ? "; OR " : "; AND ");
    if (!proposed || !isFaithful(original, grammar.read(reworded))) return criterion;
    return { ...criterion, rule: proposed, reworded: printable(reworded) };
  } catch (error) {
    // The run counts and reports the failure.
    if (error instanceof ModelError) return criterion;
    throw error;
  }
}
