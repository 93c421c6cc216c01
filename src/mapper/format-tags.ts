import type { Concept } from "../ontology/concept.js";
import { cached } from "../platform/collections.js";
import { ByteWriter } from "../platform/files/byte-writer.js";
import { isoFromDay } from "../text/day.js";
import { codePointOffsets, type Span } from "../text/span.js";
import { codesOf, type EventDate, type Mention, type TaggedNote } from "./mention.js";

// A line is several times as long as its note, so the parts that repeat are encoded once.
const [START, END, TEXT, CUES] = ['{"start":', ',"end":', ',"text":', ',"cues":['].map((part) => Buffer.from(part));
const [COMMA, CLOSE, CLOSE_LIST] = [",", "}", "]"].map((part) => Buffer.from(part));
const MEASUREMENT_FIELDS =
  "low high exclusive unit possible timing provoked flag reference goal levels of result variant".split(" ");
const FLAGS = ["negated", "uncertain", "historical", "hypothetical"];
const CONTEXTS = Object.fromEntries(
  ["patient", "family", "other"].map((subject) => [
    subject,
    Array.from({ length: 16 }, (_, bits) =>
      Buffer.from(`,${FLAGS.map((name, bit) => `"${name}":${(bits >> bit) % 2 === 1}`)},"subject":"${subject}"`),
    ),
  ]),
);
const conceptParts = new WeakMap<Concept, Uint8Array>();
const attributeParts = new Map<string, Uint8Array>();
const out = new ByteWriter();

function conceptFields({ id, codes, name, group }: Concept) {
  return { concept: id, codes, name, group };
}

/** An object's fields, to follow others. */
function moreFields(fields: object, only?: string[]): string {
  const json = JSON.stringify(fields, only);
  return json === "{}" ? "" : `,${json.slice(1, -1)}`;
}

function addSense(mention: Mention): void {
  const { concept, candidates } = mention;
  if (!concept) {
    const undecided = { concept, codes: codesOf(mention), name: null, group: null };
    out.addText(moreFields({ ...undecided, candidates: candidates?.map(conceptFields) }));
    return;
  }
  out.add(cached(conceptParts, concept, () => Buffer.from(moreFields(conceptFields(concept)))));
}

function addAttribute(name: "status" | "attribute", value: string): void {
  out.add(cached(attributeParts, value, () => Buffer.from(moreFields({ [name]: value }))));
}

function addNote({ note: { id, text }, mentions }: TaggedNote): void {
  const { toCodePoints } = codePointOffsets(text);

  function openSpan({ start, end }: Span, position = 0): void {
    if (position > 0) out.add(COMMA);
    out.add(START).addWholeNumber(toCodePoints(start)).add(END).addWholeNumber(toCodePoints(end));
    out.add(TEXT).addQuoted(text, start, end);
  }

  function addDate(date: EventDate): void {
    out.addText(',"date":');
    openSpan(date);
    out.addText(`,"earliest":"${isoFromDay(date.earliest)}","latest":"${isoFromDay(date.latest)}"}`);
  }

  out.addText(`{"note":${JSON.stringify(id)},"mentions":[`);
  for (let position = 0; position < mentions.length; position++) {
    const mention = mentions[position];
    const { negated, uncertain, historical, hypothetical, subject, status, cues, measurements } = mention;
    openSpan(mention, position);
    addSense(mention);
    out.add(CONTEXTS[subject][+negated | (+uncertain << 1) | (+historical << 2) | (+hypothetical << 3)]);
    if (status) addAttribute("status", status);
    if (mention.inexact) out.addText(',"inexact":true');
    if (mention.nested) out.addText(',"nested":true');
    if (mention.date) addDate(mention.date);
    if (cues) {
      out.add(CUES);
      for (let at = 0; at < cues.length; at++) {
        openSpan(cues[at], at);
        addAttribute("attribute", cues[at].attribute);
        out.add(CLOSE);
      }
      out.add(CLOSE_LIST);
    }
    if (measurements) {
      out.addText(',"measurements":[');
      for (const [at, measurement] of measurements.entries()) {
        openSpan(measurement, at);
        out.addText(moreFields({ ...measurement, of: measurement.of?.id }, MEASUREMENT_FIELDS));
        if (measurement.date) addDate(measurement.date);
        out.add(CLOSE);
      }
      out.add(CLOSE_LIST);
    }
    out.add(CLOSE);
  }
  out.addText("]}\n");
}

/** The JSON lines that `chartsift tag` prints for notes, in UTF-8. Offsets count code points. */
export function formatTags(notes: Iterable<TaggedNote>): Uint8Array {
  out.clear();
  for (const note of notes) addNote(note);
  return out.copy();
}
