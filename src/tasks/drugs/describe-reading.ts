import type { Note } from "../../input/note.js";
import { createMention, isForeign, type Mention, type Status, type TaggedNote } from "../../mapper/mention.js";
import { type Concept, isProblem } from "../../ontology/concept.js";
import { reachable } from "../../ontology/hierarchy.js";
import type { Ontology } from "../../ontology/ontology.js";
import { cached, groupBy } from "../../platform/collections.js";
import { firstWhere } from "../../text/first-where.js";
import { type SectionKind, sentenceAt } from "../../text/sentence.js";
import { byStart, overlaps, type Span } from "../../text/span.js";
import { tokenSpanOf } from "../../text/tokenize.js";
import { type DrugStatus, type EndStatus, statusInNote, statusOfMention } from "../../timeline/drug-status.js";
import { ClinicalEvent, type Source } from "../../timeline/event.js";
import { noteSource } from "../../timeline/timeline.js";
import { type Normalised, normaliseValue } from "./normalise-value.js";
import type { GradedSpan, Reading, Relation } from "./relation.js";

/** From a branded pack down to its ingredient, RxNorm takes no more links than this. */
const DEEPEST = 4;

/** In the starter vocabulary and term tables, in RxNorm, and in OMOP. */
const INGREDIENT_TYPES = ["ingredient", "IN", "Ingredient"];

const known = new WeakMap<Concept, Concept[]>();

/** One for an ingredient or its product, several for a combination, and none for a class. */
function ingredientsOf(drug: Concept, ontology: Ontology): Concept[] {
  const isIngredient = ({ types }: Concept) => types.some((type) => INGREDIENT_TYPES.includes(type));
  const above = (concept: Concept) =>
    isIngredient(concept) || concept.types.includes("class") ? [] : ontology.parents(concept);
  // In the order of the name, which is that of the strengths: hydrocodone/acetaminophen 5/325.
  const place = ({ name }: Concept) => drug.name.toLowerCase().indexOf(name.toLowerCase());
  return cached(known, drug, () =>
    [...reachable([drug], above, DEEPEST)].filter(isIngredient).sort((a, b) => place(a) - place(b)),
  );
}

export interface DrugValue extends GradedSpan, Pick<Relation, "type" | "decidedBy"> {
  /** For the six signature types. */
  normalised?: Normalised;
  /** For a reason or a harm that the ontology knows. */
  concept?: Concept;
}

/** One mention of a drug, with all that the note ties to it. */
export interface ExtractedDrug extends GradedSpan {
  concept?: Concept;
  ingredients: Concept[];
  status: DrugStatus;
  /** Of the drug, and the same for all its mentions in the note. Absent where it is someone else's. */
  atEnd?: EndStatus;
  /** In the note's order. */
  values: DrugValue[];
}

export interface ExtractedNote extends Omit<Reading, "drugs" | "relations"> {
  note: Note;
  /** In the note's order. */
  drugs: ExtractedDrug[];
}

/** Mentions of one drug share this, so that Lasix is furosemide. */
export const drugKey = ({ concept, start, end }: ExtractedDrug, text: string): string =>
  concept?.id ?? text.slice(start, end).replace(/\s+/g, " ").toLowerCase();

const BY_SECTION: Partial<Record<SectionKind, Status>> = {
  medications: "active",
  "discharge medications": "active",
  "stopped medications": "stopped",
  allergies: "allergy",
};

/** A drug that the vocabulary lacks has no mention, and only its section and its schedule speak for it. */
function unknownDrug(span: Span, tagged: TaggedNote, isScheduled: boolean): Mention {
  const { firstToken, lastToken } = tokenSpanOf(tagged.tokens, span);
  const sentence = sentenceAt(tagged.sentences, span.start);
  const mention = createMention(tagged.tokens, firstToken, lastToken, sentence, null);
  if (isForeign(tagged, span)) mention.uncertain = true;
  else mention.status = BY_SECTION[tagged.sentences[sentence].section] ?? (isScheduled ? "active" : undefined);
  return mention;
}

/** A known drug is judged by all its mentions, as in screening, whichever of them the reader found. */
function addEndStatuses(
  drugs: readonly ExtractedDrug[],
  mentionOf: ReadonlyMap<ExtractedDrug, Mention>,
  { note, tagged }: Source,
  eventOf: (mention: Mention) => ClinicalEvent,
): void {
  const own = drugs.filter(({ status }) => status !== "someone else's");
  const byConcept = groupBy(
    tagged.mentions.filter(({ concept, subject }) => concept?.group === "drug" && subject === "patient"),
    ({ concept }) => concept,
  );
  for (const same of groupBy(own, (drug) => drugKey(drug, note.text)).values()) {
    const mentions = same[0].concept
      ? (byConcept.get(same[0].concept) ?? [])
      : same.flatMap((drug) => mentionOf.get(drug) ?? []);
    const atEnd = statusInNote(mentions.map(eventOf));
    for (const drug of same) drug.atEnd = atEnd;
  }
}

/** A term may start this many characters before the span, as "intravenous steroids" does. */
const LONGEST_LEAD = 20;

/** Adds concepts, ingredients, statuses and normalised values to what either reader found. */
export function describeReading(
  { drugs, relations, ...rest }: Reading,
  tagged: TaggedNote,
  ontology: Ontology,
): ExtractedNote {
  const { note, tokens, mentions } = tagged;
  const source = noteSource(note, tagged, note.date);
  // An event keeps what it has worked out.
  const events = new Map<Mention, ClinicalEvent>();
  const eventOf = (mention: Mention) => cached(events, mention, () => new ClinicalEvent(mention, source));

  /** The longest mention of the wanted kind that overlaps the span. */
  const mentionIn = (span: Span, isWanted: (concept: Concept) => boolean): Mention | undefined => {
    const from = firstWhere(mentions.length, (at) => mentions[at].start >= span.start - LONGEST_LEAD);
    const to = firstWhere(mentions.length, (at) => mentions[at].start >= span.end);
    return mentions
      .slice(from, to)
      .filter((mention) => mention.concept && isWanted(mention.concept) && overlaps(mention, span))
      .sort((a, b) => b.end - b.start - (a.end - a.start))[0];
  };

  const scheduled = new Set(relations.flatMap(({ type, drug }) => (type === "Frequency" ? drug.start : [])));
  const described = new Map<string, ExtractedDrug>();
  const mentionOf = new Map<ExtractedDrug, Mention>();
  const drugAt = (span: GradedSpan): ExtractedDrug => {
    const { start, end, match } = span;
    return cached(described, `${start} ${end}`, () => {
      const mention =
        mentionIn(span, ({ group }) => group === "drug") ?? unknownDrug(span, tagged, scheduled.has(start));
      const concept = mention.concept ?? undefined;
      const ingredients = concept ? ingredientsOf(concept, ontology) : [];
      const status = statusOfMention(eventOf(mention), scheduled.has(start));
      const drug = { start, end, match, concept, ingredients, status, values: [] };
      mentionOf.set(drug, mention);
      return drug;
    });
  };

  for (const drug of drugs) drugAt(drug);
  for (const { type, drug, value, decidedBy } of relations) {
    const { start, end, match } = value;
    const owner = drugAt(drug);
    const found: DrugValue = { type, start, end, match, decidedBy };
    if (type === "Reason" || type === "ADE") {
      found.concept = mentionIn(value, isProblem)?.concept ?? undefined;
    } else {
      const isCombination = owner.ingredients.length > 1;
      found.normalised = normaliseValue(type, tokens, tokenSpanOf(tokens, value), { isCombination });
    }
    owner.values.push(found);
  }
  for (const { values } of described.values()) values.sort(byStart);
  const inOrder = [...described.values()].sort(byStart);
  addEndStatuses(inOrder, mentionOf, source, eventOf);
  return { ...rest, note, drugs: inOrder };
}
