import { plainName } from "../io/match-columns.js";
import { isParquet, isWorkbook, readHeaders, readTable } from "../io/read-table.js";
import { linesOf, readText } from "../io/read-text.js";
import { isRoundedNumber, rounded } from "../io/rounded-number.js";
import { UnreadableError } from "../io/unreadable-error.js";
import { append } from "../util/group-by.js";
import { idKey, looseId } from "./loose-id.js";
import { USUAL_COLUMNS } from "./note-columns.js";
import type { OptOutAccount } from "./note-options.js";

export interface OptOut {
  /** Whether the list has this id. The entries that do are then accounted for. */
  has(id: string): boolean;
  /** Adds a patient whom the list knows by another id. */
  add(id: string): void;
  /** What the entries are matched by, as `idKey` gives it. */
  keys(): string[];
  account(): OptOutAccount;
}

/** A line or row of the list. In a table with a header, its cells are one patient's ids. */
interface Listed {
  line: number;
  cells: string[];
  isOnePatient?: boolean;
}

interface Entry {
  line: number;
  /** Left out where it has no digit, as it may be a name. */
  id?: string;
  isMatched: boolean;
}

const hasDigit = (text: string) => /\p{N}/u.test(text);
const DATE = /^\d{1,4}[-/.]\d\d?[-/.]\d{4}$|^\d{4}-\d\d-\d\d|^\d\d?\/\d\d?\/\d\d$/;
const WORD_BREAK = /[\s,;|:#=*•()[\]{}]+/;

async function* sheetRows(path: string, only?: ReadonlySet<string>): AsyncGenerator<Listed> {
  const { readSheets } = await import("../io/xlsx/read-sheets.js");
  for await (const { name, rows } of readSheets(path)) if (only?.has(name) !== false) yield* rows();
}

function textRows(path: string): Listed[] {
  return linesOf(readText(path)).flatMap((text, at) =>
    // "1,234,567" is one number.
    /^\s*#(?:\s|$)/.test(text)
      ? []
      : { line: at + 1, cells: /^\d{1,3}(?:,\d{3})+$/.test(text) ? [text] : text.split(/[\t,;|]/) },
  );
}

const allRows = (path: string) => (isWorkbook(path) ? sheetRows(path) : textRows(path));

async function* listedIn(path: string, patientColumn?: string): AsyncGenerator<Listed> {
  const names = [...(patientColumn ? [patientColumn] : []), ...USUAL_COLUMNS.patient, "id"].map(plainName);
  const columns = { ...Object.fromEntries(names.map((name) => [name, [name]])), anyId: names };
  const table = { columns, required: ["anyId"] };
  const [header] = await readHeaders<string>(path, table);
  // "MRN,001234" is an entry, and no header.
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
  for await (const { line, values, cells, header } of readTable<string>(path, { ...table, onOtherSheet })) {
    const ids = Object.keys(header.positions).map((column) => values[column]);
    // The column called "Patient" may hold names, beside numbers under a heading that is not known.
    const isName = !ids.some(hasDigit) && ids.some((id) => /\S[\s,]+\S/.test(id));
    // A row whose id was left blank is an entry all the same.
    yield { line, cells: isName || !ids.some(idKey) ? cells : ids, isOnePatient: true };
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

/**
 * The patients in an opt-out list: the patient columns of a table, or else every cell and word of the file.
 * Ids match loosely, since leaving out one patient too many is the lesser harm.
 */
export async function readOptOut(path: string, patientColumn?: string): Promise<OptOut> {
  const entries: Entry[] = [];
  const byKey = new Map<string, Entry[]>();
  for await (const { line, cells, isOnePatient } of listedIn(path, patientColumn)) {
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
      }
    }
    if (entries.length === count && cells.some(idKey)) entries.push(whole);
  }
  return {
    has(id) {
      const owners = byKey.get(idKey(id));
      for (const owner of owners ?? []) owner.isMatched = true;
      return owners !== undefined;
    },
    add: (id) => void byKey.set(idKey(id), byKey.get(idKey(id)) ?? []),
    keys: () => [...byKey.keys()],
    account: () => ({
      entries: entries.length,
      unmatched: entries.flatMap(({ line, id, isMatched }) => (isMatched ? [] : { line, id })),
    }),
  };
}
