import { basename } from "node:path";
import { openFolder } from "../../evaluation/open-folder.js";
import { linesOf } from "../../platform/files/read-text.js";
import { UnreadableError } from "../../platform/unreadable-error.js";
import type { CodedCase } from "./codes-benchmark.js";

/** The English texts with their diagnoses, from the archive, its folder or one split's folder. */
export function readCodiesp(path: string): CodedCase[] {
  const files = openFolder(path);
  const texts = new Map(
    files
      .filter((file) => /text_files_en\/[^/]+\.txt$/.test(file.path))
      .map((file) => [basename(file.path, ".txt"), file]),
  );
  const cases = new Map<string, CodedCase>();
  for (const file of files.filter((each) => /(?:^|\/)(?:train|dev|test)D\.tsv$/.test(each.path))) {
    for (const [at, line] of linesOf(file.read()).entries()) {
      const [id, code] = line.trim().split(/\s+/);
      if (!id) continue;
      const text = texts.get(id);
      if (!text || !code)
        throw new UnreadableError(file.path, "this is not a case in text_files_en and a code", at + 1);
      const coded = cases.get(id) ?? { note: { id, patient: id, text: text.read() }, codes: [] };
      coded.codes.push(code);
      cases.set(id, coded);
    }
  }
  if (cases.size === 0) {
    throw new UnreadableError(path, "this is not CodiEsp, which has trainD.tsv or devD.tsv beside text_files_en");
  }
  return [...cases.values()];
}
