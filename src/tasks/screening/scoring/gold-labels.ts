import { UnreadableError } from "../../../platform/errors.js";
import { plainName } from "../../../platform/tables/match-columns.js";

export type Label = "met" | "not met" | "unclear";

const SPELLINGS: Record<Label, RegExp> = {
  met: /^(?:met|yes|y|true|1(?:[.,]0+)?)$/i,
  "not met": /^(?:(?:not|un)[\s_-]*met|no|n|false|0(?:[.,]0+)?)$/i,
  unclear: /^(?:unclear|unknown|n\/?a|null|[?-]|)$/i,
};

export function parseLabel(written: string): Label | undefined {
  return (["met", "not met", "unclear"] as const).find((label) => SPELLINGS[label].test(written.trim()));
}

export interface WrittenLabel {
  patient: string;
  criterion: string;
  label: string;
  line?: number;
}

/** The right answers. Criteria are known by `plainName`, so that HbA1c is HBA1C and MI_6MOS is MI-6MOS. */
export class GoldLabels {
  /** Each criterion's name as it was first written. */
  readonly criteria = new Map<string, string>();
  readonly patients = new Map<string, Map<string, Label>>();

  /** A fault in the gold refuses all of it, since a score on the rest would pass for the whole. */
  add(file: string, { patient, criterion, label: written, line }: WrittenLabel): void {
    const refuse = (reason: string) => new UnreadableError(file, reason, line);
    if (patient === "" || criterion === "")
      throw refuse(`the row names no ${patient === "" ? "patient" : "criterion"}`);
    const label = parseLabel(written);
    if (!label) throw refuse(`the label for ${criterion} is not "met", "not met" or "unclear"`);
    const key = plainName(criterion);
    const labels = this.patients.get(patient) ?? new Map<string, Label>();
    if ((labels.get(key) ?? label) !== label)
      throw refuse(`patient ${patient} has two different labels for ${criterion}`);
    this.patients.set(patient, labels.set(key, label));
    if (!this.criteria.has(key)) this.criteria.set(key, criterion);
  }
}
