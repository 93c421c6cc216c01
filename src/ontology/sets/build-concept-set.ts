import { resolve } from "node:path";
import { createXmlParser } from "../../platform/create-xml-parser.js";
import { placeInFile, RefusedError, UnreadableError } from "../../platform/errors.js";
import { readText } from "../../platform/files/read-text.js";
import { parseTable } from "../../platform/tables/csv-rows.js";
import { isWorkbook } from "../../platform/tables/read-table.js";
import { isRoundedNumber, rounded } from "../../platform/tables/table-row.js";
import type { ConceptGraph, ConceptSet, ConceptSetDefinition } from "../ontology.js";
import { idFor, parseCode, prefixFor, prefixOf } from "../parse-code.js";
import {
  curatedClosure,
  isStarterNamed,
  type Root,
  releaseDescendants,
  withReleaseDescendants,
  withUncoded,
} from "./expand.js";
import { type Expression, isEcl, parseEcl, type Reach } from "./expression.js";
import { readValueSet } from "./read-value-set.js";
import { checkZeros, codeOf, isLoaded, resolveEntry } from "./resolve-entry.js";

interface Scope {
  graph: ConceptGraph;
  /** Collects what the entries themselves name. */
  roots?: Root[];
  /** Passes over a code whose source is not loaded. */
  isOptional?: boolean;
  /** Below a starter concept, a link that is looser than is-a counts only if the child's name ends in the parent's. */
  checksNames: boolean;
  /** Starter concepts that a release must not add. */
  leavesOut?(row: number): boolean;
}

/** The rows of the concepts that an expression stands for. */
function evaluateExpression(expression: Expression, scope: Scope): Set<number> {
  if ("reach" in expression) {
    if (expression.mayLackZerosAt) checkZeros(scope.graph, expression.concept, expression.mayLackZerosAt);
    return evaluateConcept(expression.concept, expression.reach, scope);
  }
  const [rows = new Set<number>(), ...others] = expression.operands.map((one) => evaluateExpression(one, scope));
  for (const other of others) {
    if (expression.operator === "OR") for (const row of other) rows.add(row);
    else if (expression.operator === "MINUS") for (const row of other) rows.delete(row);
    else for (const row of rows) if (!other.has(row)) rows.delete(row);
  }
  return rows;
}

function evaluateConcept(entry: string, reach: Reach, scope: Scope): Set<number> {
  const { graph, leavesOut } = scope;
  const code = codeOf(entry);
  if (scope.isOptional && code && !isLoaded(graph, code)) return new Set();
  const roots = resolveEntry(graph, entry);
  scope.roots?.push(...roots);
  const own = roots.map(({ row }) => row);
  const isCurated = isStarterNamed(graph, roots[0]);
  const self = isCurated ? own : own.flatMap((row) => [row, ...graph.carriersOf(row)]);
  let rows: Set<number>;
  if (reach === "self") rows = new Set(self);
  else if (reach === "listed") rows = withUncoded(graph, self, prefixOf(code ?? "STARTER:"));
  else if (reach === "children") rows = new Set(own.flatMap((row) => childrenOf(graph, row)));
  else if (isCurated) rows = withReleaseDescendants(graph, curatedClosure(graph, own), scope);
  else rows = releaseDescendants(graph, roots, leavesOut);
  if (reach === "descendants") for (const row of self) rows.delete(row);
  if (leavesOut && !isCurated) for (const row of rows) if (leavesOut(row)) rows.delete(row);
  return rows;
}

function childrenOf(graph: ConceptGraph, row: number): number[] {
  const links = graph.links(row, "children").filter(({ hierarchy }) => ["is-a", "curated"].includes(hierarchy.kind));
  return links.map((link) => link.row);
}

const COLUMNS = {
  code: ["code", "concept code", "id", "concept id", "cui", "sctid", "snomed", "snomed code", "rxcui", "concept"],
  system: ["system", "code system", "vocabulary", "vocabulary id", "sab", "code system oid"],
};
const HINT = 'A list of codes starts with a header, such as "code,system"';
const NUMBER = /^\d+(?:\.\d+)?$/;

const isCodeList = (entry: string) => /\.(csv|tsv|txt|json|xml)(\.gz)?$/i.test(entry) || isWorkbook(entry);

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
  // One code with a leading or trailing zero shows that no spreadsheet has read the column as numbers.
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

export function buildConceptSet(graph: ConceptGraph, definition: ConceptSetDefinition, folder: string): ConceptSet {
  const { concepts, ifLoaded = [], except = [], descendants = true } = definition;
  const evaluate = (entries: readonly string[], reach: Reach, scope: Omit<Scope, "graph">) => {
    const operands = entries.map((entry) => parseEntry(entry, reach, folder));
    return evaluateExpression({ operator: "OR", operands }, { graph, ...scope });
  };
  const reach = descendants ? "self and descendants" : "self";
  const roots: Root[] = [];
  const rows = evaluate(concepts, reach, { roots, checksNames: true });

  // In a set that names starter concepts, `ifLoaded` must not bring in starter concepts that those names left out.
  const isCurated = roots.some((root) => isStarterNamed(graph, root));
  const leavesOut = isCurated ? (row: number) => graph.isStarter(row) && !rows.has(row) : undefined;
  for (const row of evaluate(ifLoaded, reach, { roots, checksNames: true, isOptional: true, leavesOut })) rows.add(row);

  const exceptions = evaluate(except, "self and descendants", { checksNames: false, isOptional: ifLoaded.length > 0 });
  for (const row of exceptions) rows.delete(row);
  if (rows.size === 0 && concepts.length > 0) throw new RefusedError(`No concept is left of ${concepts.join(", ")}.`);
  return {
    has: (concept) => rows.has(graph.rowOf(concept) ?? -1),
    roots: [...new Set(roots.map(({ row }) => graph.conceptAt(row)))],
    ids: () => Array.from(rows, (row) => graph.idAt(row)).sort(),
    concepts: () => Array.from(rows, (row) => graph.conceptAt(row)).sort((a, b) => (a.id < b.id ? -1 : 1)),
  };
}

function parseEntry(entry: string, reach: Reach, folder: string): Expression {
  if (isCodeList(entry)) return readCodeList(resolve(folder, entry));
  return isEcl(entry) ? parseEcl(entry) : { reach, concept: entry };
}
