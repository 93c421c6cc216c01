import type { Note } from "../input/note.js";
import { type Concept, GROUPS, type Group } from "../ontology/concept.js";
import type { Ontology } from "../ontology/ontology.js";
import { append } from "../platform/collections.js";
import type { PhraseTable } from "../text/phrase-table.js";
import type { Sentence } from "../text/sentence.js";
import { type Tokens, tokenize } from "../text/tokenize.js";
import { createScoper } from "./context/create-scoper.js";
import { applyEffect } from "./context/load-cue-rules.js";
import { findDeath } from "./find-death.js";
import { findForeignText } from "./find-foreign-text.js";
import { createLayoutReader, type Layout } from "./layout/create-layout-reader.js";
import { tokenizeNote } from "./layout/restore-lines.js";
import { createRespeller } from "./lexicon/create-respeller.js";
import type { Lexicon } from "./lexicon/lexicon.js";
import { AFTER_NON, createWordReader, RESPELLED } from "./lexicon/words.js";
import { createSentenceMatcher } from "./matching/create-sentence-matcher.js";
import type { Match, NameContext, Passage } from "./matching/match.js";
import { mayBeRead } from "./matching/read-term.js";
import { byPosition, createMention, isForeign, type Mention, type TaggedNote } from "./mention.js";
import { hasRole, isInsideDenial, mentionsBeside } from "./qualifiers.js";
import { isOnlyHeading, splitSentences } from "./sections.js";
import { createDisambiguator } from "./senses/create-disambiguator.js";
import { settleByNote } from "./senses/create-sense-choosers.js";
import { DefinedAbbreviations } from "./senses/defined-abbreviations.js";
import { createIntakeReader } from "./values/create-intake-reader.js";
import { createMeasurer } from "./values/create-measurer.js";
import { createStageFinder, settleStage } from "./values/create-stage-finder.js";
import { anchorOf, dateOfEvent, findDates, findHeaderDates, type NoteAnchor } from "./values/find-dates.js";

export interface MapperOptions {
  ontology: Ontology;
  lexicon: Lexicon;
  /** The path of a table of context rules to add to the built-in ones. */
  rules?: string;
  /** The groups to tag. By default all but `other`, which in a large release holds "Patients" and "Time". */
  groups?: readonly Group[];
}

export interface Mapper {
  /** `ownTerms` are phrases outside the ontology, such as a protocol defines. */
  tag(note: Note, ownTerms?: PhraseTable<Concept>): TaggedNote;
  /** Tags the name in a row of a table. */
  tagName(name: string, context: NameContext, ownTerms?: PhraseTable<Concept>): TaggedNote;
  /** For a note that was tagged without them. */
  addOwnTerms(tagged: TaggedNote, ownTerms: PhraseTable<Concept>): void;
}

const CLINICAL_GROUPS = GROUPS.filter((group) => group !== "other");

function mentionOf({ tokens, words }: Passage, { first, last, meaning, nested }: Match, sentence: number): Mention {
  const mention = createMention(tokens, words.tokens[first], words.tokens[last], sentence, meaning.concept);
  mention.candidates = meaning.candidates;
  mention.nested = nested;
  for (let word = first; word <= last; word++) if (words.traits[word] & RESPELLED) mention.inexact = true;
  if (words.traits[first] & AFTER_NON) {
    mention.negated = true;
    mention.cues = [{ start: mention.start, end: mention.start + "non".length, attribute: "negated" }];
  } else if (hasRole(tokens, "own denial", mention.firstToken) || isInsideDenial(tokens, mention)) {
    mention.negated = true;
    mention.cues = [{ start: mention.start, end: mention.end, attribute: "negated" }];
  }
  return mention;
}

export function createMapper({ ontology, lexicon, rules, groups = CLINICAL_GROUPS }: MapperOptions): Mapper {
  const respell = createRespeller(lexicon);
  const readWords = createWordReader({
    lexicon,
    isTagged: (entry, roles) => mayBeRead(ontology, lexicon, groups, entry, roles),
    respell,
  });
  const match = createSentenceMatcher(ontology, lexicon, createDisambiguator({ ontology, lexicon, groups, respell }));
  const { qualify, addOwnTerms } = createQualifier({ ontology, rules });

  function findMentions(tokens: Tokens, sentences: Sentence[], row?: NameContext): Mention[] {
    const mentions: Mention[] = [];
    const defined = new DefinedAbbreviations();
    for (let index = 0; index < sentences.length; index++) {
      const sentence = sentences[index];
      const passage = { tokens, sentence, words: readWords(tokens, sentence.firstToken, sentence.lastToken), row };
      let matches = match(passage, defined.usesIn(passage));
      if (defined.learn(passage, matches)) matches = match(passage, defined.usesIn(passage));
      for (const found of matches) {
        const mention = mentionOf(passage, found, index);
        mentions.push(mention);
        if (found.meaning.also)
          mentions.push(Object.assign(mentionOf(passage, found, index), { concept: found.meaning.also }));
      }
    }
    settleByNote(mentions);
    return mentions;
  }

  function tag(note: Note, ownTerms?: PhraseTable<Concept>, row?: NameContext): TaggedNote {
    const tokens = row ? tokenize(note.text) : tokenizeNote(note.text);
    const sentences = splitSentences(tokens, row?.section);
    const mentions = findMentions(tokens, sentences, row);
    const tagged: TaggedNote = { note, tokens, sentences, mentions, foreign: undefined, death: undefined };
    tagged.foreign = findForeignText(tagged);
    tagged.death = findDeath(tagged);
    qualify(tagged);
    tagged.mentions = tagged.mentions.filter((mention) => !isOnlyHeading(tagged, mention));
    if (ownTerms) addOwnTerms(tagged, ownTerms);
    return tagged;
  }

  return {
    tag: (note, ownTerms) => tag(note, ownTerms),
    tagName: (text, context, ownTerms) => tag({ id: "", patient: "", text }, ownTerms, context),
    addOwnTerms,
  };
}

/** The mentions of a caller's own phrases, by sentence. */
function findOwnTerms({ tokens, sentences }: TaggedNote, terms: PhraseTable<Concept>): Map<number, Mention[]> {
  const found = new Map<number, Mention[]>();
  for (let index = 0; index < sentences.length; index++) {
    const { firstToken, lastToken } = sentences[index];
    for (let at = firstToken; at <= lastToken; at++) {
      const phrase = terms.longestAt(tokens, at, lastToken + 1);
      if (!phrase) continue;
      for (const concept of phrase.values)
        append(found, index, createMention(tokens, at, phrase.lastToken, index, concept));
      at = phrase.lastToken;
    }
  }
  return found;
}

/** An event dated further back than this is history, as in ConText. */
const RECENT_DAYS = 14;

/** English cues say nothing of a term in "niega NSTEMI", so it keeps its concept and no more. */
function markForeignUncertain(tagged: TaggedNote, mentions: readonly Mention[]): void {
  for (const mention of tagged.foreign ? mentions : []) {
    if (!isForeign(tagged, mention)) continue;
    const { firstToken, lastToken, sentence, concept, candidates, inexact, nested } = mention;
    const bare = createMention(tagged.tokens, firstToken, lastToken, sentence, concept);
    Object.assign(mention, bare, { candidates, inexact, nested, uncertain: true });
  }
}

/** What holds for all the sentences of a note. */
interface Setting {
  anchor: NoteAnchor;
  layout: Layout;
}

/** Fills in each mention's context, date and results. `rules` is the path of a user's table of further cues. */
function createQualifier({ ontology, rules }: { ontology: Ontology; rules?: string }) {
  const scope = createScoper(rules);
  const { mayHaveResult, measure } = createMeasurer(ontology);
  const findStages = createStageFinder(ontology);
  const intakeOf = createIntakeReader(ontology);
  const readLayout = createLayoutReader(ontology);

  /** Gives the mentions in `lists` their context and dates, and returns the sentence's dates. */
  function applyContext(
    tagged: TaggedNote,
    index: number,
    terms: Mention[],
    lists: Mention[][],
    { anchor, layout }: Setting,
  ) {
    const { tokens, sentences } = tagged;
    const sentence = sentences[index];
    scope(tagged, index, terms, lists);
    for (const mentions of lists) layout.apply(index, terms, mentions);
    const dates = findDates(tokens, sentence, anchor);
    for (const mention of dates.length > 0 ? lists.flat() : []) {
      const date = dateOfEvent(tokens, sentence, mention, dates);
      mention.date = date;
      const isPast = date && anchor.isDated && date.latest < anchor.today - RECENT_DAYS && mention.status !== "active";
      if (isPast) applyEffect(mention, "historical", date.start, date.end);
    }
    return dates;
  }

  function qualify(tagged: TaggedNote): void {
    const { note, tokens, sentences, mentions } = tagged;
    const anchor = anchorOf(note);
    const setting = { anchor, layout: readLayout(tagged) };
    const added: Mention[] = [];
    let next = 0;
    for (let index = 0; index < sentences.length; index++) {
      const stated = intakeOf.amount(tagged, index);
      const terms: Mention[] = [];
      const phrases: Mention[] = stated ? [stated] : [];
      while (next < mentions.length && mentions[next].sentence === index) terms.push(mentions[next++]);
      const stages = findStages(tagged, index, terms);
      if (stages) phrases.push(...stages.map(({ mention }) => mention));
      const implied = setting.layout.findImplied(index, terms);
      if (implied) {
        phrases.push(implied);
        added.push(implied);
      }
      if (terms.length + phrases.length === 0) continue;
      if (phrases.length > 1) phrases.sort(byPosition);
      const dates = applyContext(tagged, index, terms, phrases.length > 0 ? [terms, phrases] : [terms], setting);
      if (terms.some(mayHaveResult)) {
        const columns = findHeaderDates(tokens, sentences, index, anchor);
        added.push(
          ...measure({ tokens, sentence: sentences[index], dates, columns, note: { sentences, index, anchor } }, terms),
        );
      }
      if (stages) added.push(...stages.map(settleStage));
      const intake = intakeOf.settle(tagged, stated, terms);
      if (intake) added.push(intake);
    }
    if (added.length > 0) tagged.mentions = mentions.concat(added).sort(byPosition);
    markForeignUncertain(tagged, tagged.mentions);
  }

  /** Adds the mentions of `ownTerms` to a qualified note, and leaves the others as they are. */
  function addOwnTerms(tagged: TaggedNote, ownTerms: PhraseTable<Concept>): void {
    const found = findOwnTerms(tagged, ownTerms);
    if (found.size === 0) return;
    const setting = { anchor: anchorOf(tagged.note), layout: readLayout(tagged) };
    for (const [index, own] of found) {
      applyContext(tagged, index, mentionsBeside(own[0], tagged), [own], setting);
      markForeignUncertain(tagged, own);
    }
    tagged.mentions = tagged.mentions.concat([...found.values()].flat()).sort(byPosition);
  }

  return { qualify, addOwnTerms };
}
