import { basename, resolve } from "node:path";
import { groupBy } from "../../platform/collections.js";
import { RefusedError, UnreadableError } from "../../platform/errors.js";
import { listFirst } from "../../platform/format.js";
import { listFiles, type ReleaseFile, readHead } from "../files/release-file.js";
import { loadDrugBank } from "./load-drugbank.js";
import { loadMesh } from "./load-mesh.js";
import { loadObo } from "./load-obo.js";
import { loadOmop } from "./load-omop.js";
import { loadRxNorm, loadUmls } from "./load-rrf.js";
import { chooseRf2Files, loadSnomed } from "./load-snomed.js";
import { loadTermTable } from "./load-term-table.js";
import { FILE_KINDS, type Format, type KnownFile, type Loader, recogniseFile } from "./loader.js";

/** One source to write. */
export interface PlannedSource {
  role: "release" | "table";
  files: KnownFile[];
  load: Loader;
}

const LOADERS: Record<Format, Loader> = {
  umls: loadUmls,
  rxnorm: loadRxNorm,
  rf2: loadSnomed,
  omop: loadOmop,
  mesh: loadMesh,
  obo: loadObo,
  drugbank: loadDrugBank,
  table: loadTermTable,
  medgen: ([{ path }]) => {
    throw new UnreadableError(
      path,
      "this is a MedGen table, which looks like UMLS but has other columns and is not read",
    );
  },
};

// A shell pattern may name every file of a release, those that are not needed too.
const isReleasePart = (path: string) => /\.(RRF|nlm)\b|^x?(sct|der)2_/i.test(basename(path));

/** Sorts the files under the paths into sources. Refuses a path that adds nothing, so that none is silently ignored. */
export async function planLoad(paths: readonly string[], scratchPath: () => string): Promise<PlannedSource[]> {
  const files = await listFiles(paths, scratchPath);
  const known: KnownFile[] = [];
  for (const file of files) {
    const isOwnTable = paths.includes(file.path) && !isReleasePart(file.path);
    const kind = recogniseFile(await readHead(file)) ?? (isOwnTable ? "table of terms" : undefined);
    if (kind) known.push({ ...file, kind });
    else if (/^(MRCONSO|MRSTY|MRREL|RXNCONSO|RXNREL)\.RRF(\.gz)?$/i.test(basename(file.path))) {
      throw new UnreadableError(file.path, "its first row does not have the columns that its name promises");
    }
  }
  const isUnder = (path: string) => (file: ReleaseFile) => resolve(file.path).startsWith(resolve(path));
  const idle = paths.filter((path) => known.length === 0 || !(isReleasePart(path) || known.some(isUnder(path))));
  if (idle.length > 0) {
    const found = files.filter(isUnder(idle[0])).map(({ path }) => basename(path));
    throw new RefusedError(
      `No terminology was recognised in ${idle[0]} (found: ${listFirst(found, 8) || "no files"}). Chartsift reads UMLS, RxNorm, SNOMED CT RF2, OMOP, MeSH, OBO and DrugBank releases, and a table of terms if it is named directly.`,
    );
  }
  return [...groupBy(known, ({ kind }) => FILE_KINDS[kind][0])].flatMap(([format, own]) => {
    const sources = ["obo", "table"].includes(format) ? own.map((file) => [file]) : [own];
    return sources.map((files) => ({
      role: format === "table" ? "table" : "release",
      files: format === "rf2" ? chooseRf2Files(files) : files,
      load: LOADERS[format],
    }));
  });
}
