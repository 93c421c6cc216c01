import { readJsonLines } from "../../platform/files/read-json-lines.js";
import { LIMITS } from "../../platform/limits.js";

type Path = (string | number)[];

/** What lies at a path in parsed JSON, which may have any shape. */
export function valueAt(json: unknown, ...path: Path): unknown {
  let value = json;
  for (const step of path) value = (value as Record<string | number, unknown> | null | undefined)?.[step];
  return value;
}

export function textAt(json: unknown, ...path: Path): string | undefined {
  const value = valueAt(json, ...path);
  return typeof value === "string" && value !== "" ? value : undefined;
}

export function listAt(json: unknown, ...path: Path): unknown[] {
  const value = valueAt(json, ...path);
  return Array.isArray(value) ? value : [];
}

export interface ResourceLine {
  line: number;
  resource: Record<string, unknown>;
  /** Why the line could not be read. `resource` then holds at most its subject. */
  fault?: string;
}

const SUBJECT = /"(?:subject|patient)"\s*:\s*\{[^{}]{0,500}?"reference"\s*:\s*"([^"]{1,500})"/;

function* unwrap(resource: Record<string, unknown>, line: number): Generator<ResourceLine> {
  if (resource.resourceType !== "Bundle") return yield { line, resource };
  for (const entry of listAt(resource, "entry")) {
    if (textAt(entry, "resource", "resourceType"))
      yield { line, resource: valueAt(entry, "resource") as typeof resource };
  }
}

/** Streams the resources of FHIR NDJSON, or of one indented `.json` resource. A Bundle gives its entries. */
export async function* readResources(path: string): AsyncGenerator<ResourceLine> {
  for await (const { line, value, fault, text } of readJsonLines(path, { keepBadLines: true, limit: LIMITS.json })) {
    if (fault) yield { line, resource: { subject: { reference: SUBJECT.exec(text ?? "")?.[1] } }, fault };
    else yield* unwrap(value, line);
  }
}

/** The id in a reference to a Patient, whether relative, absolute, versioned or a URN. */
export function patientIdIn(reference = ""): string | undefined {
  return /(?:^urn:uuid:|(?:^|\/)Patient\/)([^/\s?]{1,256})(?:\/_history\/[^/]+)?$/.exec(reference)?.[1];
}

/** The id of the Patient whom a resource is about. */
export function subjectOf(resource: unknown): string | undefined {
  return patientIdIn(textAt(resource, "subject", "reference") ?? textAt(resource, "patient", "reference"));
}
