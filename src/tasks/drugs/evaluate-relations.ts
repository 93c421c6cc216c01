import { checkRunAlone } from "../../engine/run.js";
import { withFolder } from "../../platform/files/with-folder.js";
import { type ExtractRelationsOptions, type ExtractRelationsResult, extractRelations } from "./extract-relations.js";
import type { Corpus } from "./scoring/corpus.js";
import { readAnswers } from "./scoring/read-answers.js";
import { type CorpusOptions, readCorpus } from "./scoring/read-corpus.js";
import { type RelationScores, scoreRelations } from "./scoring/score-relations.js";

export interface EvaluateRelationsOptions extends CorpusOptions, Partial<ExtractRelationsOptions> {
  /** A brat folder, the ADE corpus, PHEE or MACCROBAT. */
  gold: string;
  /** A finished run's folder, or one of `.ann` files. Without it, the gold's notes are read now, into `out` if given. */
  run?: string;
}

export interface RelationEvaluation extends ExtractRelationsResult, Pick<Corpus, "format" | "caveat"> {
  notes: number;
  /** Absent for a dry run. */
  scores?: RelationScores;
}

export async function evaluateRelations(options: EvaluateRelationsOptions): Promise<RelationEvaluation> {
  const { gold, run, out, dryRun } = options;
  checkRunAlone(options);
  const corpus = await readCorpus(gold, options);
  const notes = corpus.notes.map(({ note }) => note);
  const about = { format: corpus.format, caveat: corpus.caveat, notes: notes.length };
  const score = async (folder: string) => scoreRelations(corpus, await readAnswers(folder, notes));
  if (run) return { ...about, scores: await score(run) };
  return withFolder(out, async (folder) => {
    const result = await extractRelations(notes, { ...options, out: folder });
    return { ...about, ...result, scores: dryRun ? undefined : await score(folder) };
  });
}
