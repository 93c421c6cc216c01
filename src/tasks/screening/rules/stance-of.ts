import { hashOf, NUMBER, WORD } from "../../../text/tokenize.js";
import { wordSet } from "../../../text/word-set.js";
import { cuedStance, type Stance } from "../../drugs/stance.js";
import type { Sighting } from "../chart.js";
import { isPartialDenial } from "./partial-denials.js";
import { mentionsBeside } from "./sightings.js";

const MOST_WORDS_BESIDE_ITEM = 2;
const TAKES = wordSet("takes taking swallows medications meds medicines regimen");
const REGIMEN = wordSet("daily qd qam qhs bid tid nightly weekly every each once twice for po q");
const WAS = hashOf("was");
const NO = wordSet("no without");

/** With no cue, a drug counts as listed only after "takes", beside a dose or another drug, or as an item by itself. */
function looksListed(sighting: Sighting): boolean {
  const { mention } = sighting;
  const { tagged } = sighting.source;
  const sentence = tagged.sentences[mention.sentence];
  const { flags, hashes } = tagged.tokens;
  // "No new anticoagulants" denies only a change, and is no list either.
  const lead = mention.firstToken - 2;
  if (lead >= sentence.firstToken && NO.has(hashes[lead]) && flags[lead + 1] & WORD) return false;
  const beside = [
    flags.subarray(sentence.bodyToken, mention.firstToken),
    flags.subarray(mention.lastToken + 1, sentence.lastToken + 1),
  ];
  const otherWords = beside.reduce((sum, part) => sum + part.filter((flag) => flag & WORD).length, 0);
  if (otherWords <= MOST_WORDS_BESIDE_ITEM || sentence.section === "assessment") return true;
  if (hashes.subarray(sentence.firstToken, mention.firstToken).some((hash) => TAKES.has(hash))) return true;
  for (let at = mention.lastToken + 1; at <= Math.min(sentence.lastToken, mention.lastToken + 3); at++) {
    if (flags[at] & NUMBER || REGIMEN.has(hashes[at])) return true;
  }
  return mentionsBeside(sighting).some(
    ({ concept, nested }) => concept?.group === "drug" && !nested && concept !== mention.concept,
  );
}

/** "Was on warfarin years ago", unlike "history of AF, on warfarin". */
function wasTakenOnce({ mention: { historical, firstToken }, source }: Sighting): boolean {
  return historical && source.tagged.tokens.hashes[firstToken - 2] === WAS;
}

export function stanceOf(sighting: Sighting): Stance | undefined {
  const stance = cuedStance(sighting.mention);
  if (stance === "not taking" && sighting.mention.status !== "allergy" && isPartialDenial(sighting, "now"))
    return "named";
  if (stance === "taking" && wasTakenOnce(sighting)) return "past";
  return stance === "named" && looksListed(sighting) ? "listed" : stance;
}
