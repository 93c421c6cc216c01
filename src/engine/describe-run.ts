import { existsSync, readdirSync } from "node:fs";
import { resolve } from "node:path";
import type { Index } from "../indexing/open-index.js";
import type { LeftOut } from "../input/left-out.js";
import type { Note } from "../input/note.js";
import { type NoteOptions, readingOptions } from "../input/note-options.js";
import { packagePath, packageVersion } from "../platform/package.js";
import { hashFile } from "./hash-files.js";
import type { Reader, Run } from "./run.js";

function hashPrompts(): Record<string, string> {
  return Object.fromEntries(
    readdirSync(packagePath("prompts")).map((name) => [name, hashFile(packagePath("prompts", name))]),
  );
}

/** Who read the notes, for the top of a report. */
export function aboutReader({ reader, encoder, result }: Run<Reader>, knowledge?: string): Record<string, string> {
  return {
    Reader: reader,
    ...(knowledge && { Model: result().model?.name ?? "", Knowledge: knowledge }),
    ...(encoder && { Model: encoder.name }),
    ...(encoder?.answers && { "Can answer only": encoder.answers.join(", ") }),
  };
}

/** Where a run's notes are and how they were read, so that `train distill` can read them again. */
export function describeInput(input: readonly (string | Note)[], options: NoteOptions): object | undefined {
  if (!input.every((each): each is string => typeof each === "string" && existsSync(each))) return undefined;
  const paths = input.map((path) => resolve(path));
  return { paths, ...readingOptions(options), optOut: options.optOut && resolve(options.optOut) };
}

/** The list's ids stay out of it, as their patients asked. */
export function describeOptOut(optOut: string | undefined, leftOut: LeftOut): object | undefined {
  if (optOut === undefined || !leftOut.list) return undefined;
  const { entries, unmatched } = leftOut.list.account();
  return {
    hash: hashFile(optOut),
    patients: leftOut.counts().listed,
    entries,
    unmatchedLines: unmatched.map(({ line }) => line),
  };
}

/** What every job's manifest says of a finished run: versions, hashes and tokens, and no note text. */
export function describeRun(job: string, run: Run<Reader>, index: Index): object {
  const { model } = run.result();
  return {
    job,
    chartsift: packageVersion(),
    node: process.version,
    finished: new Date().toISOString(),
    reader: run.reader,
    index: index.manifest,
    model,
    encoder: run.encoder,
    prompts: model && hashPrompts(),
  };
}
