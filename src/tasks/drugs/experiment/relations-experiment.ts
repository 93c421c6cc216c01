import { z } from "zod";
import type { Knowledge } from "../../../engine/prompting/knowledge.js";
import { CHOICES, promptSettings } from "../../../engine/prompting/prompt-settings.js";
import { expandArms } from "../../../evaluation/compare/expand-arms.js";
import type { ArmOptions, ExperimentTask } from "../../../evaluation/compare/experiment-task.js";
import { precisionRecall } from "../../../evaluation/precision-recall.js";
import { type Index, openIndex } from "../../../indexing/open-index.js";
import { choice, count, listOf, text, yesOrNo } from "../../../platform/yaml/yaml-values.js";
import { extractRelations } from "../extract-relations.js";
import { openKnowledge, type RelationModelOptions } from "../model/open-relation-model-reader.js";
import { RELATION_TYPES } from "../relation.js";
import { readAnswers } from "../scoring/read-answers.js";
import { readCorpus } from "../scoring/read-corpus.js";
import { cutHints, goldDrugs, randomDrugs } from "./controls.js";
import { scoreDocuments } from "./score-documents.js";
import { createRelationTracer } from "./trace-relation.js";

const relationType = text
  .transform((name) => RELATION_TYPES.find((type) => type.toLowerCase() === name.toLowerCase()) ?? name)
  .pipe(z.enum(RELATION_TYPES, `must be some of: ${RELATION_TYPES.join(", ")}`));

const KEYS = {
  limit: count.optional(),
  negatives: yesOrNo.optional(),
  match: choice(["lenient", "strict"]).default("lenient"),
};

const SETTINGS = {
  calls: choice(CHOICES.calls),
  types: listOf(relationType),
  chunkCharacters: count,
  rag: choice(CHOICES.rag),
  ragChunkTokens: count,
};

export const relationsTask: ExperimentTask = async (experiment) => {
  const { seed, split } = experiment;
  const { match, ...chosen } = experiment.ownKeys(KEYS);
  const arms = expandArms(experiment, SETTINGS);
  const corpus = await readCorpus(experiment.gold, { ...chosen, split });
  const notes = corpus.notes.map(({ note }) => note);
  type Arm = (typeof arms)[number];

  /** The job's own options for a plain arm, and a function in place of them for a control. */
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

  async function run(arm: Arm, options: ArmOptions) {
    const { reader, knowledge, calls, types, chunkCharacters } = arm.settings;
    const answered = new Map<string, { prompt: string; reply: string }[]>();
    const onCall: RelationModelOptions["onCall"] = ({ note, ...call }) =>
      answered.set(note, [...(answered.get(note) ?? []), call]);
    const index = await openIndex(options.index);
    let hints: Awaited<ReturnType<typeof openHints>> | undefined;
    try {
      hints = await openHints(arm, index, options);
      const result = await extractRelations(notes, { ...options, ...hints, calls, types, chunkCharacters, onCall });
      options.onRun();
      if (!result.summary) return result;
      const answers = await readAnswers(options.out, notes);
      const failures = new Map(result.summary.failedNotes.map(({ note, reason }) => [note, reason]));
      const how = {
        reader,
        mapper: index.mapper,
        typeNames: corpus.typeNames,
        hasMappedHints: knowledge === "concepts",
      };
      const scored = scoreDocuments(corpus, answers, match, (note) =>
        createRelationTracer({
          ...how,
          tagged: index.mapper.tag(note),
          answer: answers.get(note.id),
          calls: answered.get(note.id) ?? [],
          failure: failures.get(note.id),
        }),
      );
      return { ...result, scored };
    } finally {
      hints?.close?.();
      index.close();
    }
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
    arms: arms.map((arm) => ({ ...arm, run: (options) => run(arm, options) })),
  };
};
