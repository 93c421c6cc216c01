import { append } from "../platform/collections.js";
import { UnreadableError } from "../platform/errors.js";
import { linesOf, readText } from "../platform/files/read-text.js";
import { plainName } from "../platform/tables/find-header.js";
import { isParquet, isWorkbook, readHeaders, readTable } from "../platform/tables/read-table.js";
import { isRoundedNumber, rounded } from "../platform/tables/table-row.js";
import { hashOfId, idKey, looseId } from "./cell-value.js";
import { USUAL_COLUMNS } from "./note-columns.js";

export interface OptOutAccount {
  entries: number;
  /** Those that matched nobody. An entry with no digit has no `id`, as it may be a name. */
  unmatched: { line: number; id?: string }[];
}

export interface OptOut {
  /** Whether the list has this id. The entries that do are then accounted for. */
  has(id: string): boolean;
  /** Whether the only match is a number that could also be a room, a year or part of a longer number. */
  isInDoubt(id: string): boolean;
  /** Adds the patient whose id has this `hashOfId`, if the list has `otherId`. */
  link(hash: string, otherId: string): void;
  /** What the entries are matched by, as `idKey` gives it. */
  keys(): string[];
  account(): OptOutAccount;
}

/** A line or row of the list. In a table with a header, its cells are one patient's ids. */
interface ListLine {
  line: number;
  cells: string[];
  isOnePatient?: boolean;
  /** The cells that a header calls ids. */
  sureIds?: string[];
}

interface Entry {
  line: number;
  /** Left out where it has no digit, as it may be a name. */
  id?: string;
  isMatched: boolean;
}

const hasDigit = (text: string) => /\p{N}/u.test(text);
const DATE = /^\d{1,4}[-/.]\d\d?[-/.]\d{4}$|^\d{4}-\d\d-\d\d|^\d\d?\/\d\d?\/\d\d$/;
const MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\\.?";
/** "12 June 2025", "June 12, 2025" and the "3." of a numbered list. */
const NO_ID = new RegExp(
  String.raw`\b(?:\d\d?(?:st|nd|rd|th)?[ -]${MONTH}|${MONTH} \d\d?(?:st|nd|rd|th)?),?[ -](?:19|20)\d\d\b|^\s*\d{1,3}[.)]\s(?=.*\d)`,
  "gi",
);
const WORD_BREAK = /[\s,;|:#=*•()[\]{}]+/;

async function* sheetRows(path: string, only?: ReadonlySet<string>): AsyncGenerator<ListLine> {
  const { readSheets } = await import("../platform/tables/read-sheets.js");
  for await (const { name, rows } of readSheets(path)) if (only?.has(name) !== false) yield* rows();
}

function textRows(path: string): ListLine[] {
  return linesOf(readText(path)).flatMap((text, at) =>
    // "1,234,567" is one number.
    /^\s*#(?:\s|$)/.test(text)
      ? []
      : { line: at + 1, cells: /^\d{1,3}(?:,\d{3})+$/.test(text) ? [text] : text.replace(NO_ID, " ").split(/[\t,;|]/) },
  );
}

const allRows = (path: string) => (isWorkbook(path) ? sheetRows(path) : textRows(path));

async function* listedIn(path: string, patientColumn?: string): AsyncGenerator<ListLine> {
  const names = [...(patientColumn ? [patientColumn] : []), ...USUAL_COLUMNS.patient, "id"].map(plainName);
  const columns = { ...Object.fromEntries(names.map((name) => [name, [name]])), anyId: names };
  const table = { columns, required: ["anyId"] };
  const [header] = await readHeaders<string>(path, table);
  // "MRN,001234" is an entry, not a header.
  if (!isParquet(path) && (!header || header.names.some((name) => /^\W*[a-z]{0,3}\W?\d{3}/i.test(name))))
    return yield* allRows(path);
  if (header && header.line > 1 && !isParquet(path)) {
    // Where two lists were joined, the first may stand above the second's header. A title has more than one word.
    for await (const row of allRows(path)) {
      if (row.line >= header.line) break;
      if (/^\S*\d\S*$/.test(row.cells.join(" ").trim())) yield row;
    }
  }
  const otherSheets = new Set<string>();
  const onOtherSheet = (name: string) => otherSheets.add(name);
  let count = 0;
  for await (const { line, values, cells, header } of readTable<string>(path, { ...table, onOtherSheet })) {
    const known = Object.keys(header.positions).filter((column) => column !== "anyId");
    // Beside a column of patients, "id" may count the rows, from 0 or 1, or be the list's own key.
    const isRowKey = (column: string) => column === "id" && known.length > 1 && patientColumn !== "id";
    const ids = known.filter((column) => !isRowKey(column)).map((column) => values[column]);
    const isCounter = [count++, count].includes(Number(values.id));
    const rowKey = known.some(isRowKey) && !isCounter ? values.id : undefined;
    // The column called "Patient" may hold names, beside numbers under a heading that is not known.
    const isName = !ids.some(hasDigit) && ids.some((id) => /\S[\s,]+\S/.test(id));
    yield {
      line,
      cells: isName ? cells : [...ids, rowKey ?? ""],
      isOnePatient: true,
      sureIds: isName ? undefined : ids,
    };
  }
  if (otherSheets.size > 0) yield* sheetRows(path, otherSheets);
}

/** Each way to read ids in a cell, with the words that it takes up. */
function* readingsOf(cell: string, words: string[]): Generator<[id: string, first: number, last: number]> {
  yield [cell, 0, words.length - 1];
  for (const [at, word] of words.entries()) {
    yield [word, at, at];
    // "E55012-Smith" and "Smith/55012".
    if (hasDigit(word)) yield [word.replace(/^(?:\p{L}{4,}[-/_])+|(?:[-/_]?\p{L}{3,})+$/gu, ""), at, at];
    // "E 55012", and "943 476 5919" before a name.
    if (hasDigit(words[at - 1] ?? "") && /^\d+$/.test(word)) continue;
    let last = at;
    while (/^\d+$/.test(words[last + 1] ?? "")) last++;
    if (last > at) yield [words.slice(at, last + 1).join(""), at, last];
  }
}

const NOT_OF_PATIENT =
  /\b(?:room|rm|ward|bed|floor|unit|aged?|tel|phone|mobile|fax|ext|zip|study(?: id)?|trial|version|form|row|since|in|page)\W+(\S*\d\S*(?: \d+\b)*)/gi;

/** Tells which numbers on a line of words may not be patient ids: "room 204", a piece of "555 0100", or a 3 beside a longer number. */
function createAmbiguityTest({ cells, sureIds }: ListLine): (id: string) => boolean {
  if (sureIds) return (id) => !sureIds.some((cell) => idKey(cell).includes(idKey(id)));
  const line = cells.join(" , ");
  if (!/(?:^|\s)(?!mrn|and|patient)\p{L}{2,}(?:\W|$)/iu.test(line)) return () => false;
  const labelled = Array.from(line.matchAll(NOT_OF_PATIENT), ([, number]) => [number, ...number.split(" ")]);
  const pieces = (line.match(/(?<![\w/:-])\d+(?: \d+)+(?![\w/:-])/g) ?? []).map((run) => run.split(" "));
  const doubtful = new Set([...labelled, ...pieces].flat().map(idKey));
  const hasLonger = line.split(WORD_BREAK).some((word) => /\d{3}/.test(word) && !DATE.test(word.replace(/\.$/, "")));
  return (id) => doubtful.has(idKey(id)) || (hasLonger && /^\d\d?\W*$/.test(id.trim()));
}

/**
 * The patients in an opt-out list: the patient columns of a table, or else every cell and word of the file.
 * Ids match loosely, since leaving out one patient too many is the lesser harm.
 */
export async function readOptOut(path: string, patientColumn?: string): Promise<OptOut> {
  const entries: Entry[] = [];
  const byKey = new Map<string, Entry[]>();
  const sure = new Set<string>();
  /** By the hash of a patient's id, the keys of that patient's other ids. */
  const links = new Map<string, string[]>();
  for await (const listed of listedIn(path, patientColumn)) {
    const { line, cells, isOnePatient } = listed;
    const isAmbiguous = createAmbiguityTest(listed);
    const count = entries.length;
    const whole: Entry = { line, isMatched: false };
    for (const cell of cells) {
      const words = cell.split(WORD_BREAK).filter((word) => idKey(word) !== "");
      if ([cell, ...words].map(looseId).some(isRoundedNumber)) throw new UnreadableError(path, rounded("id"), line);
      // Without a header, a line may list several patients, so that each number on it must be accounted for.
      const owners = words.map((word) => {
        if (!hasDigit(word) || DATE.test(word)) return whole;
        whole.id ??= word;
        return isOnePatient ? whole : entries[entries.push({ line, id: word, isMatched: false }) - 1];
      });
      for (const [id, first, last] of readingsOf(cell, words)) {
        const key = idKey(id);
        if (key) for (const owner of owners.slice(first, last + 1)) append(byKey, key, owner);
        if (!isAmbiguous(id)) sure.add(key);
      }
    }
    if (entries.length === count && (isOnePatient || cells.some(idKey))) entries.push(whole);
  }
  function match(key: string): boolean {
    const owners = byKey.get(key);
    for (const owner of owners ?? []) owner.isMatched = true;
    return owners !== undefined;
  }
  const linked = (id: string) => (links.size > 0 && links.get(hashOfId(id))) || [];
  return {
    has: (id) => match(idKey(id)) || linked(id).length > 0,
    isInDoubt: (id) => ![idKey(id), ...linked(id)].some((key) => sure.has(key)),
    link(hash, otherId) {
      if (match(idKey(otherId))) append(links, hash, idKey(otherId));
    },
    keys: () => [...byKey.keys()],
    account: () => ({
      entries: entries.length,
      unmatched: entries.flatMap(({ line, id, isMatched }) => (isMatched ? [] : { line, id })),
    }),
  };
}
