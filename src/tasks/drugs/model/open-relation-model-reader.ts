import { type Knowledge, openKnowledge } from "../../../engine/prompting/knowledge.js";
import type { Index } from "../../../indexing/open-index.js";
import type { VectorOptions } from "../../../indexing/open-vectors.js";
import type { TaggedNote } from "../../../mapper/mention.js";
import type { ChatModel } from "../../../models/chat-model.js";
import type { Reading } from "../relation.js";
import { type ModelReaderOptions, readRelationsWithModel } from "./read-relations-with-model.js";
import { type RelationSettings, relationSettings } from "./relation-settings.js";

export interface RelationModelOptions extends Partial<Omit<RelationSettings, "knowledge">>, VectorOptions {
  /** The hints in a prompt: one of the built-in kinds, or what a function of your own gives. */
  knowledge?: RelationSettings["knowledge"] | Knowledge;
  /** Takes each question that was answered, live or from the run store. It holds note text. */
  onCall?: (call: { note: string; prompt: string; reply: string }) => void;
}

export interface RelationModelReader {
  /** For the manifest. */
  settings: Omit<RelationSettings, "knowledge"> & { knowledge: string; embeddingModel?: string };
  read(tagged: TaggedNote, context: Pick<ModelReaderOptions, "model" | "rules" | "signal">): Promise<Reading>;
  close(): void;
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

/** Checks the settings and opens the knowledge, once for a job. */
export async function openRelationModelReader(
  index: Index,
  options: RelationModelOptions,
): Promise<RelationModelReader> {
  const { knowledge } = options;
  const isOwn = typeof knowledge === "function";
  const settings = relationSettings({ ...options, knowledge: isOwn ? "none" : knowledge });
  const { hints, model, close } = isOwn ? { hints: knowledge } : await openKnowledge(index, settings, options);
  return {
    settings: { ...settings, ...(isOwn && { knowledge: knowledge.name || "custom" }), embeddingModel: model },
    read: (tagged, context) =>
      readRelationsWithModel(tagged, {
        ...settings,
        ...context,
        model: watched(context.model, tagged.note.id, options),
        knowledge: hints,
      }),
    close: () => close?.(),
  };
}
