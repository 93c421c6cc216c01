import type { Asker } from "../../engine/create-asker.js";
import { choiceEncoding } from "../../engine/encoding/choice-encoding.js";
import type { Finding, OpenTask, Target } from "../../engine/task.js";
import type { Index } from "../../indexing/open-index.js";
import { ROLE, WORD_ROLES } from "../../mapper/lexicon/word-rules.js";
import type { TaggedNote } from "../../mapper/mention.js";
import { createRuleScorer, readSenseRules, type SenseRule } from "../../mapper/senses/sense-rules.js";
import { isStartOfChoice, nearestChoice } from "../../models/asking/nearest-choice.js";
import { stripBoilerplate } from "../../models/asking/split-list.js";
import { defuseText, readPrompt } from "../../models/read-prompt.js";
import type { Concept } from "../../ontology/concept.js";
import { createLineage } from "../../ontology/hierarchy.js";
import { cached, groupBy } from "../../platform/collections.js";
import { plainName } from "../../platform/tables/find-header.js";
import { splitCell } from "../../platform/tables/read-data-table.js";
import { firstWhere } from "../../text/first-where.js";
import { PhraseTable } from "../../text/phrase-table.js";
import { sentenceAt } from "../../text/sentence.js";
import { byStart, type Span } from "../../text/span.js";
import { NUMBER, SPACED, tokenSpanOf, tokenText, UPPER_CASE, WORD } from "../../text/tokenize.js";
import { abbreviationRules, readInventory } from "./inventory.js";

export interface Sense {
  /** The long form, then its other wordings. */
  names: string[];
  concept?: Concept;
  rule: SenseRule;
  /** Words that speak for it from further off. */
  topic: Set<string>;
}

const TELLING_WORD = /\p{L}{5,}/gu;
const NO_CUES: SenseRule = { sense: "", default: [], before: [], after: [], near: [], sections: [] };
let groupRules: SenseRule[] | undefined;

/**
 * Gathers the cues for a sense: the row that any short form has for its long form, or else those of its concept's
 * group. Its topic adds the words of its name and of its concept's parents and grandparents.
 */
function describeSense(form: string, wordings: readonly string[], { mapper, ontology }: Index): Sense {
  const [name] = wordings;
  const isSame = ({ sense }: SenseRule) => splitCell(sense).some((wording) => plainName(wording) === plainName(name));
  const own = abbreviationRules().get(form)?.find(isSame);
  const rows = [...abbreviationRules().values()].flat().filter(isSame);
  const names = [...new Set([...wordings, ...rows.flatMap(({ sense }) => splitCell(sense))])];
  const { mentions } = mapper.tag({ id: "", patient: "", text: name });
  const concept = mentions.find(({ start, end }) => end - start === name.length)?.concept ?? undefined;
  const [, ...ancestors] = concept ? createLineage(ontology, 2)(concept) : [];
  const words = [...names, ...ancestors.map((each) => each.name)].join(" ").toLowerCase().match(TELLING_WORD) ?? [];
  const topic = [...rows.flatMap(({ near }) => near), ...words.filter((word) => !WORD_ROLES.has(word))];
  groupRules ??= readSenseRules().get("<any>");
  const cues = own ?? rows[0] ?? groupRules?.find(({ sense }) => sense === `<${concept?.group}>`) ?? NO_CUES;
  return {
    names,
    concept,
    rule: { ...cues, default: own?.default ?? [] },
    topic: new Set(topic.flatMap((word) => [word, `${word}s`])),
  };
}

/** Added to the mapper's weights for cues. `topic` is for each distinct cue around, and halves at `HALF_REACH` tokens. */
const WEIGHT = { defined: 10, longForm: 3, topic: 1.6, mapper: 0.5, otherUses: 0.4 };
const REACH = 200;
const HALF_REACH = 50;

/** Makes a function that scores each sense of one short form, at each of its uses in a note. */
function createSenseRanker(senses: readonly Sense[]) {
  const scoreCues = createRuleScorer(senses.map(({ rule }) => rule));
  const topics = new PhraseTable<number>();
  const longForms = new PhraseTable<number>();
  for (const [sense, { names, topic }] of senses.entries()) {
    for (const cue of topic) topics.add(cue, sense);
    for (const name of names) longForms.add(name, sense);
  }

  function scoreUse({ tokens, sentences, mentions }: TaggedNote, { start, end }: Span): number[] {
    const { firstToken: first, lastToken: last } = tokenSpanOf(tokens, { start, end });
    const next = firstWhere(mentions.length, (at) => mentions[at].start >= start);
    const groupBefore = mentions[next - 1]?.lastToken === first - 1 ? mentions[next - 1].concept?.group : undefined;
    const scores = [...scoreCues(tokens, sentences[sentenceAt(sentences, start)], first, last, groupBefore)];
    const heard = new Set<readonly number[]>();
    for (let distance = 1; distance <= REACH; distance++) {
      for (const at of [first - distance, last + distance]) {
        const backed = topics.longestAt(tokens, at)?.values;
        if (!backed || heard.has(backed)) continue;
        heard.add(backed);
        for (const sense of backed) scores[sense] += WEIGHT.topic / (1 + distance / HALF_REACH);
      }
    }
    const mapped = mentions[next]?.start === start ? mentions[next].concept : null;
    return scores.map((score, sense) => score + (senses[sense].concept === mapped ? WEIGHT.mapper : 0));
  }

  return (tagged: TaggedNote, uses: readonly Span[]): number[][] => {
    const { tokens } = tagged;
    const starts = new Set(uses.map(({ start }) => start));
    const spelled = senses.map(() => 0);
    for (let at = 0; at < tokens.count; at++) {
      const phrase = longForms.longestAt(tokens, at);
      if (!phrase) continue;
      const isDefined =
        tokens.text[tokens.starts[phrase.lastToken + 1]] === "(" && starts.has(tokens.starts[phrase.lastToken + 2]);
      for (const sense of phrase.values)
        spelled[sense] = Math.max(spelled[sense], isDefined ? WEIGHT.defined : WEIGHT.longForm);
    }
    const scores = uses.map((use) => scoreUse(tagged, use));
    // A writer tends to keep to one sense.
    const totals = senses.map((_, sense) => scores.reduce((sum, own) => sum + own[sense], 0));
    const share = WEIGHT.otherUses / Math.max(1, uses.length - 1);
    return scores.map((own) => own.map((score, sense) => score + spelled[sense] + share * (totals[sense] - score)));
  };
}

const DATE_MASK = /MM[/.-]DD|DD[/.-]MM|(?:MM|DD)[/., -]+Y/;
const SHORT_FORM = /^\p{Lu}[\p{Lu}\d/&-]{1,7}$/u;

/** The inventory's short forms where they are in capitals, and those whose sense the mapper left open. */
function findShortForms({ tokens, mentions }: TaggedNote, forms: PhraseTable<string>): Target[] {
  const { flags, starts, ends } = tokens;
  const found = new Map<number, Target>();
  for (const { start, end, candidates } of mentions) {
    if (candidates && candidates.length > 1 && SHORT_FORM.test(tokens.text.slice(start, end)))
      found.set(start, { start, end, choices: candidates.map(({ name }) => name) });
  }
  const isGlued = (at: number) => flags[at] & NUMBER && !(flags[at] & SPACED);
  for (let at = 0; at < tokens.count; at++) {
    const last = flags[at] & (UPPER_CASE | NUMBER) ? forms.longestAt(tokens, at)?.lastToken : undefined;
    if (last === undefined || isGlued(last + 1)) continue;
    if (DATE_MASK.test(tokens.text.slice(Math.max(0, starts[at] - 3), ends[last] + 3))) continue;
    const written = tokenText(tokens, at, last);
    // Among other capitals, "AS" and "US" are words.
    const isShouted = [at - 1, last + 1].some((beside) => flags[beside] & WORD && flags[beside] & UPPER_CASE);
    if (
      written !== written.toUpperCase() ||
      (isShouted && (WORD_ROLES.get(written.toLowerCase()) ?? 0) & ROLE.ordinary)
    )
      continue;
    found.set(starts[at], { start: starts[at], end: ends[last] });
    at = last;
  }
  return [...found.values()].sort(byStart);
}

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
        rank(tagged, spans).map(async (scores, use): Promise<Finding> => {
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
