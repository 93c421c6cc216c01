import { type Html, html } from "../../../../engine/pages/html.js";
import { counted } from "../../../../platform/format.js";
import type { AppliedDecision } from "../../ranking/decision.js";
import type { CitedNote, CitedPart, CitedQuote, CitedRecord } from "../../ranking/pack-patient.js";
import type { ReportedProtocol } from "../../ranking/summary.js";
import { effectMark, statusLabel, traits, wording } from "./labels.js";
import type { CohortRow } from "./page-data.js";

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

/** A person's verdict, unless the evidence has changed since. Then the run's is the one to confirm or override. */
export function verdictInForce(runVerdict: string, decision: AppliedDecision | undefined): string {
  return decision && !decision.isStale ? decision.verdict : runVerdict;
}

function partsView(parts: readonly CitedPart[]): Html {
  const items = parts.map(
    ({ verdict, reason, quote, parts }) =>
      html`<li><b>${verdict}</b>${reason && `: ${reason}`} ${quote && html`<q class="quiet">${quote}</q>`}${parts && partsView(parts)}</li>`,
  );
  return html`<ol class="parts" aria-label="Parts of the rule">${items}</ol>`;
}

/** A patient's verdict on the criterion at `at`, with its reason, parts and decision. The evidence goes under it. */
export function patientView(row: CohortRow, record: CitedRecord, protocol: ReportedProtocol, at: number): Html {
  const criterion = protocol.criteria[at];
  const { verdict, decidedBy, reason, parts } = record.verdicts[at];
  const decision = row.decisions.find((each) => each.criterion === criterion.id);
  const [kind, trait] = traits(criterion);
  const finding = verdict === "failed" || verdict === "not asked" ? "This question" : DECIDERS[decidedBy];
  return html`<h3><span>Patient ${row.patient}</span> ${statusLabel(row)} <span class="quiet">Last contact ${row.lastContact ?? "undated"}</span></h3>
${row.incomplete && html`<p class="notice"><b>Incomplete record.</b> A note could not be read, and may overturn any verdict.</p>`}
<h4>${effectMark(row.effects[at], decision)} <span>${criterion.id}: ${verdictInForce(verdict, decision)}</span> <span class="quiet">${kind}</span></h4>
<p>${wording(criterion)}</p>
${TRAIT_NOTES[trait] && html`<p class="quiet">${TRAIT_NOTES[trait]}</p>`}
<p class="reason">${finding} ${verdict === "not asked" && "was"} <b>${verdict}</b>${reason ? `: ${reason}` : "."}</p>
${parts && partsView(parts)}
${decision && decisionView(decision, protocol.hash, criterion.question)}`;
}

const LONGEST_PREVIEW = 120;

/** A row of an export is cited whole, under the name FILE:LINE. */
function sourceOf(note: CitedNote, [, start, end]: CitedQuote): string {
  const row = start === 0 && end === note.length && /^(.+):(\d+)( \S+)?$/.exec(note.id);
  return row ? `Row ${row[2]} of ${row[1]}${row[3] ?? ""}` : `Note ${note.id}`;
}

function slice(text: string, { passages }: CitedNote, from: number, to: number): string {
  const passage = passages.find(([start, end]) => start <= from && to <= end);
  return passage ? text.slice(passage[2] + from - passage[0], passage[2] + to - passage[0]) : "";
}

/** What is kept of the chosen quote's note, with every quote of it marked. Quotes may overlap. */
function markedNote({ notes, text }: CitedRecord, quotes: readonly CitedQuote[], chosen: CitedQuote): Html[] {
  const note = notes[chosen[0]];
  const marked = quotes.filter(([number]) => number === chosen[0]);
  const edges = [
    ...note.passages.flatMap((passage) => passage.slice(0, 2)),
    ...marked.flatMap((quote) => quote.slice(1)),
  ];
  const cuts = [...new Set([0, note.length, ...edges])].sort((a, b) => a - b);
  return cuts.slice(1).map((to, at) => {
    const piece = slice(text, note, cuts[at], to);
    const covers = ([, start, end]: CitedQuote) => start <= cuts[at] && to <= end;
    if (piece === "") return html`<span class="gap">${counted(to - cuts[at], "character")} not kept</span>`;
    if (marked.some(covers)) return html`<mark class="${covers(chosen) && "chosen"}">${piece}</mark>`;
    return html`${at === 0 ? piece.trimStart() : piece}`;
  });
}

/** A verdict's quotes as a list, and the chosen one in its note. */
export function evidenceView(record: CitedRecord, quotes: readonly CitedQuote[], chosen: number): Html {
  if (quotes.length === 0)
    return html`<p class="empty">Nothing is cited, so there is no note to show. See the chart itself.</p>`;
  const items = quotes.map((quote, at) => {
    const [number, start, end] = quote;
    const note = record.notes[number];
    const preview = slice(record.text, note, start, Math.min(end, start + LONGEST_PREVIEW));
    return html`<button type="button" data-quote="${at}" aria-pressed="${String(at === chosen)}"><time>${note.date ?? "undated"}</time> ${preview || sourceOf(note, quote)}</button>`;
  });
  const note = record.notes[quotes[chosen][0]];
  const body =
    note.passages.length > 0
      ? html`<div class="note" tabindex="0" role="region" aria-label="Cited text">${markedNote(record, quotes, quotes[chosen])}</div>`
      : html`<p class="empty">This report holds no note text.</p>`;
  return html`<div class="quotes" role="group" aria-label="Evidence">${items}</div>
<h4 class="source"><span>${sourceOf(note, quotes[chosen])}</span><time>${note.date ?? "undated"}</time></h4>${body}`;
}
