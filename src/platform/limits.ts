import { formatCount } from "./format.js";

const MB = 2 ** 20;

const megabytes = (count: number) => ({ most: count * MB, words: `${formatCount(count)} MB` });
const upTo = (most: number, things: string) => ({ most, words: `${formatCount(most)} ${things}` });

/** Every limit on what users give. Real files stay far below each; docs/reference/commands.md lists them. */
export const LIMITS = {
  /** What is held at once: a whole text file, a row, a line, a cell or an attachment. */
  text: megabytes(16),
  yaml: megabytes(1),
  /** A JSON file that is read whole, or a line of FHIR, which may hold a scanned PDF beside its text. */
  json: megabytes(128),
  /** A terminology or corpus in a format that is read whole. V8's strings hold little more. */
  wholeRelease: megabytes(500),
  workbook: megabytes(1024),
  parquetPage: megabytes(512),
  parquetPageValues: upTo(2 ** 24, "values"),
  /** Real files pack 3 to 20 times, and text that is much repeated some 100 times. */
  unpacking: upTo(300, "times its packed size"),
  zipEntries: upTo(100_000, "files"),
  /** Of JSON, XML and YAML. */
  nesting: upTo(100, "levels"),
  jsonContainers: upTo(10_000_000, "objects and lists"),
  yamlAliases: upTo(1000, "aliases"),
  /** With its aliases spelt out. */
  yamlValues: upTo(1_000_000, "values"),
  htmlTags: upTo(100_000, "tags"),
  ruleNesting: upTo(20, "levels"),
  eclNesting: upTo(50, "brackets"),
  /** What the `{a,b}` choices of one protocol or table of cues stand for. */
  phrases: upTo(100_000, "phrases"),
  id: upTo(256, "characters"),
  patientText: upTo(50_000_000, "characters"),
  patientRows: upTo(2_000_000, "notes and rows"),
};

export type Limit = (typeof LIMITS)[keyof typeof LIMITS];

/** The end of a refusal: "the file is over the limit of 16 MB". */
export const over = ({ words }: Limit): string => `over the limit of ${words}`;

/** How large packed data may grow. Any ratio is allowed up to the size limit of one text. */
export function mostUnpacked(packedBytes: number): number {
  return Math.max(LIMITS.text.most, packedBytes * LIMITS.unpacking.most);
}

export const BOMB = `unpacked, it is ${over(LIMITS.unpacking)}`;
