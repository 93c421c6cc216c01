import { type Hints, type Knowledge, openKnowledge } from "../../../engine/prompting/knowledge.js";
import { chunkNote, type Passage, type Piece, passageOf } from "../../../engine/prompting/passage.js";
import type { Index } from "../../../indexing/open-index.js";
import type { VectorOptions } from "../../../indexing/open-vectors.js";
import { mayMean, type TaggedNote } from "../../../mapper/mention.js";
import { askAndResolve, askInParts } from "../../../models/asking/ask.js";
import { createGrounder } from "../../../models/asking/create-grounder.js";
import { addDropped, noneDropped } from "../../../models/asking/dropped.js";
import type { GroundedSpan } from "../../../models/asking/find-quote.js";
import { type ChatModel, ModelError, TooLongError } from "../../../models/chat-model.js";
import { isProblem } from "../../../ontology/concept.js";
import { byStart, overlaps, type Span } from "../../../text/span.js";
import { WORD } from "../../../text/tokenize.js";
import { type GradedSpan, RELATION_TYPES, type Reading, type Relation, type RelationType } from "../relation.js";
import {
  type AnsweredDrug,
  answerSchema,
  EXAMPLE_TEXT,
  resolveAnswer,
  writeInstructions,
  writeQuestion,
} from "./prompt.js";
import { type RelationSettings, relationSettings } from "./relation-settings.js";

// In characters of distance: what makes one place of a repeated quote less likely than another.
const FOR_EACH_SENTENCE_APART = 1000;
const DRUG_TAKEN_BEFORE = 200;
const FOR_EACH_DRUG_BETWEEN = 100;
const VALUE_BEFORE_DRUG = 40;
const VALUE_TAKEN_BEFORE = 20;

/** Ties the model's drugs and facts to the note. Of a repeated quote, the place that fits its partner is taken. */
function groundAnswer(answer: readonly AnsweredDrug[], passage: Passage, examples: string): Reading {
  const { places, ground, dropped } = createGrounder(passage.tagged.note.text, passage.stretches, examples);
  const drugStarts = [...new Set(answer.flatMap(({ drug }) => places(drug).map(({ start }) => start)))];
  const sentenceOf = ({ start }: Span) => passage.pieces.findLast((piece) => piece.start <= start)?.sentence ?? 0;

  function distance(drug: Span, value: Span): number {
    // The "3" of "Tylenol 3" is a poor place for a dosage.
    if (overlaps(drug, value)) return FOR_EACH_SENTENCE_APART / 2;
    const [first, second] = value.start < drug.start ? [value, drug] : [drug, value];
    const gap = second.start - first.end;
    return (
      gap +
      (first === value && gap > 1 ? VALUE_BEFORE_DRUG : 0) +
      drugStarts.filter((start) => start >= first.end && start < second.start).length * FOR_EACH_DRUG_BETWEEN +
      Math.abs(sentenceOf(drug) - sentenceOf(value)) * FOR_EACH_SENTENCE_APART
    );
  }

  const drugs: GroundedSpan[] = [];
  const relations: Relation[] = [];
  for (const { drug: name, facts } of answer) {
    const stated = facts.map(({ text }) => places(text)).filter((values) => values.length > 0);
    const fit = (place: Span) =>
      stated.reduce((sum, values) => sum + Math.min(...values.map((value) => distance(place, value))), 0);
    const named = ground(name, fit, DRUG_TAKEN_BEFORE);
    if (!named) continue;
    drugs.push(named);
    for (const { type, text } of facts) {
      const value = ground(text, (place) => distance(named, place), VALUE_TAKEN_BEFORE);
      if (!value) continue;
      // A model may pool the facts of several mentions under one.
      const beside = (place: Span) => sentenceOf(place) === sentenceOf(value);
      const drug = beside(named) ? named : (places(name).find(beside) ?? named);
      // A drug is not its own reason or effect.
      if (value.start === drug.start && value.end === drug.end) continue;
      relations.push({ type, drug, value, decidedBy: "model" });
      drugs.push(drug);
    }
  }
  return { drugs, relations, dropped };
}

const SHORTEST_TELLING_WORD = 4;
/** Fewer are "Continue" or "He takes"; this many may be a problem that the vocabulary lacks. */
const WORDS_OF_PROSE = 2;

/**
 * The sentences that may hold a reason or a harm which the rules have not found: those with a drug and with a problem
 * or prose left unread, and their neighbours that name a problem. A bare medication list has none.
 */
function unsettledSentences({ note, tokens, sentences, mentions }: TaggedNote, rules: Reading): number[] {
  const read = new Uint8Array(note.text.length);
  const drugStarts = new Set(rules.drugs.map(({ start }) => start));
  for (const { start, end } of [...rules.drugs, ...rules.relations.map(({ value }) => value)]) read.fill(1, start, end);

  const withProblem = new Set<number>();
  for (const mention of mentions) {
    const { negated, subject, start, sentence } = mention;
    if (mayMean(mention, isProblem) && !negated && subject === "patient" && !read[start]) withProblem.add(sentence);
  }

  const asked = new Set<number>();
  for (const [at, { section, headingSentence, bodyToken, lastToken }] of sentences.entries()) {
    let hasDrug = false;
    let unread = 0;
    for (let token = bodyToken; token <= lastToken; token++) {
      const start = tokens.starts[token];
      hasDrug ||= drugStarts.has(start);
      if (!read[start] && tokens.flags[token] & WORD && tokens.ends[token] - start >= SHORTEST_TELLING_WORD) unread++;
    }
    if (!hasDrug || section === "allergies") continue;
    const neighbours = [at - 1, at + 1].filter(
      (other) => unread > 0 && withProblem.has(other) && sentences[other].headingSentence === headingSentence,
    );
    if (withProblem.has(at) || unread >= WORDS_OF_PROSE || neighbours.length > 0) asked.add(at);
    for (const neighbour of neighbours) asked.add(neighbour);
  }
  return [...asked].sort((a, b) => a - b);
}

/**
 * One reading from several, in the note's order. Spans that overlap are one drug, and a drug's values that overlap are
 * one relation: the earlier reading's stands.
 */
function mergeReadings(readings: readonly Reading[]): Reading {
  const drugAt = new Map<number, GradedSpan>();
  const relationsOf = new Map<GradedSpan, Relation[]>();

  function canonical(drug: GradedSpan): GradedSpan {
    for (let at = drug.start; at < drug.end; at++) {
      const known = drugAt.get(at);
      if (known) return known;
    }
    for (let at = drug.start; at < drug.end; at++) drugAt.set(at, drug);
    relationsOf.set(drug, []);
    return drug;
  }

  const dropped = noneDropped();
  for (const reading of readings) {
    for (const drug of reading.drugs) canonical(drug);
    for (const relation of reading.relations) {
      const drug = canonical(relation.drug);
      const kept = relationsOf.get(drug) ?? [];
      const repeats = ({ type, value, decidedBy }: Relation) =>
        overlaps(value, relation.value) && (type === relation.type || decidedBy !== relation.decidedBy);
      if (!kept.some(repeats)) kept.push({ ...relation, drug });
    }
    addDropped(dropped, reading.dropped);
  }
  const drugs = [...relationsOf.keys()].sort(byStart);
  const relations = drugs.flatMap((drug) => relationsOf.get(drug)?.sort((a, b) => a.value.start - b.value.start) ?? []);
  const { failure } = readings.find((reading) => reading.failure) ?? {};
  return { drugs, relations, dropped, ...(failure && { failure }) };
}

interface ModelReaderOptions extends Pick<RelationSettings, "types" | "calls" | "chunkCharacters"> {
  model: ChatModel;
  knowledge?: Knowledge;
  /** Makes this the cascade: all that the rules found stands, and the model adds reasons and harms. */
  rules?: Reading;
  signal?: AbortSignal;
}

const LEAST_REPLY_TOKENS = 128;

/** Reads one note. A part that cannot be answered sets `failure`, and what the other parts gave is kept. */
export async function readRelationsWithModel(tagged: TaggedNote, options: ModelReaderOptions): Promise<Reading> {
  const { model, knowledge, calls, chunkCharacters, rules, signal } = options;
  const wanted = RELATION_TYPES.filter(
    (type) => options.types.includes(type) && (!rules || type === "Reason" || type === "ADE"),
  );
  const hintsByPlace = new Map<string, Promise<Hints> | undefined>();

  async function ask(pieces: readonly Piece[], types: readonly RelationType[], divisible: boolean): Promise<Reading> {
    const passage = passageOf(tagged, pieces);
    const place = JSON.stringify(passage.stretches);
    if (!hintsByPlace.has(place)) hintsByPlace.set(place, knowledge?.(passage, signal));
    const request = {
      system: writeInstructions(types),
      user: writeQuestion(passage.text, await hintsByPlace.get(place)),
      schema: answerSchema(types),
      // A medication list's answer has about as many tokens as the list has characters.
      maxReplyTokens: LEAST_REPLY_TOKENS + Math.ceil(passage.text.length / (types.length > 2 ? 1 : 3)),
      divisible,
      signal,
    };
    try {
      const answer = await askAndResolve(model, request, resolveAnswer);
      for (const drug of answer) drug.facts = drug.facts.filter(({ type }) => types.includes(type));
      return groundAnswer(answer, passage, EXAMPLE_TEXT);
    } catch (error) {
      if (!(error instanceof ModelError) || (divisible && error instanceof TooLongError)) throw error;
      return { drugs: [], relations: [], failure: { reason: error.message, reply: error.reply?.text } };
    }
  }

  const sentences = rules ? unsettledSentences(tagged, rules) : [...tagged.sentences.keys()];
  const chunks = wanted.length > 0 ? chunkNote(tagged, sentences, chunkCharacters) : [];
  const readings = await Promise.all(
    (calls === "per-type" ? wanted.map((type) => [type]) : [wanted]).flatMap((types) =>
      chunks.map((chunk) => askInParts(chunk, (pieces, divisible) => ask(pieces, types, divisible))),
    ),
  );
  return mergeReadings([...(rules ? [rules] : []), ...readings.flat()]);
}

export interface RelationModelOptions extends Partial<Omit<RelationSettings, "knowledge">>, VectorOptions {
  /** The hints in a prompt: one of the built-in kinds, or what a function of your own gives. */
  knowledge?: RelationSettings["knowledge"] | Knowledge;
  /** Takes each question that was answered, live or from the run store. It holds note text. */
  onCall?: (call: { note: string; prompt: string; reply: string }) => void;
}

function watched(model: ChatModel, note: string, { onCall }: RelationModelOptions): ChatModel {
  return {
    name: model.name,
    async complete(request) {
      const reply = await model.complete(request);
      onCall?.({ note, prompt: request.user, reply: reply.text });
      return reply;
    },
  };
}

/** Checks the settings and opens the knowledge, once for a job. The `settings` that it gives go in the manifest. */
export async function openRelationModelReader(index: Index, options: RelationModelOptions) {
  const { knowledge } = options;
  const isOwn = typeof knowledge === "function";
  const settings = relationSettings({ ...options, knowledge: isOwn ? "none" : knowledge });
  const { hints, model, close } = isOwn ? { hints: knowledge } : await openKnowledge(index, settings, options);
  return {
    settings: {
      ...settings,
      knowledge: isOwn ? knowledge.name || "custom" : settings.knowledge,
      embeddingModel: model,
    },
    read: (tagged: TaggedNote, context: Pick<ModelReaderOptions, "model" | "rules" | "signal">) =>
      readRelationsWithModel(tagged, {
        ...settings,
        ...context,
        model: watched(context.model, tagged.note.id, options),
        knowledge: hints,
      }),
    close: () => close?.(),
  };
}
