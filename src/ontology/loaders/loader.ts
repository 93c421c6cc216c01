import { groupBy } from "../../platform/collections.js";
import { RefusedError } from "../../platform/errors.js";
import { phrasesOf, readRules } from "../../text/load-phrase-table.js";
import type { Group } from "../concept.js";
import type { ReleaseFile } from "../files/release-file.js";
import { prefixFor } from "../parse-code.js";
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

/** UMLS's "GER" is "de". */
const twoLetters = (language: string) =>
  /^[a-z]{3}$/i.test(language) ? new Intl.Locale(language).language : language.slice(0, 2).toLowerCase();

export function keepsLanguage({ languages = ["en"] }: LoadFilters, language: string): boolean {
  return languages.some((wanted) => twoLetters(wanted) === twoLetters(language));
}

/** Tests vocabularies against `sources`. Afterwards `check` refuses any that the release turned out not to hold. */
export function createSourceFilter({ sources }: LoadFilters) {
  const seen = new Set<string>();
  const matches = (one: string) => (other: string) => prefixFor(one) === prefixFor(other);
  return {
    keeps(vocabulary: string): boolean {
      seen.add(vocabulary);
      return sources?.some(matches(vocabulary)) ?? true;
    },
    check(): void {
      const absent = sources?.filter((source) => ![...seen].some(matches(source))) ?? [];
      if (absent.length === 0) return;
      throw new RefusedError(
        `The release has no source ${absent.join(" or ")}. It has: ${[...seen].sort().join(", ")}.`,
      );
    },
  };
}

type Scheme = "umls" | "snomed" | "mesh" | "omop" | "obo" | "vocabulary";

const GROUP_RULES = groupBy(
  readRules<"scheme" | "group" | "values">("semantic-groups.tsv").map((rule) => ({
    ...rule,
    values: new Set(phrasesOf(rule.values)),
  })),
  ({ scheme }) => scheme,
);

/** The group of a concept that has these types: that of the first row of the table of semantic groups to list one. */
export function groupFor(scheme: Scheme, types: readonly string[]): Group | undefined {
  return GROUP_RULES.get(scheme)?.find(({ values }) => types.some((type) => values.has(type)))?.group as
    | Group
    | undefined;
}

/** Splits SNOMED CT's "Blue toe (disorder)" into its name and its semantic tag. */
export function splitSemanticTag(fullName: string): [name: string, tag?: string] {
  const open = fullName.endsWith(")") ? fullName.lastIndexOf(" (") : -1;
  return open < 0 ? [fullName] : [fullName.slice(0, open), fullName.slice(open + 2, -1)];
}
