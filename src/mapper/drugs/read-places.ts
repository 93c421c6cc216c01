// Where in the patient's story a sentence's drugs belong.
import { cached } from "../../platform/collections.js";
import { loadPhraseTable } from "../../text/load-phrase-table.js";
import type { PhraseTable } from "../../text/phrase-table.js";
import { sentenceAt } from "../../text/sentence.js";
import type { TaggedNote } from "../mention.js";

/** ontology/rules/medication-places.tsv explains each. */
export type PlaceCue = "given" | "home" | "discharge" | "considered" | "refused" | "keeps" | "later";

let places: PhraseTable<PlaceCue> | undefined;

function readPlaceCues({ tokens, sentences }: TaggedNote): Map<number, Set<PlaceCue>> {
  places ??= loadPhraseTable("medication-places.tsv", ({ cue }) => cue as PlaceCue);
  const cues = new Map<number, Set<PlaceCue>>();
  for (let at = 0; at < tokens.count; at++) {
    const phrase = places.longestAt(tokens, at);
    if (!phrase) continue;
    cached(cues, sentenceAt(sentences, tokens.starts[at]), () => new Set<PlaceCue>()).add(phrase.values[0]);
    at = phrase.lastToken;
  }
  return cues;
}

const placeCues = new WeakMap<TaggedNote, Map<number, Set<PlaceCue>>>();

/** The cues of each sentence that has any, in order. */
export const placeCuesOf = (tagged: TaggedNote) => cached(placeCues, tagged, () => readPlaceCues(tagged));

const lastMoves = new WeakMap<TaggedNote, number>();

/** The last sentence in which the story moves on to a later time, or -1. */
export const lastMoveOf = (tagged: TaggedNote): number =>
  cached(lastMoves, tagged, () => [...placeCuesOf(tagged)].findLast(([, cues]) => cues.has("later"))?.[0] ?? -1);

const discharges = new WeakMap<TaggedNote, boolean>();

/** Whether a note says what the patient leaves with. */
export const tellsOfDischarge = (tagged: TaggedNote): boolean =>
  cached(discharges, tagged, () =>
    tagged.sentences.some(
      ({ section }, at) => section === "discharge medications" || placeCuesOf(tagged).get(at)?.has("discharge"),
    ),
  );
