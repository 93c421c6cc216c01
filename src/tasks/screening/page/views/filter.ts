import type { Standing } from "../../ranking/standing.js";

/** Each field is empty, or narrows the list. */
export interface Filter {
  search: string;
  status: string;
  /** A criterion's place in the protocol and one of `OUTCOMES`, as "3 to check". */
  criterion: string;
  /** One of `REVIEW_STATES`, or "audit" for the sample. */
  review: string;
}

export const OUTCOMES: Record<string, readonly string[]> = {
  against: ["rules out", "flags"],
  "to check": ["open", "flags"],
  passed: ["passes"],
};

export const REVIEW_STATES: Record<string, (standing: Standing) => boolean> = {
  "No decision yet": ({ decisions }) => decisions.length === 0,
  Decided: ({ decisions }) => decisions.length > 0,
  Overridden: ({ decisions }) => decisions.some(({ action }) => action === "override"),
  "Evidence changed": ({ decisions }) => decisions.some(({ isStale }) => isStale),
  "Incomplete record": ({ incomplete }) => incomplete,
};

/** The server of `review` and the offline report both filter by this. */
export function passesFilter({ search, status, criterion, review }: Filter): (standing: Standing) => boolean {
  const sought = search.trim().toLowerCase();
  const holds = (text: string) => text.toLowerCase().includes(sought);
  const [at, outcome] = [Number.parseInt(criterion, 10), criterion.replace(/^\d+ /, "")];
  const effects = Object.hasOwn(OUTCOMES, outcome) ? OUTCOMES[outcome] : undefined;
  const isInState = Object.hasOwn(REVIEW_STATES, review) ? REVIEW_STATES[review] : undefined;
  return (standing) =>
    (!status || standing.status === status) &&
    (!effects || effects.includes(standing.effects[at])) &&
    (!isInState || isInState(standing)) &&
    (!sought || holds(standing.patient) || standing.decisions.some(({ comment, by }) => holds(comment) || holds(by)));
}
