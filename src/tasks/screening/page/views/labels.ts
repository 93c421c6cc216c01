import { type Html, html } from "../../../../engine/pages/html.js";
import type { AppliedDecision } from "../../ranking/decision.js";
import type { Effect, ReportedCriterion, Standing, Status } from "../../ranking/standing.js";

export function wording({ question, inverted }: ReportedCriterion): string {
  return inverted ? `${question} Met if the answer is no.` : question;
}

/** "inclusion" or "exclusion", then whatever limits the criterion's effect. */
export function traits({ kind, reviewed, atVisit }: ReportedCriterion): string[] {
  return [kind, ...(atVisit ? ["at visit"] : reviewed === false ? ["draft"] : [])];
}

// A sign gives the effect, so that colour is never the only cue. "Met" is good or bad by the criterion's kind.
const MARKS: Record<Effect, { sign: string; style: string; name: string; meaning: string }> = {
  passes: { sign: "✓", style: "passes", name: "Passed", meaning: "inclusion met, or exclusion not met" },
  "rules out": { sign: "✕", style: "against", name: "Rules out", meaning: "inclusion not met, or exclusion met" },
  open: { sign: "?", style: "open", name: "To check", meaning: "unknown, failed or not asked" },
  flags: { sign: "!", style: "open", name: "Flagged", meaning: "against, by a draft criterion" },
  none: {
    sign: "–",
    style: "none",
    name: "No effect",
    meaning: "nothing found for an exclusion, or left to the visit",
  },
};

export const STATUS_EFFECTS: Record<Status, Effect> = { eligible: "passes", possible: "open", ineligible: "rules out" };

export function effectMark(effect: Effect, decision?: Pick<AppliedDecision, "isStale">): Html {
  const { sign, style } = MARKS[effect];
  const ring = decision && (decision.isStale ? "stale" : "decided");
  return html`<span class="sign ${style} ${ring}" aria-hidden="true">${sign}</span>`;
}

export function statusLabel({ status }: Standing): Html {
  return html`<span class="status ${MARKS[STATUS_EFFECTS[status]].style}">${status}</span>`;
}

export function legend(): Html {
  const marks = (Object.keys(MARKS) as Effect[]).map(
    (effect) => html`<li>${effectMark(effect)} <b>${MARKS[effect].name}</b> ${MARKS[effect].meaning}</li>`,
  );
  return html`<ul class="legend quiet">${marks}<li>${effectMark("none", { isStale: false })} <b>Decided</b> by a person</li>
<li>${effectMark("none", { isStale: true })} <b>Evidence changed</b> since the decision</li></ul>`;
}
