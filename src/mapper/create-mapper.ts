import type { Note } from "../input/note.js";
import { type Concept, GROUPS, type Group } from "../ontology/concept.js";
import type { Ontology } from "../ontology/ontology.js";
import type { PhraseTable } from "../text/phrase-table.js";
import type { Sentence } from "../text/sentence.js";
import { type Tokens, tokenize } from "../text/tokenize.js";
import { createQualifier } from "./create-qualifier.js";
import { findDeath } from "./find-death.js";
import { findForeignText } from "./find-foreign-text.js";
import { createRespeller } from "./lexicon/create-respeller.js";
import type { Lexicon } from "./lexicon/lexicon.js";
import { AFTER_NON, createWordReader, RESPELLED } from "./lexicon/words.js";
import { createSentenceMatcher } from "./matching/create-sentence-matcher.js";
import type { Match, NameContext, Passage } from "./matching/match.js";
import { mayBeRead } from "./matching/read-term.js";
import { createMention, type Mention, type TaggedNote } from "./mention.js";
import { isOnlyHeading, splitSentences } from "./sections.js";
import { createDisambiguator } from "./senses/create-disambiguator.js";
import { settleByNote } from "./senses/create-sense-choosers.js";
import { DefinedAbbreviations } from "./senses/defined-abbreviations.js";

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
    const tokens = tokenize(note.text);
    const sentences = splitSentences(tokens, row?.section);
    const tagged: TaggedNote = { note, tokens, sentences, mentions: findMentions(tokens, sentences, row) };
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
