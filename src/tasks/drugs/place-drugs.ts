import { isForeign } from "../../mapper/foreign-text.js";
import type { TaggedNote } from "../../mapper/mention.js";
import { loadPhraseTable } from "../../text/load-phrase-table.js";
import type { PhraseTable } from "../../text/phrase-table.js";
import { sentenceAt } from "../../text/sentence-at.js";
import type { ExtractedDrug } from "./describe-reading.js";

type Cue = "given" | "home" | "discharge" | "considered" | "refused" | "keeps";

export interface PlacedDrug {
  drug: ExtractedDrug;
  /** Where in the patient's story the mention stands. ontology/rules/medication-places.tsv explains the cued ones. */
  place: "given" | "home" | "discharge" | "considered" | "list" | "plan" | "story";
  isRefused: boolean;
}

let table: PhraseTable<Cue> | undefined;

/** Places a note's drug mentions, counts its discharge list, and says if it carries on the home drugs without naming them. */
export function placeDrugs(drugs: readonly ExtractedDrug[], tagged: TaggedNote) {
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
