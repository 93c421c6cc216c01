import type { ReportedCriterion } from "../../ranking/standing.js";

export function wording({ question, inverted }: ReportedCriterion): string {
  return inverted ? `${question} Met if the answer is no.` : question;
}

/** "inclusion" or "exclusion", then whatever limits the criterion's effect. */
export function traits({ kind, reviewed, atVisit }: ReportedCriterion): string[] {
  return [kind, ...(atVisit ? ["at visit"] : reviewed === false ? ["draft"] : [])];
}
