import { z } from "zod";
import { type Knowledge, mappedConcepts, openKnowledge } from "../../engine/prompting/knowledge.js";
import { CHOICES, promptSettings } from "../../engine/prompting/prompt-settings.js";
import type { ScoredRun } from "../../evaluation/compare/comparison.js";
import { type Experiment, expandArms, takeTokens } from "../../evaluation/compare/experiment.js";
import { seededRandom } from "../../evaluation/compare/seeded-random.js";
import { type Stage, stageOfFailure, stageOfUntagged } from "../../evaluation/compare/stage.js";
import { precisionRecall } from "../../evaluation/precision-recall.js";
import type { Index } from "../../indexing/open-index.js";
import type { Note } from "../../input/note.js";
import type { Mapper } from "../../mapper/create-mapper.js";
import { mayMean, type TaggedNote } from "../../mapper/mention.js";
import { createGrounder } from "../../models/asking/create-grounder.js";
import { type Concept, isProblem } from "../../ontology/concept.js";
import { append } from "../../platform/collections.js";
import { choice, count, listOf, text, yesOrNo } from "../../platform/yaml/yaml-source.js";
import { byStart, overlaps } from "../../text/span.js";
import type { ArmOptions, Plan } from "../task.js";
import type { ExtractRelationsOptions } from "./extract-relations.js";
import { EXAMPLE_TEXT, resolveAnswer } from "./model/prompt.js";
import type { RelationModelOptions } from "./model/read-relations-with-model.js";
import { CALLS } from "./model/relation-settings.js";
import { RELATION_TYPES } from "./relation.js";
import type { RelationsSummary } from "./results/relations-summary.js";
import type { Annotations, Corpus } from "./scoring/annotations.js";
import { readAnswers } from "./scoring/read-answers.js";
import { readCorpus } from "./scoring/read-corpus.js";
import { type CountedScore, type Miss, type Mode, poolCounts, scoreRelations } from "./scoring/score-relations.js";

/** What is known of how one note was read. */
export interface TracedNote extends Pick<Corpus, "typeNames"> {
  tagged: TaggedNote;
  mapper: Mapper;
  reader: string | undefined;
  /** Whether the model was told the drugs that the mapper found. */
  hasMappedHints: boolean;
  answer: Annotations | undefined;
  calls: readonly { prompt: string; reply: string }[];
  failure: string | undefined;
}

const plain = (text: string): string => text.toLowerCase().replace(/\s+/g, " ").trim();
const isAlike = (a: string, b: string): boolean =>
  a !== "" && (plain(a).includes(plain(b)) || plain(b).includes(plain(a)));
const sharesStem = (a: string, b: string): boolean =>
  (plain(a).match(/\b\p{L}{4}|\d+/gu) ?? []).some((stem) => plain(b).includes(stem));

const isDrug = ({ group }: Concept): boolean => group === "drug";

/** Gives the first stage that lost a missed relation of the note, or the reader that made up a spurious one. */
function createRelationTracer(traced: TracedNote): (miss: Miss) => Stage {
  const { tagged, mapper, reader, hasMappedHints, answer, calls, failure, typeNames } = traced;
  const { text } = tagged.note;
  const { places } = createGrounder(text);
  const said = calls
    .flatMap(({ reply }) => resolveAnswer(reply) ?? [])
    .flatMap(({ drug, facts }) =>
      facts.map(({ type, text: value }) => ({ drug, value, type: typeNames?.[type] ?? type })),
    );
  const isReworded = (words: string) => places(words).length === 0 && !EXAMPLE_TEXT.includes(words);
  const prompts = calls.map(({ prompt }) => plain(prompt));

  function untagged(words: string, isWanted: (concept: Concept) => boolean): Stage | undefined {
    const isTagged = tagged.mentions.some(
      (mention) => mayMean(mention, isWanted) && isAlike(text.slice(mention.start, mention.end), words),
    );
    return isTagged ? undefined : stageOfUntagged([words], mapper, isWanted);
  }

  return ({ kind, type, drug, value }) => {
    if (reader === "encoder") return "model wrong";
    const namesProblem = type === "Reason" || type === "ADE";
    const byModel = reader === "model" || (reader === "cascade" && namesProblem);
    const replies = said
      .filter((fact) => fact.type === type)
      .map((fact) => ({ fact, hasDrug: isAlike(fact.drug, drug), hasValue: isAlike(fact.value, value) }));
    const wasSaid = replies.some(({ hasDrug, hasValue }) => hasDrug && hasValue);
    if (kind === "spurious") return reader === "model" || wasSaid ? "model wrong" : "rules wrong";
    if (byModel && failure) return stageOfFailure(failure);
    const wasDropped = replies.some(
      ({ fact, hasDrug, hasValue }) =>
        (hasDrug && sharesStem(fact.value, value) && isReworded(fact.value)) || (hasValue && isReworded(fact.drug)),
    );
    if (wasSaid || wasDropped) return "not grounded";

    const foundDrug = answer?.entities.some(
      (each) => each.type === "Drug" && isAlike(text.slice(each.start, each.end), drug),
    );
    const lostDrug = !foundDrug && (reader !== "model" || hasMappedHints) && untagged(drug, isDrug);
    if (lostDrug) return lostDrug;
    if (!byModel) return (namesProblem && untagged(value, isProblem)) || "rules wrong";
    const wasShown = prompts.some((prompt) => prompt.includes(plain(drug)) && prompt.includes(plain(value)));
    return wasShown ? "model wrong" : "not selected";
  };
}

const listed = (names: string[]) => ({ kind: "concepts", text: [...new Set(names)].join("; ") }) as const;

/** As many drugs as the mapper found in the passage, drawn by chance from `drugs`. */
function randomDrugs(drugs: readonly string[], seed: string): Knowledge {
  return async function random(passage) {
    const draw = seededRandom(seed, passage.text);
    const found = (await mappedConcepts(passage)).text.split("; ").filter(Boolean);
    return listed(found.map(() => drugs[Math.floor(draw() * drugs.length)]));
  };
}

/** The passage's drugs as the gold labels them, and so the best that any mapper could do. */
function goldDrugs({ notes }: Corpus): Knowledge {
  const drugsIn = new Map(
    notes.map(({ note, gold: { entities, links } }) => [
      note.id,
      [...entities.filter(({ type }) => type === "Drug"), ...links.map(({ drug }) => drug)].sort(byStart),
    ]),
  );
  return async function gold({ tagged: { note }, stretches }) {
    const shown = drugsIn.get(note.id)?.filter((drug) => stretches.some((stretch) => overlaps(stretch, drug))) ?? [];
    return listed(shown.map(({ start, end }) => note.text.slice(start, end).replace(/\s+/g, " ")));
  };
}

/** Cuts hints to `limit` tokens, between entries. */
export function cutHints(knowledge: Knowledge, limit: number): Knowledge {
  return async function cut(passage, signal) {
    const { kind, text } = await knowledge(passage, signal);
    return { kind, text: takeTokens(text.split(/(?=; |\n)/), limit, String).join("") };
  };
}

/** The scorer's counts, document by document, and its misses with their stages. */
function scoreDocuments(
  corpus: Corpus,
  answers: ReadonlyMap<string, Annotations>,
  mode: Mode,
  tracerFor: (note: Note) => (miss: Miss) => Stage,
): ScoredRun {
  const tallies = new Map<string, Map<string, CountedScore>>();
  const misses = corpus.notes.flatMap((labelled) => {
    const { note, document } = labelled;
    const { relations, misses: own } = scoreRelations({ ...corpus, notes: [labelled] }, answers);
    const tally = tallies.get(document) ?? new Map<string, CountedScore>();
    for (const [type, counts] of Object.entries(relations[mode].byType)) {
      tally.set(type, poolCounts([counts, tally.get(type) ?? []].flat()));
    }
    tallies.set(document, tally);
    if (own.length === 0) return [];
    const trace = tracerFor(note);
    return own.map((miss) => ({ patient: note.patient, ...miss, stage: trace(miss) }));
  });
  return { tallies: [...tallies.values()], misses };
}

const relationType = text
  .transform((name) => RELATION_TYPES.find((type) => type.toLowerCase() === name.toLowerCase()) ?? name)
  .pipe(z.enum(RELATION_TYPES, `must be some of: ${RELATION_TYPES.join(", ")}`));

const KEYS = {
  limit: count.optional(),
  negatives: yesOrNo.optional(),
  match: choice(["lenient", "strict"]).default("lenient"),
};

const SETTINGS = {
  calls: choice(CALLS),
  types: listOf(relationType),
  chunkCharacters: count,
  rag: choice(CHOICES.rag),
  ragChunkTokens: count,
};

export async function planArms(experiment: Experiment): Promise<Plan<ExtractRelationsOptions, RelationsSummary>> {
  const { seed, split } = experiment;
  const { match, ...chosen } = experiment.ownKeys(KEYS);
  const arms = expandArms(experiment, SETTINGS);
  const corpus = await readCorpus(experiment.gold, { ...chosen, split });
  const notes = corpus.notes.map(({ note }) => note);
  type Arm = (typeof arms)[number];

  /** The task's own options for a plain arm, and a function in place of them for a control. */
  async function openHints(
    { settings }: Arm,
    index: Index,
    options: ArmOptions,
  ): Promise<RelationModelOptions & { close?(): void }> {
    const { knowledge, tokenLimit, rag, ragDepth, ragChunkTokens } = settings;
    const cut = (hints: Knowledge) => (tokenLimit ? cutHints(hints, tokenLimit) : hints);
    if (knowledge === "gold") return { knowledge: cut(goldDrugs(corpus)) };
    if (knowledge === "random") {
      const drugs = Array.from(index.ontology.conceptsIn(["drug"]), ({ concept }) => concept.name);
      return { knowledge: cut(randomDrugs(drugs, seed)) };
    }
    const builtIn = { knowledge, rag, ragDepth, ragChunkTokens };
    if (!tokenLimit) return builtIn;
    const { hints, close } = await openKnowledge(index, promptSettings(builtIn), options);
    return { knowledge: hints ? cut(hints) : "none", close };
  }

  async function open(arm: Arm, index: Index, options: ArmOptions) {
    const { reader, knowledge } = arm.settings;
    const { mapper } = index;
    const answered = new Map<string, { prompt: string; reply: string }[]>();
    const onCall: RelationModelOptions["onCall"] = ({ note, ...call }) => append(answered, note, call);
    const { close, ...hints } = await openHints(arm, index, options);
    async function score({ failedNotes }: RelationsSummary) {
      const answers = await readAnswers(options.out, notes);
      const failures = new Map(failedNotes.map(({ note, reason }) => [note, reason]));
      const how = { reader, mapper, typeNames: corpus.typeNames, hasMappedHints: knowledge === "concepts" };
      return scoreDocuments(corpus, answers, match, (note) =>
        createRelationTracer({
          ...how,
          tagged: mapper.tag(note),
          answer: answers.get(note.id),
          calls: answered.get(note.id) ?? [],
          failure: failures.get(note.id),
        }),
      );
    }
    return { options: { ...hints, onCall }, score, close };
  }

  const matching = `${corpus.format}, ${notes.length} notes: ${match} micro scores, as in n2c2 2018 track 2.`;
  return {
    scoring: {
      units: "documents",
      group: "Type",
      description: `${matching} ${corpus.caveat ?? ""}`.trim(),
      hasMacro: false,
      measure: precisionRecall,
    },
    input: notes,
    arms: arms.map((arm) => {
      const { calls, types, chunkCharacters } = arm.settings;
      return {
        ...arm,
        options: { calls, types, chunkCharacters },
        open: (index, options) => open(arm, index, options),
      };
    }),
  };
}
