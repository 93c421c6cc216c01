import type { Asker } from "../../engine/create-asker.js";
import { choiceEncoding } from "../../engine/encoding/choice-encoding.js";
import type { OpenTask, Row, Target } from "../../engine/task.js";
import type { TaggedNote } from "../../mapper/mention.js";
import { isStartOfChoice, nearestChoice } from "../../models/asking/nearest-choice.js";
import { stripBoilerplate } from "../../models/asking/strip-boilerplate.js";
import { defuseText } from "../../models/defuse-text.js";
import { readPrompt } from "../../models/read-prompt.js";
import { cached } from "../../platform/cached.js";
import { groupBy } from "../../platform/group-by.js";
import { PhraseTable } from "../../text/phrase-table.js";
import { createSenseRanker } from "./create-sense-ranker.js";
import { describeSense, type Sense } from "./describe-sense.js";
import { findShortForms } from "./find-short-forms.js";
import { readInventory } from "./inventory.js";

/** A cascade asks where the best sense leads by no more than this, which is what a default alone gives. */
const SAFE_LEAD = 1.5;
const LEAD_IN = /^.{0,80}\b(?:stands for|means|is short for|refers to):?\s*/i;
const WORDS_BESIDE = 3;

/** The model is not shown the senses. It is shown the words beside the short form, which may occur twice. */
function askSense(ask: Asker, { note: { text } }: TaggedNote, { start, end }: Target, senses: Sense[]) {
  const short = defuseText(text.slice(start, end));
  const before = text
    .slice(Math.max(0, start - 60), start)
    .split(/\s+/)
    .slice(-WORDS_BESIDE);
  const after = text
    .slice(end, end + 60)
    .split(/\s+/)
    .slice(0, WORDS_BESIDE);
  const phrase = defuseText(before.join(" ") + short + after.join(" "));
  return ask.around(
    { start, end },
    { before: 60, after: 40 },
    {
      system: readPrompt("abbreviations-instructions"),
      user: (passage) => readPrompt("abbreviations-question", { passage, short, phrase }),
      maxReplyTokens: 40,
      resolve(reply) {
        const said = stripBoilerplate(reply, LEAD_IN);
        const names = senses.map((sense) => sense.names);
        return isStartOfChoice(said, names) ? null : (nearestChoice(said, senses, (sense) => sense.names) ?? null);
      },
    },
  );
}

const answerOf = (sense: Sense | null | undefined) => ({
  value: sense?.names[0] ?? null,
  fields: { concept: sense?.concept?.id ?? null },
});

export const openTask: OpenTask = async (index, settings) => {
  const inventory = await readInventory(settings.inventory);
  const forms = new PhraseTable<string>();
  for (const form of inventory.keys()) forms.add(form, form);
  const judges = new Map<string, { senses: Sense[]; rank: ReturnType<typeof createSenseRanker> }>();
  function judgeOf({ note }: TaggedNote, { start, end, choices }: Target) {
    const form = note.text.slice(start, end).toUpperCase();
    return cached(judges, [form, ...(choices ?? [])].join("\n"), () => {
      const wordings = choices?.map((name) => [name]) ?? inventory.get(form) ?? [];
      const senses = wordings.map((names) => describeSense(form, names, index));
      return { senses, rank: createSenseRanker(senses) };
    });
  }

  return {
    hasRules: true,
    encoding: choiceEncoding((tagged, targets = findShortForms(tagged, forms)) =>
      targets.map((target) => ({
        target: { start: target.start, end: target.end },
        options: judgeOf(tagged, target).senses.map(answerOf),
      })),
    ),
    // It has no groups, as hints would show the model the senses.
    async read(tagged, { ask, isCascade, targets = findShortForms(tagged, forms) }) {
      const uses = groupBy(targets, (target) => judgeOf(tagged, target));
      const rows = [...uses].flatMap(([{ senses, rank }, spans]) =>
        rank(tagged, spans).map(async (scores, use): Promise<Row> => {
          const target = { start: spans[use].start, end: spans[use].end };
          const [best, second = Number.NEGATIVE_INFINITY] = scores.toSorted((a, b) => b - a);
          const ruled = best > second ? senses[scores.indexOf(best)] : undefined;
          const isAsked = ask && (!isCascade || best - second <= SAFE_LEAD);
          const said = isAsked ? await askSense(ask, tagged, target, senses) : undefined;
          const byModel = isAsked && (said || !isCascade);
          return { ...answerOf(byModel ? said : ruled), spans: [target], target, source: byModel ? "model" : "rules" };
        }),
      );
      return (await Promise.all(rows)).sort((a, b) => a.spans[0].start - b.spans[0].start);
    },
  };
};
