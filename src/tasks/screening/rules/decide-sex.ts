import { sexOf } from "../../../timeline/demographics.js";
import type { Chart } from "../chart.js";
import { type Outcome, outcome, silence } from "./outcome.js";

export function decideSex(chart: Chart, wanted: "female" | "male"): Outcome {
  const { value, evidence } = sexOf(chart);
  if (evidence.length === 0) return silence("no sex found");
  if (!value) return outcome("unknown", "the notes disagree on the patient's sex", evidence);
  return outcome(value === wanted ? "met" : "not met", `the patient is ${value}`, evidence);
}
