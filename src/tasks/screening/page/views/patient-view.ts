import { type Html, html } from "../../../../engine/pages/html.js";
import type { CitedRecord } from "../../ranking/cite-record.js";
import type { AppliedDecision } from "../../ranking/decision.js";
import type { ReportedProtocol } from "../../ranking/screening-summary.js";
import { traits, wording } from "./criterion-labels.js";
import { effectMark, statusLabel } from "./marks.js";
import type { Row } from "./page-data.js";

const DECIDERS = { rules: "The rules say", model: "The model says", default: "The default for a silent record is" };

const TRAIT_NOTES: Record<string, string | undefined> = {
  draft: "Nobody has reviewed this criterion, so only a person's decision on it can rule the patient out.",
  "at visit": "This is decided at the visit. It is not ranked until a person decides it.",
};

function decisionView(decision: AppliedDecision, hash: string, questionNow: string) {
  const { action, was, verdict, by, at, comment, isStale, protocolHash, question = questionNow } = decision;
  const when = new Date(at).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
  return html`<div class="decision"><b>${action === "confirm" ? `Confirmed as ${verdict}` : `Overridden from ${was} to ${verdict}`}</b>
<span class="quiet">by ${by}, ${when}${protocolHash !== hash && ", under another version of the protocol"}</span>
${comment && html`<p>${comment}</p>`}${question !== questionNow && html`<div class="quiet">The question then: ${question}</div>`}</div>
${isStale && html`<p class="notice"><b>Evidence changed</b> since this decision. Please decide again.</p>`}`;
}

/** A decision on other evidence is history, so the run's verdict is the one to confirm or override. */
export function verdictInForce(runVerdict: string, decision: AppliedDecision | undefined): string {
  return decision && !decision.isStale ? decision.verdict : runVerdict;
}

interface PatientViewOptions {
  protocol: ReportedProtocol;
  /** The chosen criterion's place in the protocol. */
  at: number;
}

/** One verdict of one patient, with its reason and decision. The evidence goes under it. */
export function patientView(row: Row, record: CitedRecord, { protocol, at }: PatientViewOptions): Html {
  const criterion = protocol.criteria[at];
  const { verdict, decidedBy, reason } = record.verdicts[at];
  const decision = row.decisions.find((each) => each.criterion === criterion.id);
  const [kind, trait] = traits(criterion);
  const finding = verdict === "failed" || verdict === "not asked" ? "This question" : DECIDERS[decidedBy];
  return html`<h3><span>Patient ${row.patient}</span> ${statusLabel(row)} <span class="quiet">Last contact ${row.lastContact ?? "undated"}</span></h3>
${row.incomplete && html`<p class="notice"><b>Incomplete record.</b> A note could not be read, and may overturn any verdict.</p>`}
<h4>${effectMark(row.effects[at], decision)} <span>${criterion.id}: ${verdictInForce(verdict, decision)}</span> <span class="quiet">${kind}</span></h4>
<p>${wording(criterion)}</p>
${TRAIT_NOTES[trait] && html`<p class="quiet">${TRAIT_NOTES[trait]}</p>`}
<p class="reason">${finding} ${verdict === "not asked" && "was"} <b>${verdict}</b>${reason ? `: ${reason}` : "."}</p>
${decision && decisionView(decision, protocol.hash, criterion.question)}`;
}
