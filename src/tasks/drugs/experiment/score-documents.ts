import type { ScoredRun } from "../../../evaluation/compare/comparison.js";
import type { Stage } from "../../../evaluation/compare/stage.js";
import type { Note } from "../../../input/note.js";
import type { Annotations, Corpus } from "../scoring/corpus.js";
import type { Mode } from "../scoring/match-items.js";
import { type CountedScore, poolCounts } from "../scoring/score-items.js";
import { type Miss, scoreRelations } from "../scoring/score-relations.js";

/** The scorer's counts, document by document, and its misses with their stages. */
export function scoreDocuments(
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
