import { createHash } from "node:crypto";
import { withStoredTags } from "../../engine/corpus/with-stored-tags.js";
import { expand } from "../../engine/expansions.js";
import { type IndexSetup, reopenIndex } from "../../engine/index-setup.js";
import type { Index } from "../../indexing/open-index.js";
import { RefusedError } from "../../platform/errors.js";
import { loadProtocol } from "./protocol/load-protocol.js";
import type { Protocol } from "./protocol/protocol.js";
import { type PackedPatient, packPatient } from "./ranking/pack-patient.js";
import { type ScreenPatientOptions, type SentPatient, screenOne } from "./screen-patient.js";
import type { SetAside } from "./vital-status.js";

export interface ScreenSetup extends Pick<ScreenPatientOptions, "asOf" | "asOfIsDefault"> {
  index: IndexSetup;
  protocol: string;
  protocolStamp: string;
}

/** It covers the code lists that the protocol names. */
export function protocolStamp({ hash, conceptSets }: Protocol): string {
  return createHash("sha256")
    .update(JSON.stringify([hash, expand(conceptSets)]))
    .digest("hex");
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
