import type { Concept } from "../../ontology/concept.js";
import { createKindTest, createSiteTest } from "../../ontology/hierarchy.js";
import { allLabs } from "../../ontology/labs.js";
import type { Ontology } from "../../ontology/ontology.js";
import { parseLevel } from "../../ontology/scales.js";
import { expandChoices } from "../../platform/expand-choices.js";
import { firstWhere } from "../../text/first-where.js";
import { COMMA } from "../../text/marks.js";
import { PhraseTable } from "../../text/phrase-table.js";
import { CAPITALISED, covers, hashOf, SPACED, type Tokens, tokenEnding, WORD } from "../../text/tokenize.js";
import { createMention, type Mention, type TaggedNote } from "../mention.js";
import { readLevel, type WrittenValue } from "./read-value.js";
import { valueWords } from "./value-words.js";

/** Letters run together into one token, so "pTxN1" starts with the word "pTxN". */
const TNM_STARTS = expandChoices("{,c,p,yc,yp,r,rp}t{,x,is,a}{,n,nx,nxm,nxmx}");

const TNM =
  /([ycpr]{0,2})(T(?:[xX]|is|a|[0-4][a-dA-D]?))(?:mic?)?(?:[ ,]*[ycp]{0,2}(N(?:[xX]|[0-3][a-cA-C]?))(?:mi|\([a-z+-]{1,4}\))?)?(?:[ ,]*[ycp]{0,2}(M(?:[xX]|[01][a-dA-D]?)))?(?![A-Za-z\d])/y;
const STAGE = hashOf("stage");

/** The T, N and M of a tumor, as written from token `at`. A "T2" on its own is more often a vertebra or an MRI sequence. */
function findTnm(tokens: Tokens, at: number) {
  TNM.lastIndex = tokens.starts[at];
  const [written, prefix, ...categories] = TNM.exec(tokens.text) ?? [];
  if (!written || !(prefix || categories[1] || categories[2] || tokens.hashes[at - 1] === STAGE)) return undefined;
  return { categories, lastToken: tokenEnding(tokens, at, written.length) };
}

const MOST_WORDS_TO_LATER = 5;
const MOST_TOKENS_FROM_EARLIER = 16;
const MOST_SENTENCES_BACK = 2;
const ENDS_PHRASE = valueWords("ends phrase");
const MAY_FOLLOW = valueWords("follows level");

/** The words between two tokens, or infinity if a phrase ends there. A TNM and its commas are passed over. */
function wordsBetween(tokens: Tokens, after: number, before: number, crossesComma: boolean): number {
  let words = 0;
  for (let at = after + 1; at < before; at++) {
    const tnm = findTnm(tokens, at);
    if (tnm) at = tnm.lastToken;
    else if (ENDS_PHRASE.has(tokens.hashes[at]) || (tokens.hashes[at] === COMMA && !crossesComma)) return Infinity;
    else if (tokens.flags[at] & WORD && tokens.flags[at] & SPACED) words++;
  }
  return words;
}

/** The disorder that the level from token `first` to `last` is said of, or else a mention of its own `scale`. */
function findOwner(tagged: TaggedNote, sentence: number, first: number, last: number, scale: Concept) {
  const { tokens, mentions, sentences } = tagged;
  const position = firstWhere(mentions.length, (at) => mentions[at].firstToken > last);
  const mayOwn = ({ concept, nested }: Mention) => !nested && (concept?.group === "disorder" || concept === scale);
  const earlier = mentions.slice(Math.max(0, position - MOST_TOKENS_FROM_EARLIER), position).findLast(mayOwn);
  if (earlier && earlier.lastToken >= first) return earlier;
  const isBeside = earlier?.sentence === sentence && wordsBetween(tokens, earlier.lastToken, first, true) <= 1;
  const later = mentions.slice(position, position + MOST_WORDS_TO_LATER).find(mayOwn);
  if (later?.sentence === sentence && wordsBetween(tokens, last, later.firstToken, !isBeside) <= MOST_WORDS_TO_LATER) {
    return later;
  }
  const namesOther =
    last < sentences[sentence].lastToken &&
    tokens.flags[last + 1] & WORD &&
    !MAY_FOLLOW.has(tokens.hashes[last + 1]) &&
    !findTnm(tokens, last + 1);
  if (!earlier || namesOther) return undefined;
  const isNear =
    earlier.sentence === sentence
      ? first - earlier.lastToken <= MOST_TOKENS_FROM_EARLIER
      : sentence - earlier.sentence <= MOST_SENTENCES_BACK && !earlier.negated;
  return isNear ? earlier : undefined;
}

/** A mention of a scale that the text does not name, with the disease that its level is said of. */
interface Stage {
  mention: Mention;
  owner: Mention | undefined;
}

interface Place {
  tagged: TaggedNote;
  /** The sentence, its terms, and the token at which a stage may start. */
  index: number;
  terms: readonly Mention[];
  at: number;
}

const MOST_LINKS = 5;
const LINKS = valueWords("stage link");
const NO_STAGING = valueWords("no staging");
const OF_TUMORS = valueWords("of tumor");

/** Finds "stage IIIB", "class III heart failure", "Child's B" and "pT2aN1M0". A stage belongs to its disease. */
export function createStageFinder(ontology: Ontology) {
  const scales = [...allLabs()].flatMap(([id, { scale }]) => {
    const concept = scale && ontology.conceptById(id);
    return scale && concept ? { scale, concept, owns: createKindTest(ontology, scale.diseases) } : [];
  });
  type StagedScale = (typeof scales)[number];
  const named = (name: string) => scales.find(({ scale }) => scale.name === name);
  const cancer = named("cancer stage");
  const categories = ["T category", "N category", "M category"].map(named);
  const triggers = new PhraseTable<StagedScale | undefined>();
  for (const entry of scales) for (const word of entry.scale.words) triggers.add(word, entry);
  for (const start of TNM_STARTS) triggers.add(start, undefined);

  const isSited = createSiteTest(ontology);

  /** Of "lung cancer with bone metastases, stage IV", the cancer that has the stage. */
  function siteOf(owner: Mention | undefined, terms: readonly Mention[]): Concept | undefined {
    if (!owner || !cancer?.owns(owner.concept)) return undefined;
    const sites = new Set((isSited(owner.concept) ? [owner] : terms).map(({ concept }) => concept).filter(isSited));
    return (sites.size === 1 && [...sites][0]) || undefined;
  }

  function stageOf(
    { tagged, index, terms, at }: Place,
    concept: Concept,
    value: WrittenValue,
    owner: Mention | undefined,
  ): Stage {
    const mention = createMention(tagged.tokens, at, value.lastToken, index, concept);
    const [low, high] = [value.low, value.high].map((end) => (Number.isFinite(end) ? end : undefined));
    const { start, end } = mention;
    const { levels, exclusive } = value;
    mention.nested = owner !== undefined && owner.start < end && start < owner.end;
    mention.measurements = [
      { start, end, low, high, exclusive: exclusive || undefined, unit: "", levels, of: siteOf(owner, terms) },
    ];
    return { mention, owner };
  }

  function readCategories(place: Place): Stage[] {
    const { tagged, index, at } = place;
    const tnm = findTnm(tagged.tokens, at);
    if (!tnm || !cancer) return [];
    const { lastToken } = tnm;
    const found = findOwner(tagged, index, at, lastToken, cancer.concept);
    const owner = found && cancer.owns(found.concept) ? found : undefined;
    return categories.flatMap((category, position) => {
      const level = category && parseLevel(category.scale, tnm.categories[position] ?? "");
      if (!level) return [];
      return stageOf(place, category.concept, { ...level, levels: [level.written], lastToken }, owner);
    });
  }

  /** The level after the word that ends at token `word`, if it is on this scale. */
  function readStage(place: Place, word: number, { scale, concept, owns }: StagedScale): Stage | [] {
    const { tagged, index, terms, at } = place;
    const { tokens } = tagged;
    const { hashes, flags } = tokens;
    const limit = tagged.sentences[index].lastToken + 1;
    let first = word + 1;
    while (first < limit && first < word + MOST_LINKS && LINKS.has(hashes[first])) first++;
    const value = NO_STAGING.has(hashes[at - 1]) ? undefined : readLevel(tokens, first, limit, scale);
    const isNamed = (term: Mention) => term.concept === concept && covers(term, at);
    if (!value || terms.some(isNamed)) return [];
    // With no disease to vouch for it, "Child B" needs its capital.
    if (scale.diseases.length === 0) return flags[first] & CAPITALISED ? stageOf(place, concept, value, undefined) : [];
    const owner = findOwner(tagged, index, at, value.lastToken, concept);
    if (owner && (owner.concept === concept || owns(owner.concept))) return stageOf(place, concept, value, owner);
    const isOfTumor =
      OF_TUMORS.has(hashes[at - 1]) || OF_TUMORS.has(hashes[at]) || findTnm(tokens, value.lastToken + 2);
    return concept === cancer?.concept && isOfTumor && owner?.sentence !== index
      ? stageOf(place, concept, value, undefined)
      : [];
  }

  return function findStages(tagged: TaggedNote, index: number, terms: readonly Mention[]): Stage[] | undefined {
    const { firstToken, lastToken } = tagged.sentences[index];
    let stages: Stage[] | undefined;
    for (let at = firstToken; at <= lastToken; at++) {
      const trigger = triggers.longestAt(tagged.tokens, at, lastToken + 1);
      if (!trigger) continue;
      const place = { tagged, index, terms, at };
      const read = (entry?: StagedScale) =>
        entry ? readStage(place, trigger.lastToken, entry) : readCategories(place);
      for (const stage of trigger.values.flatMap(read)) {
        stages ??= [];
        stages.push(stage);
        at = stage.mention.lastToken;
      }
    }
    return stages;
  };
}

/** A stage is as sure as its disease, and the same person's. In a past history it still holds, unless it is dated. */
export function settleStage({ mention, owner }: Stage): Mention {
  if (owner?.sentence === mention.sentence) {
    mention.subject = owner.subject;
    mention.negated = owner.negated;
    for (const flag of ["uncertain", "hypothetical"] as const) mention[flag] ||= owner[flag];
    mention.cues ??= owner.cues && [...owner.cues];
    mention.date ??= owner.date;
  }
  mention.historical = owner?.status === "resolved" || (mention.historical && mention.date !== undefined);
  return mention;
}
