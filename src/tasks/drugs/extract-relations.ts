import { aboutReader, describeInput } from "../../engine/manifest.js";
import { type NoteInput, openNotes } from "../../engine/open-notes.js";
import { withStoredTags } from "../../engine/stored-tags.js";
import type { Job, TaskOptions } from "../../engine/task.js";
import type { Index } from "../../indexing/open-index.js";
import type { Note } from "../../input/note.js";
import { RefusedError } from "../../platform/errors.js";
import { describeReading, type ExtractedNote } from "./describe-reading.js";
import type { RelationModelOptions } from "./model/read-relations-with-model.js";
import type { RelationFormat, RelationsSummary } from "./results/relations-summary.js";
import { createRulesReader } from "./rules/create-rules-reader.js";

export interface ExtractRelationsOptions extends TaskOptions, RelationModelOptions {
  /** Written beside the usual files. */
  formats?: readonly RelationFormat[];
}

export async function openRelations(
  index: Index,
  options: ExtractRelationsOptions,
  input: NoteInput,
): Promise<Job<Note, ExtractedNote, RelationsSummary>> {
  const { ontology } = index;
  const mapper = withStoredTags(index);
  return {
    name: "extract relations",
    shared: {},

    checkReader(reader) {
      if (reader !== "rules" || !(options.knowledge || options.types || options.calls)) return undefined;
      throw new RefusedError(
        "`knowledge`, `types` and `calls` shape a model's prompt, and the rules reader has none. Add `model`.",
      );
    },

    byRules() {
      const read = createRulesReader(ontology);
      return {
        read(note) {
          const tagged = mapper.tag(note);
          return describeReading(read(tagged), tagged, ontology);
        },
      };
    },

    async byModel({ reader }) {
      const { openRelationModelReader } = await import("./model/read-relations-with-model.js");
      const readByRules = reader === "cascade" ? createRulesReader(ontology) : undefined;
      const { settings, read, close } = await openRelationModelReader(index, options);
      return {
        prompt: settings,
        async read(note, context) {
          const tagged = mapper.tag(note);
          return describeReading(await read(tagged, { ...context, rules: readByRules?.(tagged) }), tagged, ontology);
        },
        close,
      };
    },

    async byEncoder() {
      const { readingOf, relationEncoding: encoding } = await import("./relation-encoding.js");
      return {
        task: "relations",
        encoding,
        async read(note, encoder) {
          const tagged = mapper.tag(note);
          return describeReading(readingOf(await encoding.read(tagged, encoder)), tagged, ontology);
        },
      };
    },

    begin({ run, prompt, leftOut }) {
      const { notes, failures } = openNotes(input, { ...options, leftOut });
      return {
        items: notes,
        extra: {},
        async write(results, files) {
          const { writeRelations } = await import("./results/write-relations.js");
          const { formats = [], reportWithoutText: withoutText } = options;
          const about = aboutReader(run, prompt?.knowledge);
          const { summary, outcome } = await writeRelations(results, files, { formats, about, failures, withoutText });
          return { summary, settings: prompt, outcome: { input: describeInput(input, options), ...outcome } };
        },
      };
    },
  };
}
