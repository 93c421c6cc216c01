import type { Concept } from "../ontology/concept.js";
import type { Ontology } from "../ontology/ontology.js";
import type { PhraseTable } from "../text/phrase-table.js";
import type { Sentence } from "../text/sentence.js";
import type { Tokens } from "../text/tokenize.js";
import { createScoper } from "./context/create-scoper.js";
import { applyEffect } from "./context/load-cue-rules.js";
import { byPosition, createMention, isForeign, type Mention, type TaggedNote } from "./mention.js";
import { createIntakeReader } from "./values/create-intake-reader.js";
import { createMeasurer } from "./values/create-measurer.js";
import { createStageFinder, settleStage } from "./values/create-stage-finder.js";
import { dateOfEvent } from "./values/date-of-event.js";
import { anchorOf, findDates, type NoteAnchor } from "./values/find-dates.js";
import { findHeaderDates } from "./values/find-header-dates.js";

/** The mentions of a caller's own phrases in the sentence at `index`, if there are any. */
function findOwnTerms(
  tokens: Tokens,
  { firstToken, lastToken }: Sentence,
  index: number,
  terms: PhraseTable<Concept>,
): Mention[] | undefined {
  let mentions: Mention[] | undefined;
  for (let token = firstToken; token <= lastToken; token++) {
    const phrase = terms.longestAt(tokens, token, lastToken + 1);
    if (!phrase) continue;
    mentions ??= [];
    for (const concept of phrase.values) mentions.push(createMention(tokens, token, phrase.lastToken, index, concept));
    token = phrase.lastToken;
  }
  return mentions;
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

/** Fills in each mention's context, date and results. `rules` is the path of a user's table of further cues. */
export function createQualifier({ ontology, rules }: { ontology: Ontology; rules?: string }) {
  const scope = createScoper(rules);
  const { mayHaveResult, measure } = createMeasurer(ontology);
  const findStages = createStageFinder(ontology);
  const intakeOf = createIntakeReader(ontology);

  /** Gives the mentions in `lists` their context and dates, and returns the sentence's dates. */
  function applyContext(tagged: TaggedNote, index: number, terms: Mention[], lists: Mention[][], anchor: NoteAnchor) {
    const { tokens, sentences } = tagged;
    const sentence = sentences[index];
    scope(tagged, index, terms, lists);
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
    const added: Mention[] = [];
    let next = 0;
    for (let index = 0; index < sentences.length; index++) {
      const stated = intakeOf.amount(tagged, index);
      const terms: Mention[] = [];
      const phrases: Mention[] = stated ? [stated] : [];
      while (next < mentions.length && mentions[next].sentence === index) terms.push(mentions[next++]);
      const stages = findStages(tagged, index, terms);
      if (stages) phrases.push(...stages.map(({ mention }) => mention));
      if (terms.length + phrases.length === 0) continue;
      if (stated || stages) phrases.sort(byPosition);
      const dates = applyContext(tagged, index, terms, phrases.length > 0 ? [terms, phrases] : [terms], anchor);
      if (terms.some(mayHaveResult)) {
        const columns = findHeaderDates(tokens, sentences, index, anchor);
        added.push(...measure({ tokens, sentence: sentences[index], dates, columns }, terms));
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
    const { note, tokens, sentences, mentions } = tagged;
    const merged: Mention[] = [];
    let anchor: NoteAnchor | undefined;
    let next = 0;
    for (let index = 0; index < sentences.length; index++) {
      const first = next;
      while (next < mentions.length && mentions[next].sentence === index) next++;
      const own = findOwnTerms(tokens, sentences[index], index, ownTerms);
      if (!own) {
        for (let at = first; at < next; at++) merged.push(mentions[at]);
        continue;
      }
      const terms = mentions.slice(first, next);
      anchor ??= anchorOf(note);
      applyContext(tagged, index, terms, [own], anchor);
      markForeignUncertain(tagged, own);
      for (const mention of terms.concat(own).sort(byPosition)) merged.push(mention);
    }
    tagged.mentions = merged;
  }

  return { qualify, addOwnTerms };
}
