import { type Stage, stageOfFailure, stageOfUntagged } from "../../../evaluation/compare/stage.js";
import type { Mapper } from "../../../mapper/create-mapper.js";
import type { TaggedNote } from "../../../mapper/mention.js";
import { mayMean } from "../../../mapper/mention.js";
import { createGrounder } from "../../../models/asking/create-grounder.js";
import type { Concept } from "../../../ontology/concept.js";
import { isProblem } from "../../../ontology/concept.js";
import { EXAMPLE_TEXT, resolveAnswer } from "../model/prompt.js";
import type { Annotations, Corpus } from "../scoring/corpus.js";
import type { Miss } from "../scoring/score-relations.js";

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
export function createRelationTracer(traced: TracedNote): (miss: Miss) => Stage {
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
