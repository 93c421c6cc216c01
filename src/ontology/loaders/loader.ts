import { groupBy } from "../../platform/collections.js";
import { RefusedError } from "../../platform/errors.js";
import { phrasesOf, readRules } from "../../text/load-phrase-table.js";
import type { Group } from "../concept.js";
import type { ReleaseFile } from "../files/release-file.js";
import { prefixFor } from "../parse-code.js";
import type { SourceSummary } from "../store/entry.js";
import type { SourceWriter } from "../store/source-writer.js";

/** The first line that is not empty or a `#` comment, matched from its start. */
const firstLine = (pattern: RegExp) => (head: string) => pattern.test(/^[^#\r\n].*/m.exec(head)?.[0] ?? "");

const holds = (pattern: RegExp) => (head: string) => pattern.test(head);

const rrf = (start: RegExp, fields: number) => firstLine(new RegExp(`^(?=${start.source})([^|]*\\|){${fields}}$`));

const rf2 = (columns: string) => firstLine(new RegExp(`^id\teffectiveTime\tactive\tmoduleId\t${columns}`));

const header = (...names: string[]) =>
  firstLine(new RegExp(`^${names.map((name) => `(?=.*\\b${name}\\b)`).join("")}`, "i"));

/** For each kind of file: its release format, a test of its first few kilobytes, and the relative cost of a byte. */
export const FILE_KINDS = {
  "MedGen table": ["medgen", holds(/^#CUI1?\|/), 0],
  MRCONSO: ["umls", rrf(/C\w{7}\|[A-Z]{3}\|/, 18), 10],
  MRREL: ["umls", rrf(/C\w{7}\|\w*\|\w*\|[A-Z]{2,3}\|C\w{7}\|/, 16), 1],
  MRSTY: ["umls", rrf(/C\w{7}\|T\d{3}\|/, 6), 2],
  MRCUI: ["umls", rrf(/C\w{7}\|\d{4}\w*\|[A-Z]+\|/, 7), 10],
  MRRANK: ["umls", rrf(/\d+\|[^|]+\|\w+\|[NYEO]\|/, 4), 1],
  MRFILES: ["umls", rrf(/[\w/]+\.RRF\|.*\|\d+\|\d+\|\d+\|$/, 6), 1],
  RXNCONSO: ["rxnorm", rrf(/\d+\|[A-Z]{3}\|/, 18), 10],
  RXNREL: ["rxnorm", rrf(/\d*\|\d*\|[A-Z]+\|[A-Z]*\|\d*\|\d*\|[A-Z]+\|/, 16), 1],
  "RF2 concept file": ["rf2", rf2("definitionStatusId"), 5],
  "RF2 description file": ["rf2", rf2("conceptId\tlanguageCode\ttypeId\tterm"), 10],
  "RF2 relationship file": ["rf2", rf2("sourceId\tdestinationId"), 1],
  "RF2 language file": ["rf2", rf2("refsetId\treferencedComponentId\tacceptabilityId"), 1],
  "RF2 association file": ["rf2", rf2("refsetId\treferencedComponentId\ttargetComponentId$"), 1],
  "CONCEPT table": ["omop", header("concept_id", "concept_name", "domain_id", "vocabulary_id"), 10],
  "CONCEPT_SYNONYM table": ["omop", header("concept_id", "concept_synonym_name"), 5],
  "CONCEPT_RELATIONSHIP table": ["omop", header("concept_id_1", "concept_id_2", "relationship_id"), 1],
  "CONCEPT_ANCESTOR table": ["omop", header("ancestor_concept_id", "descendant_concept_id"), 1],
  "MeSH descriptor file": ["mesh", holds(/<DescriptorRecordSet\b|^\*NEWRECORD\s+RECTYPE = D/), 10],
  "MeSH supplementary file": ["mesh", holds(/<SupplementalRecordSet\b/), 10],
  "OBO file": ["obo", holds(/^(format-version:|\[Term\]\s*$)/m), 10],
  "OBO Graphs file": ["obo", holds(/^\s*\{[^[]*"graphs"\s*:/), 5],
  "DrugBank vocabulary": ["drugbank", header("DrugBank ID", "Common name"), 10],
  // Any other file that is named directly.
  "table of terms": ["table", () => false, 10],
} as const satisfies Record<string, readonly [string, (head: string) => boolean, number]>;

export type FileKind = keyof typeof FILE_KINDS;

export type Format = (typeof FILE_KINDS)[FileKind][0];

/** Names vary between nations and users, so a file is known by its content. */
export function recogniseFile(head: string): FileKind | undefined {
  return (Object.keys(FILE_KINDS) as FileKind[]).find((kind) => FILE_KINDS[kind][1](head));
}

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
