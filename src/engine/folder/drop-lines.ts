import { createReadStream } from "node:fs";
import { openPrivateFile, type PrivateFile } from "../../platform/files/private-file.js";
import { readJsonLines } from "../../platform/files/read-json-lines.js";
import { RefusedError } from "../../platform/refused-error.js";
import { parseRecords } from "../../platform/tables/parse-records.js";

async function rewrite(path: string, copy: (file: PrivateFile) => Promise<number>): Promise<void> {
  const file = openPrivateFile(path);
  try {
    if ((await copy(file)) > 0) file.commit();
  } finally {
    file.discard();
  }
}

export function dropJsonLines(path: string, isDropped: (row: Record<string, unknown>) => boolean): Promise<void> {
  return rewrite(path, async (file) => {
    let dropped = 0;
    for await (const { value } of readJsonLines(path)) {
      if (isDropped(value)) dropped++;
      else file.write(`${JSON.stringify(value)}\n`);
    }
    return dropped;
  });
}

/** `isDropped` takes the cell of the `patient` column. */
export function dropCsvRows(path: string, isDropped: (cell: string) => boolean): Promise<void> {
  return rewrite(path, async (file) => {
    let [column, dropped] = [-1, 0];
    for await (const records of parseRecords(Buffer.alloc(0), createReadStream(path), ",")) {
      const kept = records.filter(({ cells }) => {
        if (column >= 0) return !isDropped(cells[column] ?? "");
        column = cells.indexOf("patient");
        return true;
      });
      dropped += records.length - kept.length;
      file.write(Buffer.concat(kept.map(({ bytes }) => bytes)));
    }
    if (column < 0) throw new RefusedError(`${path} was not purged: it is no longer as it was written. Delete it.`);
    return dropped;
  });
}
