import type { TaggedNote } from "../../mapper/mention.js";
import { groupBy } from "../../platform/group-by.js";
import type { ExtractedDrug } from "./describe-reading.js";
import type { DrugStatus } from "./drug-status.js";
import { type PlacedDrug, placeDrugs } from "./place-drugs.js";
import { SHORTEST_FULL_LIST, type Stance, weighStances } from "./stance.js";

export const MEDICATION_STATUSES = ["active", "discontinued", "neither"] as const;

export type MedicationStatus = (typeof MEDICATION_STATUSES)[number];

export interface EndStatus {
  status: MedicationStatus;
  /** The finer reason. `unknown` marks a guess from where the drug is named. */
  basis: DrugStatus;
}

const STANCES: Partial<Record<DrugStatus, Stance>> = {
  active: "taking",
  stopped: "stopped",
  "not taken": "not taking",
};
const ACTIVE: EndStatus = { status: "active", basis: "active" };
const STOPPED: EndStatus = { status: "discontinued", basis: "stopped" };
const guess = (status: MedicationStatus): EndStatus => ({ status, basis: "unknown" });

/** Mentions of one drug share this, so that Lasix is furosemide. */
export const drugKey = ({ concept, start, end }: ExtractedDrug, text: string): string =>
  concept?.id ?? text.slice(start, end).replace(/\s+/g, " ").toLowerCase();

function statusOf(mentions: PlacedDrug[], listed: number, keepsHomeDrugs: boolean): EndStatus {
  const has = (status: DrugStatus) => mentions.some(({ drug }) => drug.status === status);
  const isPrescribed = mentions.some(
    ({ drug, place }) => drug.status === "active" && (drug.values.length > 0 || place === "list"),
  );
  // A denial in passing ("no harm is known from tramadol") does not undo a prescription.
  const stanceOf = ({ drug, isRefused }: PlacedDrug) =>
    drug.status === "not taken" && isPrescribed && !isRefused ? undefined : STANCES[drug.status];
  const { taken, final } = weighStances(mentions, stanceOf);
  // Some summaries put the discharge list before the course, whose holds it has already outlived.
  const leaving = mentions.findLast(({ place }) => place === "discharge");
  if (leaving && (!final || final.place === "story" || final.place === "given")) return ACTIVE;
  if (final && stanceOf(final) !== "taking") {
    const wasTaken = taken.length > 0 || has("stopped") || mentions.some(({ place }) => place === "given");
    return wasTaken ? STOPPED : { status: "neither", basis: "not taken" };
  }
  if (leaving) return ACTIVE;
  if (has("allergy")) {
    if (!final) return { status: "neither", basis: "allergy" };
    return guess(final.place === "list" || final.place === "plan" ? "active" : "neither");
  }
  const at = (place: PlacedDrug["place"]) => mentions.some((mention) => mention.place === place);
  if (!final && has("planned")) return { status: "neither", basis: "planned" };
  if (mentions.every(({ place }) => place === "considered")) return guess("neither");
  if (final?.place === "plan") return ACTIVE;
  const isFromHome = at("list") || at("home");
  // What a discharge list leaves out was given only in hospital, or has been dropped.
  if (isFromHome ? listed >= SHORTEST_FULL_LIST && !keepsHomeDrugs : listed > 0) return guess("discontinued");
  if (isFromHome) return ACTIVE;
  if (mentions.at(-1)?.place === "given" || (!final && at("given"))) return guess("discontinued");
  return final ? ACTIVE : guess("active");
}

/** The status at the note's end for each of its drug mentions, given in order, but for other people's. */
export function statusesAtEnd(drugs: readonly ExtractedDrug[], tagged: TaggedNote): Map<ExtractedDrug, EndStatus> {
  const own = drugs.filter(({ status }) => status !== "someone else's");
  if (own.length === 0) return new Map();
  const { placed, listed, keepsHomeDrugs } = placeDrugs(own, tagged);
  const byDrug = groupBy(placed, ({ drug }) => drugKey(drug, tagged.note.text));
  return new Map(
    [...byDrug.values()].flatMap((mentions) => {
      const status = statusOf(mentions, listed, keepsHomeDrugs);
      return mentions.map(({ drug }) => [drug, status] as const);
    }),
  );
}
