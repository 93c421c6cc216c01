import { createHash } from "node:crypto";
import { withStoredTags } from "../../engine/corpus/with-stored-tags.js";
import { expand } from "../../engine/expansions.js";
import { type IndexSetup, reopenIndex } from "../../engine/index-setup.js";
import type { Index } from "../../indexing/open-index.js";
import type { Patient } from "../../input/note.js";
import { RefusedError } from "../../platform/errors.js";
import { openChart } from "./chart.js";
import { notedDeath, placeOfDeath, untilKnownAlive } from "./noted-death.js";
import { loadProtocol } from "./protocol/load-protocol.js";
import type { Protocol } from "./protocol/protocol.js";
import { type PackedPatient, packPatient } from "./ranking/pack-patient.js";
import type { ReportedPatient } from "./ranking/standing.js";
import { type ScreenPatientOptions, screenPatient } from "./screen-patient.js";
import { accountOfUnread } from "./unread.js";
import { lastContact, type SetAside } from "./vital-status.js";

export interface ScreenSetup extends Pick<ScreenPatientOptions, "asOf" | "asOfIsDefault"> {
  index: IndexSetup;
  protocol: string;
  protocolStamp: string;
}

export interface SentPatient extends Patient {
  /** If the patient is ruled out, the results need keep only passages of the cited notes. */
  brief?: boolean;
  /** The patient is screened even if a note tells of a death. */
  includeDeceased?: boolean;
  /** A note's word must not hide a reviewer's decisions, so it leaves the death in doubt. */
  hasDecisions?: boolean;
}

/** It covers the code lists that the protocol names. */
export function protocolStamp({ hash, conceptSets }: Protocol): string {
  return createHash("sha256")
    .update(JSON.stringify([hash, expand(conceptSets)]))
    .digest("hex");
}

export async function screenOne(
  patient: SentPatient,
  options: ScreenPatientOptions,
): Promise<ReportedPatient | SetAside> {
  const asOf = options.asOfIsDefault ? undefined : options.asOf;
  const { criteria } = options.protocol;
  const chart = openChart(patient, options);
  const last = lastContact(patient, asOf);
  const death = patient.includeDeceased ? undefined : notedDeath(patient, chart, asOf);
  if (death?.isFirm && !patient.hasDecisions)
    return { deceased: { patient: patient.id, lastContact: last, ...placeOfDeath(death) } };
  const screened = await screenPatient(patient, options, chart);
  return {
    ...screened,
    ...(death && { verdicts: untilKnownAlive(screened.verdicts, criteria, death) }),
    lastContact: last,
    unread: accountOfUnread(patient.id, chart, criteria),
  };
}

export function screenBatch(index: Index, protocol: Protocol, { asOf, asOfIsDefault }: ScreenSetup) {
  const options = { protocol, mapper: withStoredTags(index), reader: "rules", asOf, asOfIsDefault } as const;
  return async (patients: readonly SentPatient[]): Promise<(PackedPatient | SetAside)[]> => {
    const results: (PackedPatient | SetAside)[] = [];
    for (const { brief = false, ...patient } of patients) {
      const result = await screenOne(patient, options);
      results.push("deceased" in result ? result : packPatient(result, { criteria: protocol.criteria, brief }));
    }
    return results;
  };
}

/** Readies a worker thread for screening by rules. */
export async function prepare(setup: ScreenSetup) {
  const index = await reopenIndex(setup.index);
  const protocol = loadProtocol(setup.protocol, index.ontology);
  if (protocolStamp(protocol) !== setup.protocolStamp) {
    throw new RefusedError(`A worker's ${setup.protocol} is not the protocol that the run began with.`);
  }
  return screenBatch(index, protocol, setup);
}
