import { groupBy } from "../platform/collections.js";
import { cellValue, isYes } from "./cell-value.js";
import type { FactKind, FactStatus, Note } from "./note.js";

// Record systems keep what a clinician takes back, and mark it in a column of their own naming.

const WITHDRAWN =
  /^(?:error|void|invalid)$|inerror|(?:^|as)(?:erroneous|deleted|retracted|voided|withdrawn|removed|cancell?ed)/;

/** "Entered-in-Error - wrong patient", "Marked as deleted" or "Retracted by author", but not "Signed, not in error". */
function saysWithdrawn(status = ""): boolean {
  if (status === "") return false;
  const letters = status.toLowerCase().replace(/[^a-z]/g, "");
  const at = letters.search(WITHDRAWN);
  return at >= 0 && !/not(?!e)|never|pending|addend/.test(letters.slice(0, at));
}

const STATUSES: Record<FactStatus, string> = {
  active: "active current ongoing taking confirmed verified recurrence relapse inprogress final chronic",
  past: "inactive remission history historical past onhold held expired",
  ended: "stopped discontinued completed ended resolved",
  planned: "planned intended draft scheduled proposal plan preparation",
  unconfirmed: "",
  refuted: "refuted ruledout nottaken",
  void: "notdone",
};

const statusByWord = new Map(
  Object.entries(STATUSES).flatMap(([status, words]) => words.split(" ").map((word) => [word, status as FactStatus])),
);

/** A word that is not known leaves the row in doubt. A result stands unless it is void, whatever its lab calls it. */
export function readStatus(word: string | undefined, kind: FactKind | undefined): FactStatus | undefined {
  if (saysWithdrawn(word)) return "void";
  const status = word ? (statusByWord.get(word.toLowerCase().replace(/[^a-z]/g, "")) ?? "unconfirmed") : undefined;
  if (kind === "result") return status === "void" ? status : undefined;
  return kind === "procedure" && status === "ended" ? undefined : status;
}

/** The names of a status column, as "problem_status", and as Epic Clarity writes them: "PROBLEM_STATUS_C_NAME". */
export function statusNames(subject: string): string[] {
  return ["status", "status_name", "status_c_name", "status_desc", "status_code"].map((end) => `${subject}_${end}`);
}

/** A column for each, since a table may have several, and any one withdraws the row. */
export const statusColumns = (subjects: string): Record<`${string} status`, string[]> =>
  Object.fromEntries(subjects.split(" ").map((subject) => [`${subject} status`, statusNames(subject)]));

export const WITHDRAWAL_COLUMNS = {
  isError: ["iserror", "entered_in_error", "entered_in_error_yn", "error_yn"],
  isDeleted: ["deleted", "voided", "retracted"].flatMap((word) => [
    word,
    `is_${word}`,
    `${word}_yn`,
    `${word}_flag`,
    `${word}_ind`,
  ]),
  deletedOn: ["deleted_at", "deleted_date", "delete_date", "date_deleted", "delete_instant_dttm", "date_voided"],
};

/** Whether any of a row's status or withdrawal columns takes it back. */
export function isWithdrawn(values: Partial<Record<string, string>>): boolean {
  if (isYes(values.isError) || isYes(values.isDeleted) || saysWithdrawn(values.isDeleted)) return true;
  // Databases write 1900-01-01 or 9999-12-31 where they have no date.
  if (/20\d\d|\/\d\d$/.test(cellValue(values.deletedOn) ?? "")) return true;
  for (const column in values) if (column.endsWith("status") && saysWithdrawn(values[column])) return true;
  return false;
}

/** Says that a note was deleted or replaced. The note itself may be in another file, or in a corpus. */
export interface Withdrawal extends Partial<Pick<Note, "id" | "patient" | "date" | "text">> {
  /** Set where `id` may be used again for other versions or other notes, as a table's may. */
  file?: string;
}

/** A repeated id has been given an ending such as "#2". */
const writtenIdOf = (id: string): string => id.replace(/#\d+$/, "");

/** Gives those that may be of a note: its patient's, and those that name its id and no patient. */
export function groupWithdrawals(withdrawals: readonly Withdrawal[]) {
  const byPatient = groupBy(withdrawals, ({ patient }) => patient);
  const byId = groupBy(byPatient.get(undefined) ?? [], ({ id }) => id);
  return ({ id, patient }: Note): Withdrawal[] => [
    ...(byPatient.get(patient) ?? []),
    ...[...new Set([id, writtenIdOf(id)])].flatMap((each) => byId.get(each) ?? []),
  ];
}

/** What withdrawals mean for a note. One with the same id and date but other text may be of a draft, so it only supersedes. */
export function fateOf(
  note: Pick<Note, "id" | "date" | "text">,
  withdrawals: readonly Withdrawal[],
): "withdrawn" | "superseded" | undefined {
  let outcome: "superseded" | undefined;
  for (const { id, date, text, file } of withdrawals) {
    if (id === undefined) {
      if (text === note.text && date === note.date) return "withdrawn";
    } else if (id === note.id || id === writtenIdOf(note.id)) {
      if (file === undefined || (text ? text === note.text : !date || date === note.date)) return "withdrawn";
      if (date === note.date) outcome = "superseded";
    }
  }
  return outcome;
}
