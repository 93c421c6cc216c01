import { lazily } from "./platform/lazily.js";

export type { AddToCorpusOptions } from "./engine/add-to-corpus.js";
export type { Knowledge } from "./engine/prompting/knowledge.js";
export type { LoadOptions } from "./indexing/manage/load-ontology.js";
export type { EmbedOptions } from "./indexing/manage/semantic-search.js";
export { type Index, type IndexOptions, openIndex } from "./indexing/open-index.js";
export type { PatientInput } from "./input/check-argument.js";
export type { InputFailure, Note, Patient } from "./input/note.js";
export type { NoteOptions } from "./input/note-options.js";
export { readNotes } from "./input/open-input.js";
export { readPatients } from "./input/read-patients.js";
export type { Mapper } from "./mapper/create-mapper.js";
export type { Measurement, Mention, TaggedNote } from "./mapper/mention.js";
export {
  type ChatModel,
  type ChatReply,
  type ChatRequest,
  EndpointError,
  ModelError,
  TooLongError,
} from "./models/chat-model.js";
export type { EmbeddingModel } from "./models/embedding/embedding-model.js";
export type { Concept } from "./ontology/concept.js";
export { RefusedError } from "./platform/errors.js";
export type { CompareOptions } from "./tasks/compare.js";
export type { ExtractRelationsOptions } from "./tasks/drugs/extract-relations.js";
export type { FoundDrug } from "./tasks/drugs/find-drugs.js";
export type { EvaluateTaskOptions } from "./tasks/evaluate.js";
export type { ExtractTaskOptions } from "./tasks/rows/rows-job.js";
export type { CheckProtocolOptions } from "./tasks/screening/check-protocol.js";
export type { DraftOptions } from "./tasks/screening/drafting/draft-protocols.js";
export type { PatientScreening, ScreenPatientOptions } from "./tasks/screening/library.js";
export type { Protocol } from "./tasks/screening/protocol/protocol.js";
export { exportGold, type ReviewOptions, review } from "./tasks/screening/review/review.js";
export type { ScreenOptions, ScreenResult } from "./tasks/screening/screen.js";
export type { Selector } from "./tasks/screening/select-sentences.js";
export { type TagOptions, tag } from "./tasks/tagging/tag.js";
export type { PatientTimeline, ReadTimelineOptions, TimelineEvent } from "./tasks/timeline/read-timeline.js";
export type { DistillOptions } from "./training/distill.js";
export type { FinetuneOptions } from "./training/finetune.js";
export type { PretrainOptions } from "./training/pretrain.js";
export type { TrainVocabularyOptions } from "./training/train-vocabulary.js";

// To load every job would take longer than a small one takes to run.
export const addToCorpus = lazily(async () => (await import("./engine/add-to-corpus.js")).addToCorpus);
export const checkProtocol = lazily(async () => (await import("./tasks/screening/check-protocol.js")).checkProtocol);
export const compare = lazily(async () => (await import("./tasks/compare.js")).compare);
export const distill = lazily(async () => (await import("./training/distill.js")).distill);
export const downloadOntology = lazily(
  async () => (await import("./indexing/manage/download-ontology.js")).downloadOntology,
);
export const draftProtocols = lazily(
  async () => (await import("./tasks/screening/drafting/draft-protocols.js")).draftProtocols,
);
export const embedOntology = lazily(async () => (await import("./indexing/manage/semantic-search.js")).embedOntology);
export const evaluateConcepts = lazily(
  async () => (await import("./tasks/tagging/evaluate-concepts.js")).evaluateConcepts,
);
export const evaluateContext = lazily(
  async () => (await import("./tasks/tagging/evaluate-context.js")).evaluateContext,
);
export const evaluateRelations = lazily(async () => (await import("./tasks/evaluate.js")).evaluateRelations);
export const evaluateScreening = lazily(async () => (await import("./tasks/evaluate.js")).evaluateScreening);
export const evaluateTask = lazily(async () => (await import("./tasks/evaluate.js")).evaluateTask);
export const evaluateTrialGpt = lazily(
  async () => (await import("./tasks/screening/evaluate-trialgpt.js")).evaluateTrialGpt,
);
export const extractRelations = lazily(async () => (await import("./tasks/run.js")).extractRelations);
export const extractTask = lazily(async () => (await import("./tasks/run.js")).extractTask);
export const finetune = lazily(async () => (await import("./training/finetune.js")).finetune);
export const loadOntology = lazily(async () => (await import("./indexing/manage/load-ontology.js")).loadOntology);
export const pretrain = lazily(async () => (await import("./training/pretrain.js")).pretrain);
export const purge = lazily(async () => (await import("./tasks/purge.js")).purge);
export const listDescendants = lazily(
  async () => (await import("./indexing/manage/query-ontology.js")).listDescendants,
);
export const ontologyInfo = lazily(async () => (await import("./indexing/manage/query-ontology.js")).ontologyInfo);
export const searchOntology = lazily(async () => (await import("./indexing/manage/query-ontology.js")).searchOntology);
export const removeSource = lazily(async () => (await import("./indexing/manage/load-ontology.js")).removeSource);
export const screen = lazily(async () => (await import("./tasks/run.js")).screen);
export const createOntologyRetriever = lazily(
  async () => (await import("./indexing/manage/semantic-search.js")).createOntologyRetriever,
);
export const searchSemantic = lazily(async () => (await import("./indexing/manage/semantic-search.js")).searchSemantic);
export const serveQueue = lazily(async () => (await import("./engine/queue/serve-queue.js")).serveQueue);
export const trainVocabulary = lazily(async () => (await import("./training/train-vocabulary.js")).trainVocabulary);
export const findDrugs = lazily(async () => (await import("./tasks/drugs/find-drugs.js")).findDrugs);
export const loadProtocol = lazily(async () => (await import("./tasks/screening/library.js")).loadProtocol);
export const readTimeline = lazily(async () => (await import("./tasks/timeline/read-timeline.js")).readTimeline);
export const screenPatient = lazily(async () => (await import("./tasks/screening/library.js")).screenPatient);
