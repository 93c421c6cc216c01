import { createXmlParser } from "../../platform/create-xml-parser.js";
import { readText } from "../../platform/files/read-text.js";
import { parseTable } from "../../platform/tables/parse-table.js";
import { isWorkbook } from "../../platform/tables/read-table.js";
import { isRoundedNumber, rounded } from "../../platform/tables/rounded-number.js";
import { placeInFile, UnreadableError } from "../../platform/unreadable-error.js";
import { idFor, parseCode, prefixFor } from "../parse-code.js";
import type { Expression } from "./expression.js";
import { readValueSet } from "./read-value-set.js";

const COLUMNS = {
  code: ["code", "concept code", "id", "concept id", "cui", "sctid", "snomed", "snomed code", "rxcui", "concept"],
  system: ["system", "code system", "vocabulary", "vocabulary id", "sab", "code system oid"],
};
const HINT = 'A list of codes starts with a header, such as "code,system"';
const NUMBER = /^\d+(?:\.\d+)?$/;

export const isCodeList = (entry: string) => /\.(csv|tsv|txt|json|xml)(\.gz)?$/i.test(entry) || isWorkbook(entry);

/** A FHIR ValueSet in JSON, VSAC's XML, or a table with a column of codes. */
export function readCodeList(path: string): Expression {
  if (isWorkbook(path)) throw new UnreadableError(path, "a list of codes must be saved as CSV, with its codes as text");
  const text = readText(path).replace(/^\ufeff/, "");
  if (/^\s*\{/.test(text)) return readValueSet(path, text);
  return { operator: "OR", operands: /^\s*</.test(text) ? readVsac(path, text) : readCodeTable(path, text) };
}

function readVsac(path: string, xml: string): Expression[] {
  const members: Expression[] = [];
  createXmlParser(path, {
    open(name, { code, codeSystem }) {
      if (/(^|:)Concept$/.test(name) && code && codeSystem)
        members.push({ reach: "listed", concept: idFor(prefixFor(codeSystem), code) });
    },
  })
    .write(xml)
    .close();
  return members;
}

function readCodeTable(path: string, text: string): Expression[] {
  const rows = parseTable(text, path, { columns: COLUMNS, required: ["code"], hint: HINT });
  const codes = rows.map(({ values }) => values.code.trim().replace(/^'/, ""));
  // A spreadsheet that took the column for numbers would have left no such code.
  const keepsZeros = codes.some((code) => NUMBER.test(code) && /^0\d|\.\d*0$/.test(code));
  return rows.map(({ values, header, line }, at) => {
    const code = codes[at];
    const system = values.system.trim() || (/^rxcui$/i.test(header.names[header.positions.code ?? 0]) ? "RXNORM" : "");
    if (code === "") throw new UnreadableError(path, "the row has no code", line);
    if (isRoundedNumber(code)) throw new UnreadableError(path, rounded("code"), line);
    const concept = system && !(code.includes(":") && parseCode(code)) ? idFor(prefixFor(system), code) : code;
    const mayLackZerosAt = system && !keepsZeros && NUMBER.test(code) ? placeInFile(path, line) : undefined;
    return { reach: "listed", concept, mayLackZerosAt };
  });
}
