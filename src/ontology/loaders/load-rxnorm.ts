import { append } from "../../platform/collections.js";
import { ABSENT } from "../store/source-writer.js";
import { type Loader, onlyFile, requiredFile } from "./loader.js";
import { type Atom, scanAtoms, scanRelations, termsAndCodes } from "./rrf.js";

const SYNONYM_TYPES = ["SY", "TMSY", "PSN", "ET"];
const DOSE_FORM_TYPES = ["DF", "DFG"];

export const loadRxNorm: Loader = async (files, writer, filters) => {
  const rxnconso = requiredFile(files, "RXNCONSO");
  const concepts = new Map<number, Atom[]>();
  await scanAtoms(rxnconso, writer, filters, {
    onAtom: (atom, row) => append(concepts, row.number(0), atom),
    onObsolete: (code) => writer.retire(code, []),
  });
  const rows = new Map<number, number>();
  for (const [rxcui, atoms] of concepts) {
    // RxNorm leaves empty the columns by which UMLS marks a preferred name.
    const best = atoms.find(({ source, termType }) => source === "RXNORM" && !SYNONYM_TYPES.includes(termType));
    if (!best) {
      writer.skip("concepts that RxNorm itself does not name");
      continue;
    }
    const group = DOSE_FORM_TYPES.includes(best.termType) ? "other" : "drug";
    rows.set(rxcui, writer.add({ ...termsAndCodes(`RXNORM:${rxcui}`, atoms, best), group, types: [best.termType] }));
  }
  const rxnrel = onlyFile(files, "RXNREL");
  if (!rxnrel) writer.warn("There is no RXNREL, so ingredients are not linked to their brands and products.");
  else await scanRelations(rxnrel, writer, new Set(["RXNORM"]), (row, field) => rows.get(row.number(field)) ?? ABSENT);
  return { name: "RxNorm", whole: ["RXNORM"], version: /RxNorm_\w*?(\d{8})/i.exec(rxnconso.path)?.[1] };
};
