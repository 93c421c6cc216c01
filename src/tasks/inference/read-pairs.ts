import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { z } from "zod";
import { openFolder } from "../../evaluation/open-folder.js";
import { list, USUAL_COLUMNS } from "../../input/note-columns.js";
import type { NoteOptions } from "../../input/note-options.js";
import { UnreadableError } from "../../platform/errors.js";
import { readJsonLines } from "../../platform/files/read-json-lines.js";
import { readText } from "../../platform/files/read-text.js";
import { parseObject } from "../../platform/json.js";
import { matchColumns } from "../../platform/tables/find-header.js";
import { readTable } from "../../platform/tables/read-table.js";
import { isFilled } from "../../platform/tables/table-row.js";

const STATEMENTS = z.record(
  z.string(),
  z.object({
    Section_id: z.string(),
    Primary_id: z.string(),
    Secondary_id: z.string().optional(),
    Statement: z.string(),
    Label: z.string().default(""),
  }),
);

/** Undefined for JSON of another shape. A premise is the named section of the trial, or of both trials. */
function readNli4ct(path: string): PairRow[] | undefined {
  const { data } = STATEMENTS.safeParse(parseObject(readText(path).trim()));
  if (!data) return undefined;
  const reports = ["CT json", "trials.tar.gz"].map((name) => join(dirname(path), name)).find(existsSync);
  if (!reports)
    throw new UnreadableError(path, 'NLI4CT needs its folder "CT json", or trials.tar.gz, beside this file');
  const trials = new Map(openFolder(reports).map((file) => [basename(file.path, ".json"), file]));
  return Object.entries(data).map(([id, { Section_id: section, Primary_id, Secondary_id, Statement, Label }]) => {
    const sectionOf = (trial: string, role: string) => {
      const lines = parseObject(trials.get(trial)?.read().trim() ?? "")?.[section];
      if (!Array.isArray(lines)) throw new UnreadableError(reports, `there is no section "${section}" of ${trial}`);
      return [`${role} trial, ${section}:`, ...lines.map((line) => String(line).trim())].join("\n");
    };
    const premise =
      sectionOf(Primary_id, "Primary") + (Secondary_id ? `\n\n${sectionOf(Secondary_id, "Secondary")}` : "");
    // A trial stays on one side of a split, and so do a statement's rewrites, which name the same trial.
    return { id, patient: Primary_id, premise, hypothesis: Statement, label: Label, kind: "" };
  });
}

const columnsOf = ({ textColumn, idColumn, patientColumn }: NoteOptions) => ({
  premise: textColumn ? [textColumn] : [...list("premise, sentence1"), ...USUAL_COLUMNS.text],
  hypothesis: list("hypothesis, sentence2, statement, claim"),
  label: list("gold_label, label, answer"),
  id: idColumn ? [idColumn] : ["pair_id", ...USUAL_COLUMNS.id],
  patient: patientColumn ? [patientColumn] : USUAL_COLUMNS.patient,
  kind: ["kind"],
});

type Column = keyof ReturnType<typeof columnsOf>;

/** What the file does not give is empty. */
type PairRow = Record<Column, string> & { line?: number; fault?: string };

async function* readRows(path: string, options: NoteOptions): AsyncGenerator<PairRow> {
  const columns = columnsOf(options);
  const statements = /\.json(?:\.gz)?$/i.test(path) && readNli4ct(path);
  if (statements) yield* statements;
  else if (/\.(?:jsonl?|ndjson)(?:\.gz)?$/i.test(path)) {
    for await (const { line, value, fault } of readJsonLines(path, { keepBadLines: true })) {
      const [positions, cells] = [matchColumns(Object.keys(value), columns), Object.values(value)];
      const entries = (Object.keys(columns) as Column[]).map((name) => {
        const cell = cells[positions[name] ?? cells.length];
        return [name, typeof cell === "object" ? "" : String(cell ?? "")];
      });
      yield { ...(Object.fromEntries(entries) as PairRow), line, fault };
    }
  } else {
    const hint = "Give pairs a premise and a hypothesis column, or give notes `hypothesis`";
    const named = (["id", "patient"] as const).filter((column) => options[`${column}Column`]);
    const rows = readTable(path, { columns, required: ["premise", "hypothesis", ...named], hint, keepBadRows: true });
    for await (const { values, line, fault } of rows) yield { ...values, line, fault };
  }
}

/** The pairs of a table, of JSON Lines such as MedNLI's, or of NLI4CT's JSON, each with an id of its own. */
export async function* readPairs(path: string, options: NoteOptions = {}): AsyncGenerator<PairRow> {
  const taken = new Set<string>();
  for await (const row of readRows(path, options)) {
    const [id, patient] = [row.id.trim() || String(row.line), row.patient.trim()];
    const missing = (["hypothesis", "premise"] as const).find((part) => !isFilled(row[part]));
    const fault = row.fault ?? (missing && `there is no ${missing}`);
    // An id that comes again is that of a note, which has several hypotheses.
    yield { ...row, fault, ...(taken.has(id) ? { id: `${id}:${row.line}`, patient: patient || id } : { id, patient }) };
    taken.add(id);
  }
}
