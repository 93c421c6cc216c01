import { UnreadableError } from "../../platform/errors.js";
import { parseJson } from "../../platform/json.js";
import { idFor, prefixFor } from "../parse-code.js";
import { type Expression, parseEcl, type Reach } from "./expression.js";

interface Contained {
  system?: string;
  code?: string;
  abstract?: boolean;
  contains?: Contained[];
}

interface Include {
  system?: string;
  concept?: { code: string }[];
  filter?: { property: string; op: string; value: string }[];
  valueSet?: string[];
}

interface ValueSet {
  resourceType?: string;
  expansion?: { total?: number; contains?: Contained[] };
  compose?: { include?: Include[]; exclude?: Include[] };
}

const FILTERS = new Map<string, Reach>([
  ["is-a", "self and descendants"],
  ["descendent-of", "descendants"],
  ["child-of", "children"],
]);

const flatten = (entries: Contained[] = []): Contained[] => entries.flatMap((one) => [one, ...flatten(one.contains)]);

/** A FHIR ValueSet in JSON: its expansion if it has one, or else its definition. */
export function readValueSet(path: string, json: string): Expression {
  const refuse = (reason: string) => new UnreadableError(path, reason);

  function member(system: string | undefined, code: unknown, reach: Reach): Expression {
    // As a JSON number, a long SNOMED CT id has already been rounded.
    if (!system || typeof code !== "string") throw refuse("every code must be a string, and have a system");
    return { reach, concept: idFor(prefixFor(system), code) };
  }

  function readImplicit(address: string): Expression {
    const [, kind, value] = /^http:\/\/snomed\.info\/sct[^?]*\?fhir_vs=(isa|ecl)\/(.+)$/.exec(address) ?? [];
    if (!kind) throw refuse(`it includes the value set ${address}, which is not here; give its expansion instead`);
    return parseEcl(kind === "isa" ? `<< ${value}` : decodeURIComponent(value));
  }

  function readInclude({ system, concept, filter = [], valueSet = [] }: Include): Expression {
    const operands = valueSet.map(readImplicit);
    if (concept) operands.push({ operator: "OR", operands: concept.map(({ code }) => member(system, code, "listed")) });
    for (const { property, op, value } of filter) {
      const reach = property === "concept" && FILTERS.get(op);
      if (reach) operands.push(member(system, value, reach));
      else if (["constraint", "expression"].includes(property) && op === "=") operands.push(parseEcl(value));
      else throw refuse(`the filter "${property} ${op} ${value}" is not understood; give the expansion instead`);
    }
    if (operands.length === 0) throw refuse(`it includes all of ${system}, which is no concept set`);
    return { operator: "AND", operands };
  }

  function read({ resourceType, expansion, compose }: ValueSet): Expression {
    if (resourceType !== "ValueSet") throw refuse('its resourceType is not "ValueSet"');
    if (!expansion) {
      const include: Expression = { operator: "OR", operands: (compose?.include ?? []).map(readInclude) };
      return { operator: "MINUS", operands: [include, ...(compose?.exclude ?? []).map(readInclude)] };
    }
    const entries = flatten(expansion.contains);
    if (entries.length < (expansion.total ?? 0)) {
      throw refuse(
        `it is one page of an expansion, with ${entries.length} of ${expansion.total} codes; export them all`,
      );
    }
    const members = entries.filter((entry) => entry.code !== undefined && !entry.abstract);
    return { operator: "OR", operands: members.map(({ system, code }) => member(system, code, "listed")) };
  }

  try {
    return read(parseJson(json, path) as ValueSet);
  } catch (error) {
    const isMalformed = [TypeError, URIError].some((type) => error instanceof type);
    throw isMalformed ? refuse("it is not a well-formed FHIR ValueSet in JSON") : error;
  }
}
