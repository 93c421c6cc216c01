import type { Columns } from "../../../platform/tables/format-csv.js";
import type { RelationRows } from "./relation-rows.js";

export const RELATION_COLUMNS: Columns<RelationRows["relations"][number]> = {
  patient: ({ patient }) => patient,
  note: ({ note }) => note,
  date: ({ date }) => date,
  drug: ({ drug }) => drug.text,
  drug_start: ({ drug }) => drug.start,
  drug_end: ({ drug }) => drug.end,
  concept: ({ drug }) => drug.concept ?? undefined,
  ingredients: ({ drug }) => drug.ingredients.map(({ name }) => name).join(" + "),
  status: ({ drug }) => drug.status,
  type: ({ type }) => type,
  value: ({ value }) => value.text,
  value_start: ({ value }) => value.start,
  value_end: ({ value }) => value.end,
  normalised: ({ value: { name, normalised } }) => name ?? normalised?.name ?? normalised?.components?.join(" + "),
  amount: ({ value }) => value.normalised?.amount,
  amount_max: ({ value }) => value.normalised?.amountMax,
  unit: ({ value }) => value.normalised?.unit,
  times_per_day: ({ value }) => value.normalised?.timesPerDay,
  times_per_day_max: ({ value }) => value.normalised?.timesPerDayMax,
  as_needed: ({ value }) => value.normalised?.asNeeded && "yes",
  days: ({ value }) => value.normalised?.days,
  days_max: ({ value }) => value.normalised?.daysMax,
  decided_by: ({ decidedBy }) => decidedBy,
};
