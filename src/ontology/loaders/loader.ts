import { RefusedError } from "../../platform/errors.js";
import type { Group } from "../concept.js";
import type { ReleaseFile } from "../files/release-file.js";
import type { SourceSummary } from "../store/entry.js";
import type { SourceWriter } from "../store/source-writer.js";
import type { FileKind } from "./recognise-file.js";

export interface LoadFilters {
  /** Within UMLS, RxNorm or OMOP, the vocabularies to keep: SNOMEDCT_US, MSH, RxNorm. By default all. */
  sources?: readonly string[];
  /** Two-letter codes, or UMLS's own. By default English. */
  languages?: readonly string[];
  /** The groups to keep. By default all. */
  groups?: readonly Group[];
  /** The group of concepts whose source gives them none. */
  defaultGroup?: Group;
  /** Whose preferred SNOMED CT names to show: "us", "gb", or a language reference set's id. */
  dialect?: string;
}

export interface KnownFile extends ReleaseFile {
  kind: FileKind;
}

/** Writes one source from its files, and says what it is. */
export type Loader = (
  files: readonly KnownFile[],
  writer: SourceWriter,
  filters: LoadFilters,
) => Promise<Pick<SourceSummary, "name" | "version" | "whole">>;

/** The one file of a kind. A copy further down, such as RxNorm's `prescribe/` subset, is not a rival. */
export function onlyFile(files: readonly KnownFile[], kind: FileKind): KnownFile | undefined {
  const depthOf = ({ path }: KnownFile) => path.split(/[/\\]/).length;
  const [first, second] = files.filter((file) => file.kind === kind).sort((a, b) => depthOf(a) - depthOf(b));
  if (second && !/[/\\]prescribe[/\\]/.test(second.path)) {
    throw new RefusedError(`${first.path} and ${second.path} are two copies or releases of one table. Name only one.`);
  }
  return first;
}

export function requiredFile(files: readonly KnownFile[], kind: FileKind): KnownFile {
  const file = onlyFile(files, kind);
  if (file) return file;
  throw new RefusedError(`Found ${files.map(({ path }) => path).join(", ")}, but no ${kind} to go with it.`);
}
