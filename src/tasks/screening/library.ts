import { z } from "zod";
import type { Index } from "../../indexing/open-index.js";
import {
  checkArgument,
  checkPatient,
  DATE,
  INDEX,
  isObjectWith,
  type PatientInput,
} from "../../input/check-argument.js";
import type { Patient } from "../../input/note.js";
import { whyEmpty } from "../../input/read-patients.js";
import type { ModelOptions } from "../../models/model-options.js";
import { RefusedError } from "../../platform/errors.js";
import { today } from "../../text/day.js";
import { loadProtocol as compileProtocol } from "./protocol/load-protocol.js";
import type { Protocol } from "./protocol/protocol.js";
import { findingsOf, type Status, standingOf } from "./ranking/standing.js";
import { screenOne } from "./screen-patient.js";
import { unscreened } from "./verdict.js";
import { type VerdictRow, verdictRows } from "./verdict-rows.js";
import { hasDied } from "./vital-status.js";

const MODEL_OPTIONS = [
  "model",
  "baseUrl",
  "apiKey",
  "apiVersion",
  "allowHosts",
  "concurrency",
  "timeout",
  "contextWindow",
  "signal",
] as const;

export interface ScreenPatientOptions extends Pick<ModelOptions, (typeof MODEL_OPTIONS)[number]> {
  /** The one that the protocol was loaded with. */
  index: Index;
  /** "Now", as YYYY-MM-DD. It hides later notes. By default the protocol's `now` decides. */
  asOf?: string;
  /** By default `rules`, or `cascade` with a model. */
  reader?: "rules" | "model" | "cascade";
  /** Asks the model even about a patient whom the rules have ruled out. */
  askAll?: boolean;
  /** Screens a patient who is recorded as dead too. */
  includeDeceased?: boolean;
}

export interface PatientScreening {
  status: Status | "deceased";
  /** The lines of verdicts.jsonl, but with UTF-16 offsets. A deceased patient has none. */
  verdicts: VerdictRow[];
  /** The ids of the criteria that count against the patient. */
  against: string[];
  /** The ids of the criteria that someone must still settle. */
  toCheck: string[];
  /** Some of the record could not be read. */
  incomplete: boolean;
}

const PROTOCOL = z.custom<Protocol>(isObjectWith("conceptSets"), "must be what `await loadProtocol()` gives");
const isModel = (model: unknown) =>
  typeof model === "string" ? model !== "" : isObjectWith("complete")(model) || isObjectWith("_llmType")(model);

// Strict, since an option such as `dryRun` that was quietly ignored would send text to a model.
const OPTIONS = z.strictObject({
  ...Object.fromEntries(MODEL_OPTIONS.map((name) => [name, z.unknown().optional()])),
  index: INDEX,
  asOf: DATE.optional(),
  reader: z.enum(["rules", "model", "cascade"]).optional(),
  askAll: z.boolean().optional(),
  includeDeceased: z.boolean().optional(),
  model: z.custom(isModel, "must be a name, a LangChain chat model, or an object with name and complete").optional(),
  allowHosts: z.array(z.string()).optional(),
  signal: z.instanceof(AbortSignal).optional(),
});

/** Checks a protocol and looks up its concepts: a shipped one's name, a YAML file, or an object with the YAML's keys. */
export async function loadProtocol(protocol: string | object, options: { index: Index }): Promise<Protocol> {
  checkArgument(z.object({ index: INDEX }), options, "options");
  return compileProtocol(protocol, options.index.ontology);
}

async function screenRecord(patient: Patient, protocol: Protocol, options: ScreenPatientOptions) {
  const { index, asOf, askAll, includeDeceased, model, reader = model ? "cascade" : "rules" } = options;
  const sent = { ...patient, includeDeceased };
  const screening = { protocol, mapper: index.mapper, reader, askAll, asOf: asOf ?? today(), asOfIsDefault: !asOf };
  if (!model || reader === "rules") return screenOne(sent, screening);
  const { withModelRun } = await import("../../engine/with-model-run.js");
  return withModelRun({ ...options, model, reader }, today(), async (run) => {
    const results = [];
    for await (const result of run.map([sent], (_, asking) => screenOne(sent, { ...screening, ...asking })))
      results.push(result);
    return results[0];
  });
}

/** Screens one patient as `screen` would, and writes nothing. */
export async function screenPatient(
  given: PatientInput,
  protocol: Protocol,
  options: ScreenPatientOptions,
): Promise<PatientScreening> {
  const patient = checkPatient(given);
  checkArgument(PROTOCOL, protocol, "protocol");
  checkArgument(OPTIONS, options, "options");
  const { index, asOf, includeDeceased, model, reader, baseUrl, signal } = options;
  if (protocol.ontology !== index.ontology)
    throw new RefusedError("options.index: must be the index that the protocol was loaded with.");
  if (!model && (reader ? reader !== "rules" : baseUrl))
    throw new RefusedError(`options.${reader ? "reader" : "baseUrl"}: needs options.model.`);
  signal?.throwIfAborted();

  const deceased: PatientScreening = { status: "deceased", verdicts: [], against: [], toCheck: [], incomplete: false };
  if (!includeDeceased && hasDied(patient, asOf)) return deceased;
  const empty = whyEmpty(patient);
  const screened = empty
    ? unscreened(patient.id, empty, protocol.criteria)
    : await screenRecord(patient, protocol, options);
  if ("deceased" in screened) return deceased;

  const findings = { ...findingsOf(screened, protocol.criteria), incomplete: empty !== undefined };
  const { status, against, toCheck } = standingOf(findings, protocol.criteria);
  // As in the file, a key that has no value is absent.
  const verdicts = JSON.parse(JSON.stringify(verdictRows(screened.verdicts, "UTF-16")));
  return { status, verdicts, against, toCheck, incomplete: findings.incomplete || screened.unread !== undefined };
}
