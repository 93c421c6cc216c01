import { isForeign, type TaggedNote } from "../../mapper/mention.js";
import { groupBy } from "../../platform/collections.js";
import { loadPhraseTable } from "../../text/load-phrase-table.js";
import type { PhraseTable } from "../../text/phrase-table.js";
import { sentenceAt } from "../../text/sentence.js";
import { SHORTEST_FULL_LIST, type Stance, weighStances } from "../../timeline/drug-status.js";
import type { ExtractedDrug } from "./describe-reading.js";
import type { DrugStatus } from "./drug-status.js";

type Cue = "given" | "home" | "discharge" | "considered" | "refused" | "keeps";

interface PlacedDrug {
  drug: ExtractedDrug;
  /** Where in the patient's story the mention stands. ontology/rules/medication-places.tsv explains the cued ones. */
  place: "given" | "home" | "discharge" | "considered" | "list" | "plan" | "story";
  isRefused: boolean;
}

let table: PhraseTable<Cue> | undefined;

/** Places a note's drug mentions, counts its discharge list, and says if it carries on the home drugs without naming them. */
function placeDrugs(drugs: readonly ExtractedDrug[], tagged: TaggedNote) {
  const { tokens, sentences } = tagged;
  table ??= loadPhraseTable("medication-places.tsv", ({ cue }) => cue as Cue);
  const cues = new Map<number, Set<Cue>>();
  for (let at = 0; at < tokens.count; at++) {
    const phrase = table.longestAt(tokens, at);
    if (!phrase) continue;
    const sentence = sentenceAt(sentences, tokens.starts[at]);
    cues.set(sentence, (cues.get(sentence) ?? new Set<Cue>()).add(phrase.values[0]));
    at = phrase.lastToken;
  }
  const course = sentences.findIndex(({ section }) => section === "course");

  function placeOf({ status, values }: ExtractedDrug, at: number): PlacedDrug["place"] {
    const { section, headingSentence } = sentences[at];
    const says = (cue: Cue) => cues.get(at)?.has(cue);
    const isPlan = section === "assessment" || section === "instructions";
    const isUnderHome = section === "medications" && cues.get(headingSentence)?.has("home");
    const followsStay =
      course >= 0 &&
      at > course &&
      !isUnderHome &&
      (section === "medications" || section === "instructions" || (isPlan && values.length > 0));
    const isLeaving =
      section === "discharge medications" || followsStay || (says("discharge") && section !== "present illness");
    if (isLeaving && (status === "active" || (status === "unknown" && !says("considered")))) return "discharge";
    if (section === "medications" || section === "discharge medications") return "list";
    if (status === "unknown" && says("considered")) return "considered";
    if (says("home") || section === "past history") return "home";
    if (section === "procedure" || says("given")) return "given";
    return isPlan ? "plan" : "story";
  }

  const placed = drugs.map((drug): PlacedDrug => {
    const at = sentenceAt(sentences, drug.start);
    // "No toma warfarina" only names the drug, whatever list it stands in.
    const place = isForeign(tagged, drug) ? "considered" : placeOf(drug, at);
    return { drug, place, isRefused: cues.get(at)?.has("refused") ?? false };
  });
  // A prescription at a visit is no list of all that the patient leaves with.
  const isStay = course >= 0 || sentences.some(({ section }) => section === "discharge medications");
  const listed = isStay ? placed.filter(({ place }) => place === "discharge").length : 0;
  return { placed, listed, keepsHomeDrugs: [...cues.values()].some((found) => found.has("keeps")) };
}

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
