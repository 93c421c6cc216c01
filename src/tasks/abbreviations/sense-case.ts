import type { Target } from "../../engine/task.js";
import type { GoldCase } from "../../evaluation/benchmark.js";
import { sum } from "../../platform/sum.js";

export interface SenseCase extends GoldCase {
  target: Target & { choices: readonly string[] };
  form: string;
  sense: string;
}

const MOST_COMMON_SHARE = 0.95;

/** How often each short form has each sense. */
export function countSenses(cases: Iterable<Pick<SenseCase, "form" | "sense">>): Map<string, Map<string, number>> {
  const counts = new Map<string, Map<string, number>>();
  for (const { form, sense } of cases) {
    const senses = counts.get(form) ?? new Map<string, number>();
    counts.set(form, senses.set(sense, (senses.get(sense) ?? 0) + 1));
  }
  return counts;
}

/** The short forms that have two or more senses among the cases, and none at 95% or more. */
export function mixedForms(cases: Iterable<Pick<SenseCase, "form" | "sense">>): Set<string> {
  const isMixed = (counts: number[]) => Math.max(...counts) / sum(counts) < MOST_COMMON_SHARE;
  return new Set([...countSenses(cases)].flatMap(([form, senses]) => (isMixed([...senses.values()]) ? form : [])));
}
