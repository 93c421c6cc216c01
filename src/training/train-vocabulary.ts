import { join } from "node:path";
import type { NoteInput } from "../engine/open-notes.js";
import type { NoteOptions } from "../input/note-options.js";
import { WORDS } from "../models/encoder/word-pieces.js";
import { mean, sum } from "../platform/collections.js";
import { RefusedError } from "../platform/errors.js";
import { writePrivateFile } from "../platform/files/private-file.js";
import { learnFromNotes } from "./learn-from-notes.js";
import { formatVocabulary, median, type TrainedVocabulary } from "./results.js";
import { checkLeast, DEFAULTS, type TrainingOptions } from "./training-options.js";
import { shortName, writeModelFolder } from "./write-model-folder.js";

const MOST_WORDS_KEPT = 4_000_000;
/** The trainer is fed each word as often as it counts, so a hospital's counts are scaled down to this many. */
const MOST_WORDS_FED = 50_000_000;

/** Counts words. One that only one patient's notes have, as most names and numbers are, is left out. */
export function createWordCounter() {
  const words = new Map<string, { count: number; onlyIn?: number }>();
  let prunedAt = MOST_WORDS_KEPT;
  return {
    add(text: string, patient: number): void {
      for (const word of text.match(WORDS) ?? []) {
        const entry = words.get(word);
        // A slice would keep its whole note in memory.
        if (!entry) words.set(structuredClone(word), { count: 1, onlyIn: patient });
        else {
          entry.count++;
          if (entry.onlyIn !== patient) entry.onlyIn = undefined;
        }
      }
      if (words.size < prunedAt) return;
      for (const [word, { onlyIn }] of words) if (onlyIn !== undefined) words.delete(word);
      prunedAt = words.size + MOST_WORDS_KEPT;
    },
    /** A line for each word, with a tab before its count. */
    table(): string {
      const shared = [...words].filter(([, { onlyIn }]) => onlyIn === undefined);
      const scale = Math.min(1, MOST_WORDS_FED / sum(shared.map(([, { count }]) => count)));
      return shared.map(([word, { count }]) => `${word}\t${Math.ceil(count * scale)}\n`).join("");
    },
  };
}

export interface TrainVocabularyOptions extends TrainingOptions, NoteOptions {
  /** The most tokens in the vocabulary. */
  size?: number;
  /** The vocabularies to compare with: names on the hub, or folders. */
  against?: readonly string[];
}

/** Learns a cased WordPiece vocabulary from notes, and measures how short it makes those of other patients. */
export async function trainVocabulary(input: NoteInput, options: TrainVocabularyOptions): Promise<TrainedVocabulary> {
  const { size: most = DEFAULTS.vocabularySize, against = [DEFAULTS.against] } = options;
  checkLeast(options, { size: 200 });
  return writeModelFolder("vocabulary", options, async (trainer) => {
    const [counts, folder] = ["counts.tsv", "vocabulary"].map((name) => join(trainer.work, name));
    const counter = createWordCounter();
    const { learnt, heldOut } = await learnFromNotes(input, counter.add, options);
    writePrivateFile(counts, counter.table());
    const job = { counts, size: most, out: folder };
    const size = await trainer.run<number>("vocabulary", job, "Learning the vocabulary");

    async function measure(model: string, vocabulary = shortName(model)) {
      const pieces = await trainer.piecesOf(model);
      const lengths = heldOut.map((text) => pieces.split(text).ids.length);
      return { vocabulary, mean: mean(lengths), median: median(lengths) };
    }
    const lengths = [await measure(folder, "new")];
    for (const model of against) {
      try {
        lengths.push(await measure(model));
      } catch (error) {
        // A hospital's machine may not reach the hub, and that should not cost it the vocabulary.
        if (options.signal?.aborted || !(error instanceof RefusedError)) throw error;
        options.onWarning?.(`Not compared with ${model}. ${error.message}`);
      }
    }
    const result = { size, notes: { training: learnt, heldOut: heldOut.length }, lengths };
    return { folder, result, title: "A clinical WordPiece vocabulary", summary: formatVocabulary(result) };
  });
}
