import { deserialize, serialize } from "node:v8";
import type { Note } from "../input/note.js";
import type { Concept } from "../ontology/concept.js";
import type { Store } from "../ontology/store/store.js";
import { SECTION_KINDS, type Sentence } from "../text/sentence.js";
import type { Tokens } from "../text/tokenize.js";
import { tokenizeNote } from "./layout/restore-lines.js";
import type { Cue, EventDate, Measurement, Mention, TaggedNote } from "./mention.js";

// Tags are stamped with a hash of the mapper's code, this file's included, so the layout may change freely.
const SUBJECTS = ["patient", "family", "other"] as const;
const STATUSES = [undefined, "active", "stopped", "resolved", "planned", "declined", "allergy"] as const;
const ATTRIBUTES = ["negated", "uncertain", "historical", "hypothetical", "subject", "status"] as const;
const FLAGS = ["negated", "historical", "nested", "uncertain", "hypothetical", "inexact"] as const;
const [HAS_CUES, HAS_DETAILS, HAS_CANDIDATES] = [1 << 6, 1 << 7, 1 << 8];
const [STATUS_SHIFT, SUBJECT_SHIFT] = [9, 12];
const [DOUBTFUL, FIRM] = [1, 2];
const UNDATED = -(2 ** 24);

type Rows = Pick<Store, "rowOf" | "conceptAt">;

/** Dates and measurements, which few mentions have. They are serialised whole, after the packed numbers. */
type Details = [EventDate | undefined, (Omit<Measurement, "of"> & { of?: number })[] | undefined];

function placeIn<Value>(values: readonly Value[], value: Value): number {
  if (values.includes(value)) return values.indexOf(value);
  throw new Error(`Stored tags have no number for "${value}".`);
}

/** A note's sentences and mentions, as small whole numbers of seven bits a byte. Concepts are the index's rows. */
export function packTags({ sentences, mentions, foreign = [], death }: TaggedNote, ontology: Rows): Uint8Array {
  const bytes: number[] = [];
  function write(...numbers: number[]): void {
    for (const number of numbers) {
      let rest = (number << 1) ^ (number >> 31);
      for (; rest > 127; rest >>>= 7) bytes.push((rest & 127) | 128);
      bytes.push(rest);
    }
  }
  const rowOf = (concept: Concept | null) => (concept ? (ontology.rowOf(concept) as number) : -1);
  const details: Details[] = [];
  write(foreign.length);
  for (const { start, end } of foreign) write(start, end);
  write(death ? (death.isFirm ? FIRM : DOUBTFUL) : 0);
  if (death) write(death.start, death.end, death.latest ?? UNDATED);
  write(sentences.length, mentions.length);
  let last = { end: 0, lastToken: 0 };
  for (const [at, sentence] of sentences.entries()) {
    const { start, end, firstToken, lastToken, section, headingSentence, bodyToken } = sentence;
    write(start - last.end, end - start, firstToken - last.lastToken, lastToken - firstToken);
    write(placeIn(SECTION_KINDS, section), at - headingSentence, bodyToken - firstToken);
    last = sentence;
  }
  for (const mention of mentions) {
    const { start, end, firstToken, lastToken, sentence, cues, candidates, date, measurements } = mention;
    let flags = placeIn(STATUSES, mention.status) << STATUS_SHIFT;
    flags |= placeIn(SUBJECTS, mention.subject) << SUBJECT_SHIFT;
    for (const [bit, flag] of FLAGS.entries()) if (mention[flag]) flags |= 1 << bit;
    flags |= (cues ? HAS_CUES : 0) | (candidates ? HAS_CANDIDATES : 0) | (date || measurements ? HAS_DETAILS : 0);
    write(sentence, start - sentences[sentence].start, end - start);
    write(firstToken - sentences[sentence].firstToken, lastToken - firstToken, rowOf(mention.concept), flags);
    if (candidates) write(candidates.length, ...candidates.map(rowOf));
    if (cues) write(cues.length);
    for (const cue of cues ?? []) write(start - cue.start, cue.end - cue.start, placeIn(ATTRIBUTES, cue.attribute));
    if (flags & HAS_DETAILS) {
      details.push([date, measurements?.map(({ of, ...plain }) => (of ? { ...plain, of: rowOf(of) } : plain))]);
    }
  }
  // A copy, since a small Buffer is part of a pool, all of which would go to another thread with it.
  return new Uint8Array(Buffer.concat([Uint8Array.from(bytes), ...(details.length > 0 ? [serialize(details)] : [])]));
}

/** Tokenises on first use, since a protocol often needs the tokens of few notes. */
class RestoredNote implements TaggedNote {
  private madeTokens: Tokens | undefined;
  readonly sentences: Sentence[] = [];
  mentions: Mention[] = [];
  foreign: TaggedNote["foreign"];
  death: TaggedNote["death"];

  constructor(readonly note: Note) {}

  get tokens(): Tokens {
    this.madeTokens ??= tokenizeNote(this.note.text);
    return this.madeTokens;
  }
}

export function unpackTags(note: Note, bytes: Uint8Array, ontology: Rows): TaggedNote {
  let position = 0;
  function read(): number {
    let byte = bytes[position++];
    let number = byte & 127;
    for (let shift = 7; byte > 127; shift += 7) {
      byte = bytes[position++];
      number |= (byte & 127) << shift;
    }
    return (number >>> 1) ^ -(number & 1);
  }
  function readCues(from: number): Cue[] {
    const cues: Cue[] = [];
    for (let left = read(); left > 0; left--) {
      const start = from - read();
      cues.push({ start, end: start + read(), attribute: ATTRIBUTES[read()] });
    }
    return cues;
  }
  const tagged = new RestoredNote(note);
  const { sentences, mentions } = tagged;
  const passages = read();
  if (passages > 0) tagged.foreign = Array.from({ length: passages }, () => ({ start: read(), end: read() }));
  const death = read();
  if (death) {
    const [start, end, latest] = [read(), read(), read()];
    tagged.death = { start, end, isFirm: death === FIRM, latest: latest === UNDATED ? undefined : latest };
  }
  const [sentenceCount, mentionCount] = [read(), read()];
  for (let at = 0, end = 0, lastToken = 0; at < sentenceCount; at++) {
    const start = end + read();
    end = start + read();
    const firstToken = lastToken + read();
    lastToken = firstToken + read();
    const section = SECTION_KINDS[read()];
    const headingSentence = at - read();
    sentences.push({ start, end, firstToken, lastToken, section, headingSentence, bodyToken: firstToken + read() });
  }
  const detailed: Mention[] = [];
  while (mentions.length < mentionCount) {
    const sentence = read();
    const start = sentences[sentence].start + read();
    const end = start + read();
    const firstToken = sentences[sentence].firstToken + read();
    const lastToken = firstToken + read();
    const row = read();
    const flags = read();
    mentions.push({
      start,
      end,
      firstToken,
      lastToken,
      sentence,
      concept: row < 0 ? null : ontology.conceptAt(row),
      candidates: flags & HAS_CANDIDATES ? Array.from({ length: read() }, () => ontology.conceptAt(read())) : undefined,
      inexact: (flags & 32) !== 0,
      nested: (flags & 4) !== 0,
      negated: (flags & 1) !== 0,
      uncertain: (flags & 8) !== 0,
      historical: (flags & 2) !== 0,
      hypothetical: (flags & 16) !== 0,
      subject: SUBJECTS[flags >> SUBJECT_SHIFT],
      status: STATUSES[(flags >> STATUS_SHIFT) & 7],
      cues: flags & HAS_CUES ? readCues(start) : undefined,
      date: undefined,
      measurements: undefined,
    });
    if (flags & HAS_DETAILS) detailed.push(mentions[mentions.length - 1]);
  }
  const details: Details[] = detailed.length > 0 ? deserialize(bytes.subarray(position)) : [];
  for (const [at, [date, measurements]] of details.entries()) {
    detailed[at].date = date;
    detailed[at].measurements = measurements?.map((stored) =>
      stored.of === undefined ? (stored as Measurement) : { ...stored, of: ontology.conceptAt(stored.of) },
    );
  }
  return tagged;
}
