import { statSync } from "node:fs";
import { readBytes } from "../../platform/files/read-text.js";
import { LIMITS } from "../../platform/limits.js";
import { asUnreadable, UnreadableError } from "../../platform/unreadable-error.js";
import type { Inventory } from "./inventory.js";
import { countSenses, type SenseCase } from "./sense-case.js";

const LINE = /^([^|]+)\|([^|]+)\|[^|]+\|(\d+)\|(\d+)\|[^|]*\|(.*)/;
const NO_SENSE = /^(NAME$|GENERAL ENGLISH|UNSURED SENSE|MISTAKE:)/;

function readLines(path: string): string[] {
  try {
    if (!/\.txt$/i.test(path) || !statSync(path).isFile()) return [];
    return new TextDecoder("windows-1252")
      .decode(readBytes(path, LIMITS.wholeRelease))
      .replace(/^ï»¿/, "")
      .split(/\r\n?|\n/);
  } catch (error) {
    throw asUnreadable(error, path);
  }
}

/** Undefined for a file in another format. A short form's choices are its senses in the file and in the inventory. */
export function readCasi(path: string, inventory?: Inventory): SenseCase[] | undefined {
  const lines = readLines(path);
  if (!LINE.test(lines.find((line) => line.trim()) ?? "")) return undefined;
  const snippets = new Map<string, string>();
  const cases = lines.flatMap((line, at) => {
    if (!line.trim()) return [];
    const [, form, label, from, to, text] = LINE.exec(line) ?? [];
    if (!form) throw new UnreadableError(path, "this is not a line of CASI", at + 1);
    if (NO_SENSE.test(label)) return [];
    // The end is inclusive, and the span may take in punctuation.
    const written = text.slice(Number(from), Number(to) + 1);
    const start = Number(from) + Math.max(0, written.toUpperCase().indexOf(form.toUpperCase()));
    const end = Math.min(text.length, start + form.length);
    if (start >= end) throw new UnreadableError(path, "the offsets lie outside the text", at + 1);
    const id = String(at + 1);
    // A repeated snippet stays on one side of a split.
    if (!snippets.has(text)) snippets.set(text, id);
    return {
      note: { id, patient: snippets.get(text) ?? id, text },
      start,
      end,
      form: form.toUpperCase(),
      sense: label.split(":")[0],
    };
  });
  const counts = countSenses(cases);
  return cases.map(({ start, end, ...rest }) => {
    const listed = inventory?.get(rest.form)?.map(([name]) => name) ?? [];
    const choices = [...new Set([...(counts.get(rest.form)?.keys() ?? []), ...listed])].sort();
    return { ...rest, target: { start, end, choices } };
  });
}
